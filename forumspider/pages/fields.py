"""Read one value out of a record."""

import re
from collections.abc import Sequence
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from forumspider.failures import PageError
from forumspider.pages import titles
from forumspider.pages.document import Document
from forumspider.pages.profile import Count, Field

MAX_RECORDS = 20_000

Record = Sequence[LexborNode]
"""The sibling elements that make one row or post; most often just one."""

_NO_PART = ("script", "style", "br", "input")
_NO_DIGIT = re.compile(r"\D")
_UNSHOWN = "svg, .sr-only, .visually-hidden, .screen-reader-text, .accesshide"
_NUMBER = re.compile(
    r"(?<![\w.,])(\d{1,3}(?:[,.'\u00a0\u202f]\d{3})+(?![\d])|\d+)"
    r"((?:[.,]\d+)?\s?(?:[kKM](?![^\W\d_])|[万千萬]|тыс))?"
)


def text_of(node: LexborNode) -> str:
    return " ".join(node.text().split())


def is_leaf(node: LexborNode) -> bool:
    return (only := node.first_child) is None or (only.next is None and not only.is_element_node)


def following(node: LexborNode) -> LexborNode | None:
    """The next sibling that has words."""
    sibling = node.next
    while sibling is not None and not (sibling.text() or "").strip():
        sibling = sibling.next
    return sibling


def words_of(node: LexborNode) -> str:
    """The text without icons' captions, a drawn avatar's initials, or what is only read aloud."""
    if is_leaf(node) or not (icons := node.css(_UNSHOWN)):
        return text_of(node)
    hidden = {icon.mem_id for icon in icons}
    texts = (n for n in node.traverse(include_text=True) if n.is_text_node)
    return " ".join("".join(n.text() for n in texts if not is_within(n, hidden)).split())


def link_text(anchor: LexborNode) -> str:
    """A link's words. Where a whole card is the link, those of its heading or first block."""
    if is_leaf(anchor):
        return text_of(anchor)
    blocks = anchor.css("h1, h2, h3, h4, h5, h6") or anchor.css(":is(div, p):not(:has(div, p))")
    if not blocks and (name := _first_line(anchor)):
        return name
    # A heading may end in a block of its own, such as the board's label.
    texts = (
        block.text(deep=not any(part.tag == "div" for part in block.iter())) or block.text()
        for block in blocks
    )
    return (
        next(filter(None, (" ".join(text.split()) for text in texts)), None)
        or words_of(anchor)
        or text_of(anchor)
    )


def _first_line(anchor: LexborNode) -> str:
    """One with an element of its own, above a description."""
    parts = anchor.iter(include_text=True, skip_empty=True)
    head, end, *_ = *islice((p for p in parts if p.tag == "br" or p.text()), 2), None, None
    return words_of(head) if head and end and head.is_element_node and end.tag == "br" else ""


def link_title(anchor: LexborNode, appendix: LexborNode | None = None) -> str:
    """Its tooltip may have the whole of a title that is cut short."""
    shown = link_text(anchor)
    if appendix is not None:
        shown = _words_before(anchor, appendix) or shown
    whole = " ".join((anchor.attrs.get("title") or "").split())
    if whole and shown.endswith(f" {whole}") and not is_leaf(anchor):
        return whole  # The link begins with a label.
    return whole if whole and titles.is_cut_from(shown, whole) else shown


def _words_before(anchor: LexborNode, end: LexborNode) -> str:
    words = words_of(anchor)
    for part in reversed(list(anchor.iter())):
        words = words.removesuffix(words_of(part)).rstrip() if part.is_element_node else words
        if is_within(end, {part.mem_id}):
            break
    return words


def spaced_text(node: LexborNode) -> str:
    """Keeps the texts of neighbouring elements apart, as "3" and "120" must be."""
    return node.text(separator=" ")


def first(record: Record, selector: str | None) -> LexborNode | None:
    if selector:
        for part in record:
            if (node := part.css_first(selector)) is not None:
                return node
    return None


def every(record: Record, selector: str | None) -> list[LexborNode]:
    return [node for part in record for node in _matches(part, selector)] if selector else []


def _matches(scope: LexborNode | LexborHTMLParser, selector: str) -> list[LexborNode]:
    """Each once, though it fits several parts of the selector."""
    found = scope.css(selector)
    return list({n.mem_id: n for n in found}.values()) if found[1:] and "," in selector else found


def selector_of(field: str | Field | None) -> str | None:
    return field.selector if isinstance(field, Field) else field


def value(record: Record, field: str | Field | None) -> str | None:
    if field is None or isinstance(field, str):
        node = first(record, field)
        return None if node is None else words_of(node) or None
    if (node := first(record, field.selector)) is None:
        return None
    if field.attribute:
        text = node.attrs.get(field.attribute)
    else:
        text = " ".join(node.text(deep=not field.own_text).split())
    if text and field.pattern:
        match = re.search(field.pattern, text)
        text = match[1] if match else None
    return text.strip() or None if text else None


def numbers(text: str) -> list[int | None]:
    """Each number in a text. A rounded one ("1.2K") states no count, and is None."""
    return [
        None if rounded or len(digits) > 15 else int(_NO_DIGIT.sub("", digits))
        for digits, rounded in _NUMBER.findall(text)
    ]


def count(record: Record, rule: Count | None) -> int | None:
    if rule is None:
        return None
    node = first(record, rule.selector)
    found = [] if node is None else numbers(spaced_text(node))
    if not found and rule.hides_zero:
        return 1
    number = found[rule.index] if -len(found) <= rule.index < len(found) else None
    return None if number is None else number + rule.plus


def is_within(node: LexborNode, containers: set[int]) -> bool:
    """`containers` holds `mem_id`s."""
    ancestor: LexborNode | None = node
    while ancestor is not None:
        if ancestor.mem_id in containers:
            return True
        ancestor = ancestor.parent
    return False


def precedes(node: LexborNode, other: LexborNode) -> bool:
    steps = {}
    while (parent := other.parent) is not None:
        steps[parent.mem_id], other = other.mem_id, parent
    while (parent := node.parent) is not None and parent.mem_id not in steps:
        node = parent
    later = node.next
    while parent is not None and later is not None and later.mem_id != steps[parent.mem_id]:
        later = later.next
    return later is not None


def records(document: Document, selector: str, span: int) -> list[Record]:
    """Each match with the siblings after it, up to `span` elements or the next match."""
    starts = _matches(document.tree, selector)
    if len(starts) > MAX_RECORDS:
        raise PageError(document.url, f"it has more than {MAX_RECORDS:,} records")
    boundaries = {start.mem_id for start in starts} if span > 1 else set()
    found: list[Record] = []
    for start in starts:
        record, sibling = [start], start.next
        while len(record) < span and sibling is not None and sibling.mem_id not in boundaries:
            if sibling.is_element_node and sibling.tag not in _NO_PART:
                record.append(sibling)
            sibling = sibling.next
        found.append(record)
    return found
