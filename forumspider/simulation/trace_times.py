"""A trace's column of times. One format must fit them all; a time with no zone is in UTC."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial

from forumspider.fleet.cells import DATES

CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p")
EPOCH_SECONDS = range(10**8, 10**10)

Parser = Callable[[str], float]


def read_times(cells: Sequence[tuple[int, str]]) -> list[float]:
    """Takes each line's number and text. Raises ValueError that names the line at fault."""
    readings = [_read(parser, cells) for parser in _parsers()]
    longest = max(readings, key=len)
    if len(longest) < len(cells):
        line, text = cells[len(longest)]
        raise ValueError(
            f"line {line} has the time {text[:40]!r}; write it like 2024-03-05T14:30:00Z"
        )
    if any(len(reading) == len(cells) and reading != longest for reading in readings):
        line, text = cells[0]
        raise ValueError(
            f"times such as {text!r} on line {line} may have the day or the month first; "
            "write them like 2024-03-05T14:30:00Z"
        )
    return longest


def _read(parser: Parser, cells: Sequence[tuple[int, str]]) -> list[float]:
    """As many as the parser can read, from the first on."""
    times = []
    try:
        for _, text in cells:
            times.append(parser(text))
    except (ValueError, OverflowError):
        pass
    return times


def _parsers() -> list[Parser]:
    spelled = [partial(_spelled, f"{date} {clock}") for date in DATES for clock in CLOCKS]
    return [_iso, _epoch, *spelled]


def _timestamp(time: datetime) -> float:
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()


def _iso(text: str) -> float:
    if text.isdigit():
        raise ValueError(text)
    return _timestamp(datetime.fromisoformat(text.upper().removesuffix(" UTC")))


def _epoch(text: str) -> float:
    number = float(text)
    for seconds in (number, number / 1000):
        if int(seconds) in EPOCH_SECONDS:
            return seconds
    raise ValueError(text)


def _spelled(layout: str, text: str) -> float:
    return _timestamp(datetime.strptime(text, layout))
