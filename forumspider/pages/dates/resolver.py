"""Works out the moment that a layout stands for."""

from calendar import monthrange
from datetime import date, datetime, time, timedelta

from forumspider.pages.dates.calendars import FIRST_YEAR, SOLAR_HIJRI_ERA, gregorian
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
    if layout.ago:
        return _counted_back(text, layout, now, zone) if now else None
    clock, precision = read_clock(text, layout.clock) if layout.clock else (_MIDNIGHT, DAY)
    if clock is None:
        return None
    complete = layout.year or len(layout.numbers) == 3
    limit = None if complete or now is None else _last_possible_day(clock, now, zone)
    if layout.numbers:
        day = _numbered_day(text, layout, now, order, limit)
    elif layout.month:
        day = _spelled_day(text, layout, limit)
        precision = precision if layout.day else MONTH
    elif now is None or limit is None:
        return None
    elif layout.weekday is not None:
        limit -= timedelta(layout.last_week and zone.todays(now)[0] == limit)
        day = limit - timedelta((limit.weekday() - layout.weekday) % 7)
    else:
        day, *others = _named_days(layout.days_back or 0, limit, now, zone)
        precision = precision if not others else DAY if layout.clock else 2 * DAY
    if day is None:
        return None
    offset = layout.clock and layout.clock.offset and fixed_offset(text[layout.clock.offset])
    at = datetime.combine(day, clock, offset or None)
    if zone.candidates and not offset:
        at, precision = zone.place(at), precision + zone.doubt(at)
    relative = not (layout.numbers or layout.month)
    return Moment(at, precision, text[layout.start : layout.end], relative)


def read_clock(text: str, clock: Clock) -> tuple[time | None, int]:
    """The time of day, if there is such a time, and its precision."""
    hour = int(text[clock.hour]) if clock.hour else 12
    minute = int(text[clock.minute]) if clock.minute else 0
    second = int(text[clock.second]) if clock.second else 0
    if clock.meridiem is not None and hour <= 12:
        hour = hour % 12 + clock.meridiem
    valid = hour < 24 and minute < 60 and second < 60
    precision = 1 if clock.second else MINUTE if clock.minute or not clock.hour else HOUR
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


def _last_possible_day(clock: time, now: datetime, zone: Zone) -> date:
    """The last day on which the site's clock may already have shown this time."""
    latest = zone.clock_range(now)[1] + _CLOCK_DRIFT
    return latest.date() - timedelta(clock > latest.time())


def _numbered_day(
    text: str, layout: Layout, now: datetime | None, order: Order, limit: date | None
) -> date | None:
    """In the site's order, unless that gives no date, or only another gives one in the past."""
    future = None
    for each in _FALLBACKS[order]:
        if day := day_in_order(text, layout, each, limit):
            if now is None or day.toordinal() <= now.toordinal() + 1:
                return day
            future = future or day
    return future


def _spelled_day(text: str, layout: Layout, limit: date | None) -> date | None:
    month = int(text[layout.month]) if isinstance(layout.month, slice) else layout.month or 0
    day = int(text[layout.day]) if layout.day else 1
    if not layout.year:
        era = SOLAR_HIJRI_ERA if layout.solar_hijri else 0
        return _latest(month, day, limit, era) if limit else None
    year = int(text[layout.year])
    if year < 100 and len(text[layout.year]) == 4:
        return None
    if layout.solar_hijri and year < 100:
        year += 1300 if year >= 70 else 1400
    return gregorian(year, month, day)


def _latest(month: int, day: int, today: date, era: int = 0) -> date | None:
    for year in range(today.year, today.year - 9, -1):  # Leap days can be eight years apart.
        if (found := gregorian(year - era, month, day)) and found <= today:
            return found
    return None


def _named_days(days_back: int, limit: date, now: datetime, zone: Zone) -> list[date]:
    """What "today" or "yesterday" may mean, the likeliest first."""
    days = [today - timedelta(days_back) for today in zone.todays(now)]
    # "Today, 23:59" on a page served at 00:01 was rendered yesterday.
    return [day for day in days if day <= limit] or [limit]


def _counted_back(text: str, layout: Layout, now: datetime, zone: Zone) -> Moment | None:
    months = seconds = 0
    for amount, unit in layout.ago:
        count = amount if isinstance(amount, int) else float(text[amount])
        if unit >= MONTH:
            months += round(count * (12 if unit == YEAR else 1))
        else:
            seconds += round(count * unit)
    year, month = divmod(now.year * 12 + now.month - 1 - months, 12)
    if year < FIRST_YEAR:
        return None
    day = min(now.day, monthrange(year, month + 1)[1]) if months else now.day
    at = now.replace(year, month + 1, day, microsecond=0) - timedelta(seconds=seconds)
    if at.year < FIRST_YEAR:
        return None
    amount, precision = layout.ago[-1]
    if isinstance(amount, int):  # In words, so perhaps only "a few".
        precision = max(precision * amount, MINUTE)
    return Moment(zone.show(at), precision, text[layout.start : layout.end], relative=True)
