"""The numbers that a pager shows."""

import re
from operator import attrgetter

from selectolax.lexbor import LexborNode

from forumspider.pages.directions import NEXT

PAGE_LABEL = re.compile(r"(?:[^\W\d]{1,9} |第|[\[(.…]{1,3} ?)?(\d{1,6}) ?[\])页頁.,…]{0,3}")
LABEL_LENGTH, _PAGER_LENGTH, _LINE_PARTS = 30, 300, 40


def counts_from_zero(anchor: LexborNode) -> bool:
    return numbers_beside(anchor)[:2] == [0, 1]


def page_number(anchor: LexborNode) -> int | None:
    label = PAGE_LABEL.fullmatch(anchor.text(strip=True, separator=" ").strip())
    return int(label[1]) if label else None


def numbers_beside(anchor: LexborNode) -> list[int]:
    """All that its pager shows, if it stands in one."""
    return [int(label[1]) for label in map(PAGE_LABEL.fullmatch, pager_around(anchor)) if label]


def pager_around(node: LexborNode) -> list[str]:
    """Its words. A page number has others beside it, as an avatar's digit or a count has not."""
    for _ in range(3):
        frame = node.parent or node
        text = frame.text(separator=" ")
        words = text.split() if len(text) <= _PAGER_LENGTH else _line_of(node)
        if len(words) > 1:
            numbers = sum(bool(PAGE_LABEL.fullmatch(word.strip(",|"))) for word in words)
            return words if numbers > 1 or any(map(NEXT.search, words)) else []
        node = frame
    return []


def _line_of(node: LexborNode) -> list[str]:
    """The words of the short siblings around it. A pager may have no element of its own."""
    sides: list[list[str]] = []
    for step in attrgetter("prev"), attrgetter("next"):
        texts: list[str] = []
        sides.append(texts)
        other = step(node)
        while other is not None and len(texts) < _LINE_PARTS:
            texts.append(" ".join((other.text(separator=" ") or "").split()))
            other = step(other) if len(texts[-1]) <= LABEL_LENGTH else None
    texts = [*reversed(sides[0]), node.text(separator=" ").strip(), *sides[1]]
    return [word for text in texts if len(text) <= LABEL_LENGTH for word in text.split()]
