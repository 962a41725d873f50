"""Find lists: links of one URL shape, each in a row of the same build."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2

from forumspider.learning import hints
from forumspider.learning.hints import route_of
from forumspider.learning.mining import Record, generalised
from forumspider.learning.outline import HEADINGS, INLINE, Node, Outline
from forumspider.learning.post_fields import time_slots
from forumspider.learning.posts import is_aside
from forumspider.learning.slots import Slot, Table
from forumspider.learning.url_patterns import compiled, identity_pattern, is_vague
from forumspider.pages.fields import numbers, spaced_text
from forumspider.pages.moment import Moment
from forumspider.urls import SessionIds, host_of, target_of, without_fragment

_MAX_ROWS, _MAX_LISTS = 30, 14
_NAMES = re.compile(r"[?&;]([\w-]+)=")
_REPLY_PREFIX = re.compile(r"^\w{1,4} ?[:：] ?")
_COUNTER_LENGTH, _LONE_ROW_LENGTH = 60, 500


@dataclass(eq=False)
class Entry:
    anchor: Node
    url: str
    row: Node


@dataclass(eq=False)
class LinkList:
    outline: Outline
    entries: list[Entry]
    pattern: str

    @cached_property
    def table(self) -> Table:
        return Table(self.records[:_MAX_ROWS])

    @cached_property
    def records(self) -> list[Record]:
        """A row's facts may stand in the siblings that follow its title."""
        rows = [entry.row for entry in self.entries]
        parent = rows[0].parent
        if parent and len(rows) > 2 and not rows[0].dates and all(r.parent is parent for r in rows):
            for records in generalised(parent.children, rows):
                if records[0][0] is rows[0] and any(part.dates for part in records[0]):
                    return records
        return [(row,) for row in rows]

    @cached_property
    def link(self) -> Slot | None:
        anchors = {id(entry.anchor) for entry in self.entries}
        slots = [slot for slot in self.table.slots if slot.tag == "a"]
        votes = [sum(id(node) in anchors for node in slot.nodes.values()) for slot in slots]
        return slots[votes.index(max(votes))] if any(votes) else None

    @cached_property
    def times(self) -> list[tuple[Slot, dict[int, Moment]]]:
        found = time_slots(self.table, self.outline.dates)
        return [(slot, read) for slot, read in found if not (self.link and self.link.holds(slot))]

    @cached_property
    def counters(self) -> list[Slot]:
        """Slots that show numbers of their own and little else."""
        return [slot for slot in self.table.slots if _is_counter(slot, self.link)]

    @cached_property
    def prose(self) -> int:
        """How much running text a typical row has."""
        flows = [max(node.flow for node in self.outline.below(e.row)) for e in self.entries[:9]]
        return sorted(flows)[len(flows) // 2]

    @cached_property
    def appeal(self) -> float:
        return appeal([(entry.anchor, entry.url) for entry in self.entries[:_MAX_ROWS]])

    @cached_property
    def has_facts(self) -> bool:
        """Its rows state times or counts, as no menu does."""
        return bool(self.times or self.counters)

    @cached_property
    def is_vague(self) -> bool:
        """Its URL shape is that of the site's other pages too, such as the one to log in."""
        if "\\d+)" in self.pattern:
            return False
        own, search = {e.anchor.order for e in self.entries}, compiled(self.pattern).search
        urls = (
            self.outline.document.link(a.href) for a in self.outline.anchors if a.order not in own
        )
        return any(url and search(target_of(url)) and hints.SITE_PAGE.search(url) for url in urls)

    @cached_property
    def is_aside(self) -> bool:
        return is_aside(self.entries[0].row)

    @cached_property
    def board_pattern(self) -> str:
        urls = [entry.url for entry in self.entries]
        return identity_pattern(urls, self.outline.document.url, nested=True) or self.pattern

    def fits(self, patterns: Sequence[str]) -> bool:
        """Most of its links have one of these shapes."""
        targets = [target_of(entry.url) for entry in self.entries]
        fitting = [t for t in targets if any(compiled(p).search(t) for p in patterns)]
        return 2 * len(fitting) > len(targets)

    @cached_property
    def score(self) -> float:
        rows = [entry.row for entry in self.entries]
        dated = sum(any(part.dates for part in record) for record in self.records) / len(rows)
        facts = 0.1 + 0.5 * dated + 0.4 * bool(self.counters)
        extent = log2(1 + len(rows)) * log2(2 + min(self.table.roots[0].typical_size, 200) / 40)
        return self.appeal * facts * extent * (0.3 if self.is_aside or len(rows) == 1 else 1)


def appeal(links: list[tuple[Node, str]]) -> float:
    """How much the links look like titles, rather than names, tags or buttons."""
    texts = [anchor.text for anchor, _ in links]
    stems = {_REPLY_PREFIX.sub("", text)[:40] for text in texts}
    width = sum(min(len(text.encode()), 40) for text in texts) / len(texts)
    frame = [links[0][0], *links[0][0].ancestors()][:3]
    members = sum(bool(hints.MEMBER_URL.search(route_of(url))) for _, url in links)
    return (
        (len(stems) / len(texts)) ** 2
        * (0.35 + 0.65 * width / 40)
        * (1.3 if any(n.tag in HEADINGS or "title" in n.words for n in frame) else 1)
        * (0.15 if 2 * members > len(links) else 1)
    )


def _is_counter(slot: Slot, link: Slot | None) -> bool:
    if slot.support < 0.5 or not slot.typical_size:
        return False
    if link is not None and link.holds(slot):
        return False
    nodes = [node for node in slot.nodes.values() if node.size]
    is_titled = slot.holds(link)
    if len(slot.first.own) > 20 if is_titled else slot.typical_size > _COUNTER_LENGTH:
        return False
    own = sum(not node.dated and bool(numbers(node.own)) for node in nodes)
    labels = {re.sub(r"[\W\d]+", "", node.own)[:4] for node in nodes}
    return own >= 0.7 * len(nodes) and len(labels) <= max(1, min(3, len(nodes) - 1))


def row_numbers(node: Node) -> list[int | None]:
    return numbers(spaced_text(node.raw))


def site_links(outline: Outline, sessions: SessionIds) -> Iterator[tuple[Node, str]]:
    """The page's links to other pages of the site, free of session ids."""
    document = outline.document
    host, here = host_of(document.url), sessions.strip(without_fragment(document.url))
    for anchor in outline.anchors:
        url = None if (anchor.href or "#")[0] == "#" else document.link(anchor.href)
        if url and host_of(url) == host and (url := sessions.strip(without_fragment(url))) != here:
            yield anchor, url


def link_groups(outline: Outline, sessions: SessionIds) -> list[list[tuple[Node, str]]]:
    """Links with text, grouped by their place in the markup and the build of their URL."""
    groups: defaultdict[object, list[tuple[Node, str]]] = defaultdict(list)
    turns: Counter[object] = Counter()
    paths: dict[int, int] = {}
    for anchor, url in site_links(outline, sessions):
        if not anchor.size or (anchor.size <= 3 and not any(map(str.isalpha, anchor.text))):
            continue
        # A link to a place on this very page is a permalink, whatever its address.
        fragment = (anchor.href or "").partition("#")[2]
        if fragment[-1:].isdigit() and fragment in outline.places:
            continue
        block = next((n for n in anchor.ancestors() if n.tag not in INLINE), anchor)
        path, _, query = target_of(url).partition("?")
        script = path.rpartition("/")[2] if query else ""
        shape = script, tuple(_NAMES.findall(f"?{query}")[:2])
        kind = _path(block, paths), anchor.marks[:1], shape
        turns[block.order, kind] += 1
        groups[kind, min(turns[block.order, kind], 3)].append((anchor, url))
    return list(groups.values())


def _path(node: Node, known: dict[int, int]) -> int:
    """One number for all the elements that the same tags and columns lead to."""
    if node.order not in known:
        parent = node.parent
        column = parent.children.index(node) if parent and node.tag == "td" else 0
        above = _path(parent, known) if parent else 0
        known[node.order] = hash((above, node.tag, column))
    return known[node.order]


def find_lists(outline: Outline, sessions: SessionIds) -> list[LinkList]:
    """The page's lists, likeliest first. Of several links in the same rows, one is the title."""
    candidates: list[list[Entry]] = []
    for group in link_groups(outline, sessions):
        for links in _split(group):
            entries = _entries(links)
            # Links whose text is a date lead to the last post of some other link's thread.
            if entries and 2 * sum(entry.anchor.dates > 0 for entry in entries) <= len(entries):
                candidates.append(entries)
    candidates.sort(
        key=lambda found: -sum(min(e.row.size, 99) + 99 * (e.row.dates > 0) for e in found)
    )
    lists = [found for entries in candidates[:_MAX_LISTS] if (found := _as_list(outline, entries))]
    kept: list[LinkList] = []
    for found in sorted(lists, key=lambda found: _precedence(found, lists), reverse=True):
        is_section = any(_is_section(found, other) for other in lists)
        if not is_section and not any(_is_inside(found, other) for other in kept):
            kept.append(found)
    return sorted(kept, key=lambda found: found.score, reverse=True)


def _split(group: list[tuple[Node, str]]) -> list[list[tuple[Node, str]]]:
    """Part links that share a path but not a frame, such as a row's first and last column."""
    frames: defaultdict[object, list[tuple[Node, str]]] = defaultdict(list)
    for level in (1, 2, 3):
        frames.clear()
        for anchor, url in group:
            frame = [anchor, *anchor.ancestors()][: level + 1][-1]
            frames[frame.marks[:1]].append((anchor, url))
        if len(frames) > 1 and _interleave(list(frames.values())):
            return list(frames.values())
    return [group]


def _interleave(groups: list[list[tuple[Node, str]]]) -> bool:
    """Two of the groups meet in rows, and are not just stripes on alternate rows."""
    one, other = sorted(groups, key=len)[-2:]
    first, second = one[0][0], min(other, key=lambda link: abs(link[0].order - one[0][0].order))[0]
    meeting = next(node for node in first.ancestors() if node.holds(second))
    sides = [child for child in meeting.children if child.holds(first) or child.holds(second)]
    return sides[0].likeness(sides[-1]) < 0.6


def _entries(links: list[tuple[Node, str]]) -> list[Entry]:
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
        if rows[0] is anchors[0] or not any(map(str.isdigit, rows[0].text)):
            return []
    return [Entry(anchor, url, row) for (anchor, url), row in zip(links, rows, strict=True)]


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


def _as_list(outline: Outline, entries: list[Entry]) -> LinkList | None:
    pattern = identity_pattern((entry.url for entry in entries), outline.document.url)
    # One link that is just a word is a page of the site, not a row.
    if pattern is None or (len(entries) == 1 and is_vague(pattern)):
        return None
    search = compiled(pattern).search
    matching = [entry for entry in entries if search(target_of(entry.url))]
    return LinkList(outline, matching, pattern) if matching else None


def _precedence(found: LinkList, lists: list[LinkList]) -> float:
    """A row's title comes before its other links; an index names the last thread after it."""
    first = found.entries[0]
    follows = any(
        other is not found
        and other.pattern != found.pattern
        and other.appeal > 0.3
        and len(other.entries) >= 0.9 * len(found.entries)
        and any(
            entry.anchor.order < first.anchor.order and entry.row.holds(first.anchor)
            for entry in other.entries
        )
        for other in lists
    )
    return found.score * (0.2 if follows else 1)


def _is_section(found: LinkList, inner: LinkList) -> bool:
    """Its links only head groups of another list's rows, as categories do."""
    if len(inner.entries) <= len(found.entries) or inner.appeal < 0.3 or not inner.counters:
        return False
    held = [e.row for e in inner.entries[:8] if any(o.row.holds(e.row) for o in found.entries)]
    is_own_link = any(row.holds(entry.anchor) for row in held for entry in found.entries)
    return 2 * len(held) > min(len(inner.entries), 8) and not is_own_link


def _is_inside(found: LinkList, other: LinkList) -> bool:
    sample = found.entries[:8]
    within = sum(any(e.row.holds(entry.anchor) for e in other.entries) for entry in sample)
    return 2 * within > len(sample)
