"""Write the plainest CSS selector that finds the given elements, and check it by applying it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from selectolax.lexbor import LexborNode

from forumspider.learning.mining import ALIKE, with_siblings
from forumspider.learning.outline import NUMBERED_CLASS, Node, Outline
from forumspider.learning.slots import Slot, Table
from forumspider.pages import fields

_TAG = re.compile(r"[a-z][a-z\d-]*")
# Classes for state or for looks come and go with the record and the theme.
_FICKLE = re.compile(
    r"read|new|odd|even|first|last\b|online|active|hot|lock|stick|\bhas-|\bis-|bg\d|alt\d|row\d"
    r"|clear|^\.(?:col|row|d|m.?|p.?|text|float|pull|flex|hidden)(?:-|$)|^\[(?:id\]|rel|role)"
)
_TYPED = frozenset(("table", "div", "p", "ul", "ol", "span", "b", "i", "strong", "em", "a", "font"))
_MAX_TRIES, _MAX_CLIMB, _SHORT = 60, 10, 30


def steps(tag: str, marks: Sequence[str]) -> list[str]:
    """Ways to name one element, steadiest first, ending with its bare tag."""
    tag = tag if _TAG.fullmatch(tag) else "*"
    ranked = sorted(marks, key=lambda mark: bool(_FICKLE.search(mark.replace("thread", ""))))
    options = [tag + mark for mark in ranked[:4]]
    if len(marks) > 1:
        options.append(tag + "".join(marks))
    return [*options, tag]


def field_selector(slot: Slot, record: str, body: Slot | None = None) -> str:
    """Finds the slot's element first, in each record that has it, and nothing in the others.

    Below the `body`, it names the frame too: a later post may mention a member, or note an edit.
    """
    records = [[node.raw for node in parts] for parts in slot.table.records]

    def errors(selector: str) -> int:
        found = (fields.first(parts, selector) for parts in records)
        wanted = (slot.nodes.get(number) for number in range(len(records)))
        # Where alignment left a record out, an element of the same name is likely the right one.
        is_named = bool(slot.marks) and slot.support > 0.6 and selector.endswith(slot.marks)
        return sum(
            (raw and raw.mem_id) != (node and node.raw.mem_id)
            and not (node is None and is_named and raw and _may_fill(raw, slot))
            for raw, node in zip(found, wanted, strict=True)
        )

    def is_unique(selector: str) -> bool:
        return not any(fields.every(parts, selector)[1:] for parts in records)

    is_below = body is not None and slot.place > body.place and slot.depth > 0
    candidates = (one for one in _field_candidates(slot, record) if " " in one or not is_below)
    best = _best(candidates, errors)
    # A class that other parts of the record bear too is for looks, and in another may come first.
    named = (one for one in islice(candidates, _MAX_TRIES // 6) if ":nth" not in one)
    surer = (one for one in chain([best], named) if is_unique(one) and not errors(one))
    return next(surer, best)


def _may_fill(raw: LexborNode, slot: Slot) -> bool:
    """A class for looks may be on a name in one record, and on a whole heading in another."""
    size, longest = len(raw.text(strip=True)), max(node.size for node in slot.nodes.values())
    return size > 0 and (longest > _SHORT or size < 2 * longest + 10)


def removal_selector(slot: Slot, record: str) -> str:
    """Every match is removed, so it must not fit what a member writes, such as a second table."""
    if button := _button_selector(slot):
        return button
    selector = field_selector(slot, record)
    is_bare = selector.rpartition(" ")[2] == slot.tag and slot.tag in _TYPED
    is_last = all(fields.following(node.raw) is None for node in slot.nodes.values())
    return selector + (":last-of-type" if is_last else _turn(slot)) if is_bare else selector


def _button_selector(slot: Slot) -> str | None:
    """A bare link among a member's words goes by its address, as the member's own look alike."""
    stems = {re.split(r"\d", node.href or "")[0] for node in slot.nodes.values()}
    stem = stems.pop()
    is_telling = len(stem.rpartition("//")[2].partition("/")[2] or stem) > 5 and not stems
    is_quotable = stem.isprintable() and not {'"', "\\"} & set(stem)
    return f'a[href^="{stem}"]' if is_telling and is_quotable and not slot.marks else None


def _best(candidates: Iterator[str], errors: Callable[[str], int]) -> str:
    tried: dict[str, int] = {}
    for selector in islice(candidates, _MAX_TRIES):
        if selector not in tried:
            tried[selector] = errors(selector)
            if not tried[selector]:
                break
    return min(tried, key=tried.__getitem__)


def _field_candidates(slot: Slot, record: str) -> Iterator[str]:
    lineage = list(slot.lineage())
    root = lineage[-1]
    part = slot.table.roots.index(root)
    anchor = record + " + *" * part
    for counted in (False, True):
        tail = ""
        for step in lineage:
            turn = _turn(step) if step is not root and (counted or step.tag == "td") else ""
            if counted and step is slot and _is_only_permalink(slot):
                turn = '[href*="#"]'
            options = steps(step.tag, step.marks)
            for option in options[:-1]:
                if step.tag == "td" and not counted:
                    yield option + tail
                yield option + turn + tail
            if step.tag in ("time", "h1") and not step.marks:
                yield step.tag + turn + tail
            if step is root:
                yield anchor + tail
                if part:
                    # The columns' headings may pass for a record's start, right before a real one.
                    yield f"{record} + :not({record}){' + *' * (part - 1)}{tail}"
            tail = f" > {options[0]}{turn}{tail}"


def _is_only_permalink(slot: Slot) -> bool:
    """Better than its place among the links beside it, which a guest's name without one shifts."""
    return all(
        node.parent and [n for n in node.parent.children if "#" in (n.href or "")] == [node]
        for node in slot.nodes.values()
    )


def _turn(slot: Slot) -> str:
    """The slot's place among its siblings, from whichever end it is constant."""
    places: Counter[tuple[int, str]] = Counter()
    for node in slot.nodes.values():
        siblings = [n for n in node.parent.children if n.tag == node.tag] if node.parent else [node]
        index = siblings.index(node)
        places[index + 1, "nth-of-type"] += 1
        places[len(siblings) - index, "nth-last-of-type"] += 1
    # Where both are, a link that other lists leave out is less likely to stand before the last.
    turn, name = max(places, key=lambda one: (places[one], slot.tag == "a" and one[0] == 1))
    return f":{name}({turn})"


def record_selector(
    table: Table,
    core: Slot | None,
    outlines: Sequence[Outline],
    plausible: Callable[[Node], bool],
    impostors: Sequence[Node] = (),
) -> str:
    """Finds the table's records and their like elsewhere on the pages, but no impostor.

    Outside the records, the reader passes over elements that are not `plausible`. Of those around
    a record's `core`, its body or its link, it takes the innermost.
    """
    root = table.roots[0]
    members = {id(node) for node in root.nodes.values()}
    inner = [*root.nodes.values(), *(core.nodes.values() if core else ())]
    frames = {id(frame) for node in inner for frame in node.ancestors()}
    others = {id(node) for slot in table.roots[1:] for node in slot.nodes.values()}
    others.update(map(id, impostors))
    # A record's later parts are told as what follows its start, so no start may precede one.
    if table.span > 1:
        others |= {
            id(before) for node in root.nodes.values() if (before := node.previous)
        } - members

    def is_impostor(node: Node) -> bool:
        if id(node) in others:
            return True
        if id(node) in members:
            return False
        if plausible(node):
            return id(node) in frames or not _starts_a_record(node, table)
        # A grid's class may name a part of the record too, whose fields would then be confused.
        return any(id(frame) in members for frame in node.ancestors())

    def errors(selector: str) -> int:
        found = [node for outline in outlines for node in outline.select(selector)]
        missed = len(members - set(map(id, found)))
        return 10 * missed + sum(map(is_impostor, found))

    return _best(_record_candidates(root), errors)


def _starts_a_record(node: Node, table: Table) -> bool:
    """Away from the records, a side box's row may look like their first part, but not the rest."""
    is_beside = any(node.parent is start.parent for start in table.roots[0].nodes.values())
    parts = (node,) if is_beside else with_siblings(node, table.span)
    return all(
        max(map(part.likeness, islice(slot.nodes.values(), 4))) >= ALIKE - 0.1
        for part, slot in zip(parts, table.roots, strict=False)
    )


def _record_candidates(root: Slot) -> Iterator[str]:
    own = steps(root.tag, root.marks)
    yield from own[:-1]
    contexts = list(_contexts(list(root.nodes.values())))
    parts = [f":has({path})" for path in islice(_descents(root, "> "), 6)]
    yield from (context + own[0] for context in contexts)
    yield from (own[0] + part for part in parts)
    yield own[-1]
    yield from (context + own[0] + part for context in contexts[:3] for part in parts)
    if (span := root.table.span) > 1:
        # A record's later part may have the class of its start, and one more.
        later = (mark for part in root.table.roots[1:] for mark in part.marks)
        yield from (f"{own[0]}:not({mark})" for mark in later if mark not in root.marks)
        if root.table.roots[-1].tag == "hr":
            yield from (f"{context}{own[0]}:is(:first-child, hr + *)" for context in contexts)
        # A record's parts may differ in nothing that a selector can name.
        yield from (f"{own[0]}:nth-of-type({span}n+{turn + 1})" for turn in range(span))


def _contexts(nodes: list[Node]) -> Iterator[str]:
    """Paths that lead from a marked ancestor down to all the nodes."""
    tail = ""
    for _ in range(_MAX_CLIMB):
        parents = [node.parent for node in nodes if node.parent]
        if len(parents) < len(nodes) or len({parent.tag for parent in parents}) > 1:
            return
        marks = [m for m in parents[0].marks if all(m in parent.marks for parent in parents)]
        # A frame's number may be that of the page, or of the board.
        options = steps(parents[0].tag, [m for m in marks if not NUMBERED_CLASS.search(m)])
        yield from (f"{option} > {tail}" for option in options[:-1][:3])
        if parents[0].tag == "body":
            yield f"body > {tail}"
        nodes, tail = parents, f"{options[-1]} > {tail}"


def _descents(slot: Slot, path: str) -> Iterator[str]:
    """Paths to elements that every record has."""
    # A guest's post has no link to a profile.
    full = [c for c in slot.children if c.support == 1 and (c.tag != "a" or not c.typical_size)]
    if len(full) > 1 and full[-1].tag == full[-2].tag == "td":
        yield f"{path}td:nth-of-type({len(full)})"
    for child in full:
        step = path + steps(child.tag, child.marks)[0]
        if child.marks or not any(c.tag != "a" for c in child.children):
            yield step
        yield from islice(_descents(child, f"{step} > "), 2)


def page_selectors(node: Node) -> Iterator[str]:
    """Selectors for an element that stands outside any record, to be checked by the caller."""
    own = steps(node.tag, node.marks)
    if node.tag == "h1":
        yield "h1"
    yield from own[:-1]
    yield from (context + own[-1] for context in _contexts([node]))
