"""Tell what the site puts on many pages, such as a chat box, from a page's own content."""

from collections.abc import Iterable

from forumspider.learning.outline import Node, Outline

Prints = frozenset[int]
"""Of a page's texts, each with the markup that it stands in."""

_SHARED = 0.85
"""Not all of it, since a box may gain a line between two fetches."""


def prints_of(outline: Outline, without: range = range(0)) -> Prints:
    return frozenset(_print(n) for n in outline.nodes if n.own and n.order not in without)


def is_chrome(outline: Outline, parts: Iterable[Node], elsewhere: Prints) -> bool:
    """The other page says the same, in the same markup. An excerpt has markup of its own."""
    if not elsewhere:
        return False
    worded = [n for part in parts for n in outline.below(part) if n.own and not n.dated]
    shared = sum(len(node.own) for node in worded if is_shown(node, elsewhere))
    return shared > _SHARED * sum(len(node.own) for node in worded)


def has_own_times(outline: Outline, elsewhere: Prints) -> bool:
    """If not, the page is only a part of the other, as a category is of its index."""
    return any(n.dated and n.own and not is_shown(n, elsewhere) for n in outline.nodes)


def is_shown(node: Node, elsewhere: Prints) -> bool:
    return _print(node) in elsewhere


def _print(node: Node) -> int:
    frame = node.parent or node
    outer = frame.parent or frame
    return hash((*((n.tag, n.marks[:1]) for n in (outer, frame, node)), node.own))
