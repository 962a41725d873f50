"""Part a post's words from the lines that the software puts above and below them."""

import re
from collections.abc import Collection

_LABEL = re.compile(r"[^\d:：]{1,20}[:：](?!//)")


def label_of(line: str) -> str | None:
    label = _LABEL.match(line)
    return label[0] if label else None


def without_stock_lines(text: str, labels: Collection[str]) -> str:
    """Each label goes once, so that a line of the member's own may begin in the same way."""
    lines, left = text.split("\n"), set(labels)
    for end in 0, -1:
        while lines and ((label := label_of(lines[end])) in left or not lines[end]):
            left.discard(label or "")
            del lines[end]
    return "\n".join(lines)
