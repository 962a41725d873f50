"""Columns for a terminal."""

from collections.abc import Container, Sequence
from unicodedata import combining, east_asian_width


def table_lines(rows: Sequence[Sequence[str]], words: Container[int] = (0,)) -> list[str]:
    """The columns whose numbers are in `words` hold text, and the others figures."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(number: int, cell: str) -> str:
        gap = " " * (widths[number] - _width(cell))
        return cell + gap if number in words else gap + cell

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def _width(text: str) -> int:
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in text if not combining(c))
