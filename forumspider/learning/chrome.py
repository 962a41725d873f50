"""Tell what the site puts on many pages, such as a chat box, from a page's own content."""

from collections.abc import Iterable
from typing import NamedTuple

from forumspider.learning.outline import Node, Outline

Prints = frozenset[int]
"""Of a page's texts, each with the markup that it stands in."""

_SENTENCE = 60
_SHARED = 0.85
"""Not all of it, since a box may gain a line between two fetches."""


class Excerpt(NamedTuple):
    """A list may show a thread's posts in the very markup that they have on its page."""

    own: Prints
    others: Prints
    """Of the other rows' sentences. A page that has those too shows the list, not the thread."""


def prints_of(outline: Outline) -> Prints:
    return frozenset(_print(node) for node in outline.nodes if node.own)


def excerpt_of(outline: Outline, row: range, others: Iterable[Node]) -> Excerpt:
    rest = (_print(node) for node in outline.nodes if node.own and node.order not in row)
    said = (node for other in others for node in outline.below(other) if len(node.own) > _SENTENCE)
    return Excerpt(prints_of(outline).difference(rest), frozenset(map(_print, said)))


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
