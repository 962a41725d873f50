"""Where the parts of a date stand in a text. Texts that differ only in digits share one."""

from msgspec import Struct


class Clock(Struct):
    hour: slice | None
    """None for "noon" and "midnight", which the meridiem tells apart."""
    minute: slice | None = None
    second: slice | None = None
    meridiem: int | None = None
    offset: slice | None = None


class Layout(Struct):
    year: slice | None = None
    month: slice | int | None = None
    day: slice | None = None
    numbers: tuple[slice, ...] = ()
    """Two or three numbers, whose order only the site's format can tell."""
    separator: str = ""
    solar_hijri: bool = False
    days_back: int | None = None
    weekday: int | None = None
    last_week: bool = False
    """As in "last Monday", which is never today."""
    ago: tuple[tuple[slice | int, int], ...] = ()
    """Amounts with their units."""
    clock: Clock | None = None
    start: int = 0
    end: int = 0
    rank: int = 0
    """How surely this is the date that the text is about."""


Found = tuple[Layout, int]
"""With the index of the first token after it."""

WEAK, FAIR, STRONG = 1, 2, 3
