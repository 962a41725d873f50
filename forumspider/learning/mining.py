"""Mine a page for data records: runs of similar siblings (MDR; Liu, Grossman and Zhai 2003)."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from forumspider.learning.outline import INLINE, Node, Outline

Record = tuple[Node, ...]
"""Most often one element. Some layouts spend several siblings on a post."""

ALIKE = 0.58
_MAX_SPAN, _MAX_KINDS = 8, 12


def regions(outline: Outline, wanted: Callable[[Node], bool]) -> list[list[Record]]:
    """Each set of two or more similar records that are built around `wanted` elements."""
    found: list[list[Record]] = []
    namesakes: defaultdict[tuple[str, str], list[Node]] = defaultdict(list)
    for parent in outline.nodes:
        if not parent.children or not wanted(parent):
            continue
        if parent.marks and parent.tag not in INLINE:
            namesakes[parent.tag, parent.marks[0]].append(parent)
        children = [child for child in parent.children if wanted(child)]
        for run in _similar(children) if len(children) > 1 else ():
            if _has_indents(run):
                continue
            pairs = list(generalised(parent.children, run[::2])) if _alternates(run) else []
            found += pairs or [[(node,) for node in run], *generalised(parent.children, run)]
        for divide in (_between_rules, _in_rounds) if len(children) > 1 else ():
            if (runs := divide(parent.children, wanted)) and runs not in found:
                found.append(runs)
    # Replies that nest in each other repeat without being siblings.
    for nodes in namesakes.values():
        if len({node.depth for node in nodes}) > 1:
            found.extend([(node,) for node in run] for run in _similar(_without_frames(nodes)))
    return found


def _has_indents(run: list[Node]) -> bool:
    """Some are only boxes around replies like the first, which are found as its namesakes."""
    name = run[0].tag, run[0].marks[:1]
    boxes = (node for node in run if run[0].marks and (node.tag, node.marks[:1]) != name)
    return any((part.tag, part.marks[:1]) == name for box in boxes for part in box.children)


def _between_rules(siblings: list[Node], wanted: Callable[[Node], bool]) -> list[Record]:
    """Runs of one shape that each end in a rule. Their parts may be too alike to tell apart."""
    ends = [place + 1 for place, node in enumerate(siblings) if node.tag == "hr"]
    runs = [tuple(siblings[start:end]) for start, end in pairwise([0, *ends])]
    shapes = {tuple(node.tag for node in run) for run in runs}
    is_regular = len(runs) > 1 and len(shapes) == 1 and 2 < len(runs[0]) <= _MAX_SPAN
    return runs if is_regular and all(any(map(wanted, run)) for run in runs) else []


def _in_rounds(siblings: list[Node], wanted: Callable[[Node], bool]) -> list[Record]:
    """Table rows whose numbers of cells come round again. Two of a round may both have a date."""
    shapes = [(len(row.children), "id" in row.attributes) for row in siblings if row.tag == "tr"]
    for span in range(2, min(_MAX_SPAN, len(shapes) // 2) + 1):
        is_round = len(siblings) == len(shapes) and not len(shapes) % span
        if is_round and shapes[span:] == shapes[:-span] and len(set(shapes)) > 1:
            runs = [tuple(siblings[start : start + span]) for start in range(0, len(shapes), span)]
            return runs if all(any(map(wanted, run)) for run in runs) else []
    return []


def _alternates(run: list[Node]) -> bool:
    """A post's heading and its words may each have a row, and both rows one class."""
    steps = list(zip(run, run[1:], run[2:], strict=False))[:6]
    if len(steps) < 2 or not all(a.likeness(c) > a.likeness(b) + 0.1 for a, b, c in steps):
        return False
    # Stripes alternate too, but only headings are all of one length, and shorter than the rest.
    heads, rest = ([node.size for node in run[start::2]] for start in (0, 1))
    return max(heads) < 1.6 * min(heads) and 1.5 * max(heads) < max(rest)


def _without_frames(nodes: list[Node]) -> list[Node]:
    """A box around the records may have their class, but has no time besides theirs."""
    own = {node.order: node.dates for node in nodes}
    around: list[Node] = []
    for node in nodes:
        while around and not around[-1].holds(node):
            around.pop()
        if around:
            own[around[-1].order] -= node.dates
        around.append(node)
    kept = [node for node in nodes if own[node.order] or not node.dates]
    kept = kept[:1] + [node for outer, node in pairwise(kept) if not _is_quoted(node, outer)]
    return kept[1:] if kept[1:] and _is_grid(kept[0], kept[1]) else kept


def _is_quoted(inner: Node, outer: Node) -> bool:
    """A reply nests below the words that it answers, and a quoted post above the answer."""
    if not outer.holds(inner):
        return False
    frames = [inner, *takewhile(lambda frame: frame is not outer, inner.ancestors())]
    beside = [n for f in frames if f.parent for n in f.parent.children if n.flow and not n.dates]
    above = sum(node.flow for node in beside if node.end < inner.order)
    return not above and any(node.order > inner.end for node in beside)


def _is_grid(outer: Node, inner: Node) -> bool:
    """The page's own grid holds the opening post's time too, but is divided unlike a post."""
    parts = [{(part.tag, part.marks[:1]) for part in node.children} for node in (outer, inner)]
    return outer.holds(inner) and parts[0].isdisjoint(parts[1])


def around_namesakes(outline: Outline) -> Iterator[list[Record]]:
    """Records found from the inside: a question and its answers may share only a body."""
    bodies: defaultdict[tuple[str, tuple[str, ...]], list[Node]] = defaultdict(list)
    for node in outline.nodes:
        if node.flow and node.marks and node.tag in ("div", "article", "section", "td"):
            bodies[node.tag, node.marks[:1]].append(node)
    for frames in (nodes for nodes in bodies.values() if any(node.flow > 20 for node in nodes)):
        while len(frames) > 1 and not all(frame.dates for frame in frames):
            parents = [frame.parent for frame in frames if frame.parent]
            is_apart = len({parent.order for parent in parents}) == len(frames)
            frames = parents if is_apart and len({parent.tag for parent in parents}) == 1 else []
        if len(frames) > 1 and not any(a.holds(b) for a, b in pairwise(frames)):
            yield [(frame,) for frame in frames]


def _similar(nodes: list[Node]) -> list[list[Node]]:
    kinds: list[list[Node]] = []
    for node in nodes:
        for kind in kinds:
            if _alike(kind[0], node) or _alike(kind[-1], node):
                kind.append(node)
                break
        else:
            if len(kinds) < _MAX_KINDS:
                kinds.append([node])
    # A page's header and footer are two similar blocks too, so a mere pair must be very alike.
    return [
        kind
        for kind in kinds
        if len(kind) > 2 or (len(kind) == 2 and _alike(kind[0], kind[1], 0.08))
    ]


def _alike(one: Node, other: Node, margin: float = 0) -> bool:
    if one.tag != other.tag:
        return False
    same_name = bool(one.marks) and one.marks[:1] == other.marks[:1]
    return one.likeness(other) >= margin + (ALIKE - 0.13 if same_name else ALIKE)


def generalised(siblings: list[Node], run: list[Node]) -> Iterator[list[Record]]:
    """The same run, each member joined by the siblings that regularly stand beside it."""
    position = {node.order: index for index, node in enumerate(siblings)}
    places = [position[node.order] for node in run]
    span = Counter(b - a for a, b in pairwise(places)).most_common(1)[0][0]
    if not 1 < span <= _MAX_SPAN:
        return
    model = next(a for a, b in pairwise(places) if b - a == span)

    def recurs(place: int, step: int, model_step: int) -> bool:
        other = siblings[model + model_step]
        if not 0 <= place + step < len(siblings):
            return False
        return not other.size or siblings[place + step].tag == other.tag

    after = next((n - 1 for n in range(1, span) if not recurs(places[-1], n, n)), span - 1)
    before = next((n - 1 for n in range(1, span) if not recurs(places[0], -n, span - n)), span - 1)
    # The siblings between two members close the first record or open the second.
    offsets = {min(span - 1 - after, before)}
    if before == span - 1 and _fit(siblings, places[0] - 1, model + span - 1) > _fit(
        siblings, places[-1] + span - 1, model + span - 1
    ):
        offsets = {before}
    for offset in offsets:
        starts = [place - offset for place in places]
        ends = [min(a + span, b) for a, b in pairwise([*starts, len(siblings)])]
        records = [tuple(siblings[a:b]) for a, b in zip(starts, ends, strict=True)]
        # A spacer is no start: before the first record, a heading stands in its place.
        while all(r[1:] for r in records) and 2 * sum(_is_spacer(r[0]) for r in records) >= len(
            records
        ):
            records = [record[1:] for record in records]
        if 2 * sum(sum(part.size > 0 for part in record) > 1 for record in records) > len(records):
            yield records


def with_siblings(row: Node, span: int) -> Record:
    siblings = row.parent.children if row.parent else [row]
    start = bisect_left(siblings, row.order, key=lambda node: node.order)
    return tuple(siblings[start : start + span])


def _is_spacer(node: Node) -> bool:
    return not node.size and node.raw.css_first("[id], [name], img, a") is None


def _fit(siblings: list[Node], place: int, model: int) -> float:
    return siblings[place].likeness(siblings[model]) if 0 <= place < len(siblings) else 0.0
