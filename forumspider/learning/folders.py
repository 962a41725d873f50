"""Folders: links among an index's rows that state nothing, and lead to further boards."""

from collections.abc import Sequence

from msgspec.structs import replace

from forumspider.learning.explorer import Explorer
from forumspider.learning.link_kinds import kind_of_link
from forumspider.learning.links import Link, site_links
from forumspider.learning.navigation import is_front_page, may_be_board
from forumspider.learning.outline import Node
from forumspider.learning.selectors import page_selectors
from forumspider.learning.url_patterns import identity_pattern, is_vague
from forumspider.learning.view import View
from forumspider.pages.identity import Identity
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader

_MAX_TRIES = 3


async def with_folders(
    explorer: Explorer, profile: Profile, index: View, rows: Sequence[Node]
) -> Profile:
    """A folder becomes a board with no threads, so that those within it are found as well."""
    reader = ProfileReader(profile)
    known = {board.key for board in reader.read_list(index.document).boards}
    links = _rowless(index, reader.identity, sorted(rows, key=lambda row: row.order))
    for anchor, url in links[:_MAX_TRIES]:
        view = await explorer.view(url)
        inside = reader.read_list(view.document).boards if view else []
        if any(board.listing and board.key not in known for board in inside):
            urls = [other for _, other in links]
            pattern = identity_pattern(urls, index.document.url, nested=True, proven=url)
            if pattern and not is_vague(pattern):
                menu = ", ".join(filter(None, (profile.board_menu, _selector(index, anchor, urls))))
                return replace(profile, board_id=(*profile.board_id, pattern), board_menu=menu)
    return profile


def _rowless(index: View, identity: Identity, rows: Sequence[Node]) -> list[Link]:
    """Links between the rows, but for the headings of categories whose boards are on show."""
    frame = next(node for node in rows[0].ancestors() if node.holds(rows[-1]))
    links = [
        (anchor, url)
        for anchor, url in site_links(index.outline, index.sessions)
        if frame.holds(anchor) and may_be_board(anchor, url) and not is_front_page(url)
        if not (identity.board_key(url) or identity.thread_key(url))
        if not any(row.holds(anchor) for row in rows)
    ]
    headings = {kind_of_link(anchor.raw) for anchor, _ in links if anchor.order < rows[0].order}
    starts = [anchor.order for anchor, _ in links if kind_of_link(anchor.raw) in headings]
    ends = dict(zip(starts, [*starts[1:], frame.end + 1], strict=False))
    return [
        (anchor, url)
        for anchor, url in links
        if not any(anchor.order < row.order < ends.get(anchor.order, 0) for row in rows)
    ]


def _selector(index: View, anchor: Node, folders: Sequence[str]) -> str:
    """One that leaves the categories out, which would each cost a request."""
    links = dict(site_links(index.outline, index.sessions))

    def strays(selector: str) -> int:
        return sum(links.get(node) not in folders for node in index.outline.select(selector))

    return min([*page_selectors(anchor), "a[href]"], key=strays)
