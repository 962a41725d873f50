"""Align similar records, so that the elements which play one role share a slot."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from forumspider.learning.mining import Record
from forumspider.learning.outline import Node

_MAX_CHILDREN, _MAX_DEPTH = 40, 18


class Slot:
    def __init__(self, table: "Table", parent: "Slot | None", nodes: dict[int, Node]) -> None:
        self.table, self.parent = table, parent
        self.nodes = nodes
        """By the number of their record."""
        self.first = next(iter(nodes.values()))
        self.tag = self.first.tag
        self.depth: int = parent.depth + 1 if parent else 0
        self.support = len(nodes) / len(table.records)
        self.typical_size = sorted([node.size for node in nodes.values()])[len(nodes) // 2]

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """Those that all the slot's elements have."""
        marks = self.first.marks
        for node in self.nodes.values():
            if node.marks != marks:
                marks = tuple(mark for mark in marks if mark in node.marks)
        return marks

    @cached_property
    def words(self) -> str:
        return " ".join(self.marks).lower()

    @cached_property
    def texts(self) -> dict[int, str]:
        return {number: node.text for number, node in self.nodes.items()}

    @cached_property
    def place(self) -> float:
        """How far into its record the slot stands, in elements."""
        records = self.table.records
        return sum(n.order - records[i][0].order for i, n in self.nodes.items()) / len(self.nodes)

    @cached_property
    def children(self) -> list["Slot"]:
        wanted = self.table.wanted
        if self.depth >= _MAX_DEPTH or not any(node.children for node in self.nodes.values()):
            return []
        if len(self.nodes) == 1:
            (number,) = self.nodes
            kids = filter(wanted, self.first.children[:_MAX_CHILDREN])
            return [Slot(self.table, self, {number: child}) for child in kids]
        # Cells are told by their column, whatever their stripes.
        lengths = {len(node.children) for node in self.nodes.values()}
        is_grid = self.tag == "tr" and len(lengths) == 1
        is_uneven = len(lengths) > 1 and min(lengths) > 3
        groups: dict[tuple[str, tuple[str, ...], int], dict[int, Node]] = {}
        for number, node in self.nodes.items():
            seen: dict[tuple[str, tuple[str, ...]], int] = {}
            for child in filter(wanted, node.children[:_MAX_CHILDREN]):
                kind = child.tag, () if is_grid else child.marks or _role(child, is_uneven)
                seen[kind] = turn = seen.get(kind, -1) + 1
                groups.setdefault((*kind, turn), {})[number] = child
        table, merged = self.table, _merged(list(groups.values()), len(self.nodes))
        everyone = len(table.records)
        return [Slot(table, self, n if len(n) == everyone else table.completed(n)) for n in merged]

    def lineage(self) -> Iterator["Slot"]:
        slot: Slot | None = self
        while slot is not None:
            yield slot
            slot = slot.parent

    def holds(self, other: "Slot | None") -> bool:
        return other is not None and any(slot is self for slot in other.lineage())

    def distance(self, other: "Slot") -> int:
        mine = {id(slot): steps for steps, slot in enumerate(self.lineage())}
        for steps, slot in enumerate(other.lineage()):
            if id(slot) in mine:
                return steps + mine[id(slot)]
        return self.depth + other.depth + 2

    def widest(self) -> "Slot":
        """The outermost slot with the same text. A guest's name has no link, but has the frame."""
        slot = self
        while (parent := slot.parent) and parent.depth and _fills_parent(slot):
            slot = parent
        return slot


def _role(node: Node, is_uneven: bool) -> tuple[str, ...]:
    """In a line of bare spans, a label that some records have shifts the name and the time."""
    if not is_uneven or node.tag != "span":
        return ()
    return ("time",) if node.dates else ("link",) if node.linked else ()


def _fills_parent(child: Slot) -> bool:
    return all(node.parent and node.parent.size == node.size for node in child.nodes.values())


def _merged(groups: list[dict[int, Node]], records: int) -> list[dict[int, Node]]:
    """Join variants of one element, such as a name in two colours: they never stand together."""
    if len(groups) < 2 or len(groups) > 2 * _MAX_CHILDREN:
        return groups
    kept: list[dict[int, Node]] = []
    for group in sorted(groups, key=len, reverse=True):
        node = next(iter(group.values()))
        if 2 * len(group) > records:
            kept.append(group)
            continue
        rivals = [
            (_affinity(next(iter(other.values())), node), -index)
            for index, other in enumerate(kept)
            if other.keys().isdisjoint(group)
        ]
        affinity, index = max(rivals, default=(0, 0))
        if affinity >= 1:
            kept[-index].update(group)
        else:
            kept.append(group)
    return kept


def _affinity(one: Node, other: Node) -> float:
    shared = len(set(one.marks) & set(other.marks))
    if one.tag != other.tag:
        return shared if {one.tag, other.tag} == {"a", "span"} else 0
    assert one.parent and other.parent
    same_place = one.parent.children.index(one) == other.parent.children.index(other)
    if shared:
        return 1 + shared + same_place
    if one.tag == "div" and one.is_flow != other.is_flow:
        return 0  # A bare one is a paragraph.
    # One record may have an element more, which shifts the rest. What they hold then tells.
    if one.children and other.children:
        own = _shared_parts(one, other)
        rivals = [_shared_parts(one, node) for node in other.parent.children if node is not other]
        rivals += [_shared_parts(node, other) for node in one.parent.children if node is not one]
        if own > max([*rivals, 3]):
            return 1.5
        if max(rivals, default=0) > max(own + 1, 3):
            return 0
    return float(same_place and bool(one.size) == bool(other.size) and one.dated == other.dated)


def _shared_parts(one: Node, other: Node) -> int:
    return (one.bits & other.bits).bit_count()


class Table:
    """Records as rows, slots as columns."""

    def __init__(
        self, records: Sequence[Record], wanted: Callable[[Node], bool] | None = None
    ) -> None:
        self.records, self.wanted = records, wanted
        self._named: dict[int, dict[tuple[str, tuple[str, ...]], Node | None]] = {}
        self.span = Counter(map(len, records)).most_common(1)[0][0]
        self.roots = [
            Slot(self, None, {n: r[part] for n, r in enumerate(records) if part < len(r)})
            for part in range(self.span)
        ]

    @cached_property
    def slots(self) -> list[Slot]:
        """Those that a fair share of the records fill, outer before inner."""
        found: list[Slot] = []
        pending = self.roots[::-1]
        while pending:
            slot = pending.pop()
            found.append(slot)
            # What members write has no fields, and its paragraphs do not align.
            is_written = slot.first.is_flow and slot.tag in ("p", "pre", "code", "ul", "ol")
            if not (is_written and slot.typical_size > 150 and not slot.first.dates):
                pending += [child for child in slot.children[::-1] if child.support >= 0.34]
        return found

    def completed(self, nodes: dict[int, Node]) -> dict[int, Node]:
        """Adds each other record's only element of the same name, wherever it is wrapped."""
        model = next(iter(nodes.values()))
        if not (model.marks and model.size and 0.34 * len(self.records) <= len(nodes)):
            return nodes
        for number in range(len(self.records)):
            if number not in nodes and (twin := self._names(number).get((model.tag, model.marks))):
                nodes[number] = twin
        return dict(sorted(nodes.items()))

    def _names(self, number: int) -> dict[tuple[str, tuple[str, ...]], Node | None]:
        if number not in self._named:
            names = self._named[number] = {}
            pending = list(self.records[number])
            for node in pending:
                if len(pending) < 300:
                    pending += filter(self.wanted, node.children)
                names[node.tag, node.marks] = None if (node.tag, node.marks) in names else node
        return self._named[number]
