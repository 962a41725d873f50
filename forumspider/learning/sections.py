"""An index may be one of several, each a page in the menu that has boards of its own."""

import re

from forumspider.learning import hints
from forumspider.learning.explorer import Explorer
from forumspider.learning.links import site_links
from forumspider.learning.view import View
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader

_MAX_TRIES, _LABEL_LENGTH = 6, 30
_LAST_NAME = re.compile(r"(?<=[/=])[\w-]+/?$")


async def other_indexes(explorer: Explorer, profile: Profile, index: View) -> list[View]:
    reader = ProfileReader(profile)
    here, own = explorer.url(index), reader.read_list(index.document).boards
    if any(board.url.startswith(here) for board in own):
        return []  # Its neighbours are other forums.
    known, found = {board.key for board in own}, []
    for url in _siblings(reader, index, here)[:_MAX_TRIES]:
        view = await explorer.view(url)
        boards = reader.read_list(view.document).boards if view else []
        if view and (new := {board.key for board in boards if board.listing} - known):
            found.append(view)
            known |= new
    return found


def _siblings(reader: ProfileReader, index: View, here: str) -> list[str]:
    """Links that say "forum" or "boards", and differ from this page's in their last name alone."""
    folder = _LAST_NAME.sub("", here)
    urls = (
        url
        for anchor, url in site_links(index.outline, index.sessions)
        if url != folder == _LAST_NAME.sub("", url) and hints.FORUM_LINK.search(anchor.text)
        if hints.is_harmless(url) and anchor.size <= _LABEL_LENGTH
        if not (reader.identity.board_key(url) or reader.identity.thread_key(url))
    )
    return list(dict.fromkeys(urls)) if folder != here else []
