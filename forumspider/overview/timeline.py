"""Days gathered into periods of a length that suits their span."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

MOST_BARS = 110
_STRAY_SHARE = 0.005
_STRAY_GAP = 5 * 365
"""A few posts, so many days from all others, have a wrong date: 1970 is a favourite."""


@dataclass(frozen=True)
class Period:
    name: str
    number: Callable[[date], int]
    label: Callable[[int], str]


_PERIODS = (
    Period("day", date.toordinal, lambda n: date.fromordinal(n).isoformat()),
    Period(
        "week",
        lambda day: (day.toordinal() - 1) // 7,
        lambda n: date.fromordinal(7 * n + 1).isoformat(),
    ),
    Period("month", lambda d: 12 * d.year + d.month - 1, lambda n: f"{n // 12}-{n % 12 + 1:02}"),
    Period(
        "quarter", lambda d: 4 * d.year + (d.month - 1) // 3, lambda n: f"{n // 4} Q{n % 4 + 1}"
    ),
    Period("year", lambda day: day.year, str),
)


@dataclass
class Timeline:
    period: str
    bars: list[tuple[str, int]]
    """Every period from the first to the last, the empty ones too."""
    first: date
    last: date
    strays: int


def timeline(days: Mapping[date, int]) -> Timeline | None:
    if not days:
        return None
    kept = _without_strays(days)
    first, last = kept[0], kept[-1]
    fits = (one for one in _PERIODS if one.number(last) - one.number(first) < MOST_BARS)
    period = next(fits, _PERIODS[-1])
    counts: Counter[int] = Counter()
    for day in kept:
        counts[period.number(day)] += days[day]
    numbers = range(period.number(first), period.number(last) + 1)
    bars = [(period.label(number), counts[number]) for number in numbers]
    return Timeline(period.name, bars, first, last, sum(days.values()) - counts.total())


def _without_strays(days: Mapping[date, int]) -> list[date]:
    runs: list[list[date]] = []
    for day in sorted(days):
        if not runs or (day - runs[-1][-1]).days > _STRAY_GAP:
            runs.append([])
        runs[-1].append(day)
    sizes = [sum(days[day] for day in run) for run in runs]
    real = [index for index, size in enumerate(sizes) if size >= _STRAY_SHARE * max(sizes)]
    return [day for run in runs[real[0] : real[-1] + 1] for day in run]
