"""Tabs such as "Popular" that list a board's threads again, at addresses like a sub-board's."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from forumspider.learning.explorer import Explorer
from forumspider.learning.hints import is_harmless
from forumspider.learning.links import site_links
from forumspider.learning.path_patterns import PAGE_SUFFIX
from forumspider.learning.view import View
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.pages.records import Page

_MAX_TRIES = 3


async def without_tabs(
    explorer: Explorer, profile: Profile, lists: Iterable[View], index: View
) -> Profile:
    """Two boards have the same ones, and they show threads that their board does."""
    reader = ProfileReader(profile)
    key_of = reader.identity.board_key
    board = next((view for view in lists if key_of(explorer.url(view))), None)
    if board is None:
        return profile
    page = reader.read_list(board.document)
    if not (tabs := _below(reader, board, page)):
        return profile
    own = key_of(explorer.url(board)) or ""
    rows = reader.read_list(index.document).boards
    url = next((row.url for row in rows if not row.key.startswith(own)), None)
    other = await explorer.view(url) if url else None
    others = _below(reader, other, reader.read_list(other.document)) if other else {}
    shared = [name for name in tabs if name in others]
    ending = f"(?:/(?:{'|'.join(map(re.escape, shared))}))?{PAGE_SUFFIX}"
    patterns = tuple(one.replace(PAGE_SUFFIX, ending) for one in profile.board_id)
    for name in [name for name in shared if is_harmless(tabs[name])][:_MAX_TRIES]:
        view = await explorer.view(tabs[name])
        tab = reader.read_list(view.document) if view else None
        if tab and len(_threads(tab) & _threads(page)) > 1:
            if page.next:
                return replace(profile, board_id=patterns)
            # The board's own page shows only the latest, unless it is small.
            if tab.next or _threads(tab) > _threads(page):
                link = f'a[href$="/{name}"], a[href$="/{name}/"]'
                return replace(profile, board_id=patterns, whole_list=link)
    return profile


def _below(reader: ProfileReader, board: View, page: Page) -> dict[str, str]:
    """The links with no row whose keys add a name to the board's, by that name."""
    listed = {key for row in page.boards if row.listing for key in (row.key, row.parent)}
    listed |= {row.board.key for row in page.threads if row.board}
    urls = (url for _, url in site_links(board.outline, board.sessions))
    keys = {key: url for url in urls if (key := reader.identity.board_key(url))}
    return {
        key.removeprefix(f"{page.key}/"): url
        for key, url in keys.items()
        if key.startswith(f"{page.key}/") and key not in listed
    }


def _threads(page: Page) -> set[str]:
    return {row.key for row in page.threads if not row.pinned}
