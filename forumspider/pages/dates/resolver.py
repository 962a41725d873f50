"""Works out the moment that a layout stands for."""

from calendar import monthrange
from datetime import date, datetime, time, timedelta

from forumspider.pages.dates.calendars import FIRST_YEAR, gregorian
from forumspider.pages.dates.format import Order
from forumspider.pages.dates.layout import Clock, Layout
from forumspider.pages.dates.lexicon import DAY, HOUR, MINUTE, MONTH, YEAR
from forumspider.pages.dates.zone import Zone, fixed_offset
from forumspider.pages.moment import Moment

_MIDNIGHT = time()
_FALLBACKS: dict[Order, tuple[Order, ...]] = {
    "dmy": ("dmy", "mdy", "ymd"),
    "mdy": ("mdy", "dmy", "ymd"),
    "ymd": ("ymd", "dmy", "mdy"),
}
_CLOCK_DRIFT = timedelta(minutes=10)
"""A forum's clock may run this far ahead of the response's."""


def resolve(
    text: str, layout: Layout, now: datetime | None, order: Order, zone: Zone
) -> Moment | None:
    """None if there is no such date, or if it needs `now` and there is none."""
    shown = text[layout.start : layout.end]
    if layout.ago:
        return _counted_back(text, layout, now, zone) if now else None
    clock, precision = read_clock(text, layout.clock) if layout.clock else (_MIDNIGHT, DAY)
    if clock is None:
        return None
    named = layout.days_back is not None or layout.weekday is not None
    if named:
        days = _named_days(layout, clock, now, zone) if now else []
        day, precision = days[0] if days else None, DAY if len(days) > 1 else precision
    elif layout.numbers:
        day = _numbered_day(text, layout, now, order, zone)
    else:
        day = _spelled_day(text, layout, now, zone)
        precision = precision if layout.day else MONTH
    if day is None:
        return None
    offset = layout.clock and layout.clock.offset and fixed_offset(text[layout.clock.offset])
    at = datetime.combine(day, clock, offset or None)
    return Moment(at if offset or not zone.candidates else zone.place(at), precision, shown, named)


def read_clock(text: str, clock: Clock) -> tuple[time | None, int]:
    """The time of day, if there is such a time, and its precision."""
    hour = int(text[clock.hour])
    minute = int(text[clock.minute]) if clock.minute else 0
    second = int(text[clock.second]) if clock.second else 0
    if clock.meridiem is not None and hour <= 12:
        hour = hour % 12 + clock.meridiem
    valid = hour < 24 and minute < 60 and second < 60
    precision = 1 if clock.second else MINUTE if clock.minute else HOUR
    return time(hour, minute, second) if valid else None, precision


def day_in_order(text: str, layout: Layout, order: Order, today: date | None) -> date | None:
    """An all-number date, read in just this order."""
    first, second, *rest = [int(text[number]) for number in layout.numbers]
    month, day = (second, first) if order == "dmy" else (first, second)
    if not rest:
        return _latest(month, day, today) if today else None
    if order != "ymd":
        return gregorian(rest[0], month, day)
    return gregorian(first, second, rest[0]) if len(text[layout.numbers[0]]) == 2 else None


def _numbered_day(
    text: str, layout: Layout, now: datetime | None, order: Order, zone: Zone
) -> date | None:
    """In the site's order, unless that gives no date, or only another gives one in the past."""
    yearless = len(layout.numbers) == 2
    today = zone.clock_range(now)[1].date() if now and yearless else None
    future = None
    for each in _FALLBACKS[order]:
        if day := day_in_order(text, layout, each, today):
            if now is None or day.toordinal() <= now.toordinal() + 1:
                return day
            future = future or day
    return future


def _spelled_day(text: str, layout: Layout, now: datetime | None, zone: Zone) -> date | None:
    month = int(text[layout.month]) if isinstance(layout.month, slice) else layout.month or 0
    day = int(text[layout.day]) if layout.day else 1
    if layout.year:
        year = int(text[layout.year])
        if layout.solar_hijri and year < 100:
            year += 1300 if year >= 70 else 1400
        return gregorian(year, month, day)
    if now is None:
        return None
    today = (zone.clock_range(now)[1] + _CLOCK_DRIFT).date()
    return _latest(month, day, today, era=621 if layout.solar_hijri else 0)


def _latest(month: int, day: int, today: date, era: int = 0) -> date | None:
    for year in range(today.year, today.year - 9, -1):  # Leap days can be eight years apart.
        if (found := gregorian(year - era, month, day)) and found <= today:
            return found
    return None


def _named_days(layout: Layout, clock: time, now: datetime, zone: Zone) -> list[date]:
    """What "yesterday" or "Monday" may mean, the likeliest first."""
    latest = zone.clock_range(now)[1] + _CLOCK_DRIFT
    days: list[date] = []
    for today in zone.todays(now):
        back = layout.days_back
        if back is None:
            back = (today.weekday() - (layout.weekday or 0)) % 7
            # A forum that names weekdays says "today" for today.
            back = back or 7
        days.append(today - timedelta(back))
    possible = [day for day in days if datetime.combine(day, clock) <= latest]
    # "Today, 23:59" on a page served at 00:01 was rendered yesterday.
    return list(dict.fromkeys(possible)) or [day - timedelta(1) for day in days[:1]]


def _counted_back(text: str, layout: Layout, now: datetime, zone: Zone) -> Moment | None:
    months = seconds = 0
    for amount, unit in layout.ago:
        count = amount if isinstance(amount, int) else int(text[amount])
        if unit >= MONTH:
            months += count * (12 if unit == YEAR else 1)
        else:
            seconds += count * unit
    year, month = divmod(now.year * 12 + now.month - 1 - months, 12)
    if year < FIRST_YEAR:
        return None
    day = min(now.day, monthrange(year, month + 1)[1]) if months else now.day
    at = now.replace(year, month + 1, day, microsecond=0) - timedelta(seconds=seconds)
    if at.year < FIRST_YEAR:
        return None
    precision = layout.ago[-1][1]
    if not isinstance(layout.ago[-1][0], slice):
        precision = max(precision, MINUTE)  # "A few seconds ago"
    return Moment(zone.show(at), precision, text[layout.start : layout.end], relative=True)
