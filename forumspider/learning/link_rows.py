"""Find the row around each link of a list."""

from collections.abc import Sequence
from dataclasses import dataclass

from forumspider.learning import hints
from forumspider.learning.outline import Node
from forumspider.pages.fields import following, link_title

_LONE_ROW_LENGTH = 500


@dataclass(eq=False)
class Entry:
    anchor: Node
    url: str
    row: Node
    appendix: Node | None = None
    """The first of the elements that close every row's link, such as a description or "by Ann"."""
    heading: Node | None = None
    """The title, where the link does not show it."""

    @property
    def label(self) -> Node:
        return self.heading or self.anchor

    @property
    def title(self) -> str:
        return link_title(self.label.raw, self.appendix.raw if self.appendix else None)

    @property
    def is_card(self) -> bool:
        """The link wraps the row's facts too, if not its buttons."""
        return self.appendix is None and self.anchor.size > len(self.title) + 8


def entries_of(links: list[tuple[Node, str]]) -> list[Entry]:
    """Each link's row: the largest element around it that holds none of the others."""
    seen: dict[str, Node] = {}
    for anchor, url in links:
        seen.setdefault(url, anchor)
    if 2 * len(seen) <= len(links):
        return []
    anchors = [anchor for anchor, _ in links]
    climbs: list[list[Node]] = []
    for index, anchor in enumerate(anchors):
        neighbours = anchors[max(index - 1, 0) : index] + anchors[index + 1 : index + 2]
        climb = [anchor]
        for node in anchor.ancestors():
            if node.tag == "body" or any(map(node.holds, neighbours)):
                break
            climb.append(node)
        climbs.append(climb)
    # A link that is alone in its section would take all the section for its row.
    depth = sorted(climb[-1].depth for climb in climbs)[int(0.75 * len(climbs))]
    rows = [next((n for n in reversed(c) if n.depth >= depth), c[0]) for c in climbs]
    if len(links) == 1:
        rows = [_lone_row(climbs[0])]
        is_row = rows[0] is not anchors[0] and not _is_layout(rows[0])
        if not (is_row and any(map(str.isdigit, rows[0].text)) and hints.is_harmless(links[0][1])):
            return []
    parts = zip(links, rows, _appendices(anchors), strict=True)
    return [Entry(anchor, url, row, appendix) for (anchor, url), row, appendix in parts]


def _appendices(anchors: list[Node]) -> Sequence[Node | None]:
    """One title may end in an element of its own. If all do, the element is no part of them."""
    found: Sequence[Node | None] = [None] * len(anchors)
    worded = {anchor.own for anchor in anchors if any(map(str.isalpha, anchor.own))}
    if len(anchors) < 3 or 2 * len(worded) <= len(anchors):
        return found
    for ends in zip(*(reversed(a.children if a.own else []) for a in anchors), strict=False):
        pairs = zip(ends, found, strict=True)
        are_last = all(a.size and following(a.raw) == (b and b.raw) for a, b in pairs)
        is_regular = are_last and len({(end.tag, end.marks) for end in ends}) == 1
        if not is_regular or hints.TITLE.search(ends[0].words):
            break
        found = ends
    return found


def _is_layout(row: Node) -> bool:
    return row.raw.css_first("h1, aside, main") is not None or len(row.raw.css("tr")) > 2


def _lone_row(climb: list[Node]) -> Node:
    """With nothing to repeat it, a row ends where its facts do."""
    near = [node for node in climb[:8] if node.size <= _LONE_ROW_LENGTH and node.dates <= 4]
    for index, node in enumerate(near):
        if node.tag in ("tr", "article") or (node.dates and node.size > climb[0].size):
            frames = [frame for frame in near[index:][:4] if frame.tag in ("tr", "li")]
            return frames[0] if frames else _widest_row(near[index:])
    return climb[0]


def _widest_row(climb: list[Node]) -> Node:
    """The last frame before one that brings in words of its own, such as column headings."""
    row = climb[0]
    for frame in climb[1:3]:
        added = [child for child in frame.children if not child.holds(row) and child.size]
        if not all(child.dates or any(map(str.isdigit, child.text)) for child in added):
            break
        row = frame if added else row
    return row
