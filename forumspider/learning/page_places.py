"""Whether a page's number stands before or after the id, where nothing can follow a file's name."""

import re

from msgspec.structs import replace

from forumspider.learning.path_patterns import ID_AFTER_PAGE
from forumspider.pages.document import Document
from forumspider.pages.profile import Profile

_NUMBERED_FILE = re.compile(r"(.*/\d+)(\.[a-z]+)")
_ID_BEFORE_PAGE = r"(\d+)(?:/\d+)?"


def with_page_place(profile: Profile, document: Document) -> Profile:
    """A page such as /t/104.html that links to /t/104/2.html shows which is the id."""
    is_open = any(ID_AFTER_PAGE in pattern for pattern in profile.board_id + profile.thread_id)
    if not is_open or (file := _NUMBERED_FILE.fullmatch(document.url)) is None:
        return profile
    links = document.tree.css(f"a[href$='/2{file[2]}']")
    if f"{file[1]}/2{file[2]}" not in (document.link(link.attrs["href"]) for link in links):
        return profile
    boards, threads = (
        tuple(pattern.replace(ID_AFTER_PAGE, _ID_BEFORE_PAGE) for pattern in patterns)
        for patterns in (profile.board_id, profile.thread_id)
    )
    return replace(profile, board_id=boards, thread_id=threads)
