"""Which of the numbers in a path is the id, where only a longer path than any sample's shows it."""

import re

from msgspec.structs import replace

from forumspider.learning.path_patterns import ID_AFTER_PAGE
from forumspider.pages import fields
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.profile import Profile

_NUMBERED_FILE = re.compile(r"(.*/\d+)(\.[a-z]+)")
_ID_BEFORE_PAGE = r"(\d+)(?:/\d+)?"
_NAMED_ID, _ANY_FOLDERS = r"/[^/?]*-(\d+)", r"(?:/[^/?]+)*(?!/[Pp]aged?-\d)"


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


def with_deeper_boards(profile: Profile, document: Document) -> Profile:
    """A row on /garden-5/ that leads to /garden-5/leeks-9/ shows that the last number counts."""
    if not any(_NAMED_ID in one and _ANY_FOLDERS not in one for one in profile.board_id):
        return profile
    patterns = tuple(one.replace(_NAMED_ID, _ANY_FOLDERS + _NAMED_ID) for one in profile.board_id)
    deeper = replace(profile, board_id=patterns)
    before, after = Identity(profile).board_key, Identity(deeper).board_key
    rows = ((rule, row) for rule in profile.boards for row in fields.records(document, rule.row, 1))
    links = filter(None, (fields.first(row, rule.link) for rule, row in rows))
    urls = filter(None, (document.link(link.attrs.get("href")) for link in links))
    is_so = any(before(document.url) == before(url) != after(url) for url in urls)
    return deeper if is_so else profile
