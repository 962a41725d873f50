"""What is known of the zone that a site displays its times in."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

ALTERNATIVES = " or "
FURTHEST_WEST, FURTHEST_EAST = timedelta(hours=-12), timedelta(hours=14)

# CST and IST are missing because each names several zones.
ABBREVIATIONS = {
    **dict.fromkeys(["Z", "UT", "UTC", "GMT", "WET"], 0),
    **dict.fromkeys(["BST", "CET", "MEZ", "WEST"], 1),
    **dict.fromkeys(["CEST", "MESZ", "EET", "SAST"], 2),
    **dict.fromkeys(["EEST", "MSK", "МСК"], 3),
    **dict.fromkeys(["AWST", "HKT", "SGT"], 8),
    **{"WIB": 7, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3},
    **{"EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "HST": -10},
}
_OFFSET = re.compile(r"(?:UTC|GMT)?\s*([-+−–])\s*(\d{1,2}?)(?::?(\d\d)|[.,](5|75))?", re.I)


@lru_cache(maxsize=256)
def fixed_offset(text: str) -> timezone | None:
    """Reads "+08:00", "-0500", "GMT +5.5" or "CEST"."""
    if text in ABBREVIATIONS:
        return timezone(timedelta(hours=ABBREVIATIONS[text]))
    if not (match := _OFFSET.fullmatch(text)):
        return None
    sign, hours, minutes, fraction = match.groups()
    offset = timedelta(hours=float(f"{int(hours)}.{fraction or 0}"), minutes=int(minutes or 0))
    offset = offset if sign == "+" else -offset
    return timezone(offset) if FURTHEST_WEST <= offset <= FURTHEST_EAST else None


class Zone:
    """The zones that fit the evidence. A time gets an offset only where they all agree."""

    def __init__(self, candidates: tuple[tzinfo, ...] = ()) -> None:
        self.candidates = candidates

    def place(self, wall: datetime) -> datetime:
        """`wall` with its offset, if that is certain."""
        offsets = {zone.utcoffset(wall) for zone in self.candidates}
        offset = offsets.pop() if len(offsets) == 1 else None
        return wall if offset is None else wall.replace(tzinfo=_fixed(offset))

    def doubt(self, wall: datetime) -> int:
        """Seconds by which `wall` may be out, since the clocks went back and showed it twice."""
        zone = self.candidates[-1]
        first, second = zone.utcoffset(wall), zone.utcoffset(wall.replace(fold=1))
        if first is None or second is None or first <= second:
            return 0
        return int((first - second).total_seconds())

    def show(self, instant: datetime) -> datetime:
        """The same instant on the site's clock, or unchanged if that is uncertain."""
        offsets = {instant.astimezone(zone).utcoffset() for zone in self.candidates}
        offset = offsets.pop() if len(offsets) == 1 else None
        return instant if offset is None else instant.astimezone(_fixed(offset))

    def clock_range(self, now: datetime) -> tuple[datetime, datetime]:
        """The earliest and the latest time that the site's clock may show."""
        if not self.candidates:
            utc = now.astimezone(UTC).replace(tzinfo=None)
            return utc + FURTHEST_WEST, utc + FURTHEST_EAST
        clocks = [now.astimezone(zone).replace(tzinfo=None) for zone in self.candidates]
        return min(clocks), max(clocks)

    def todays(self, now: datetime) -> list[date]:
        """The dates that may be "today" on the site, the likeliest first."""
        earliest, latest = (clock.date() for clock in self.clock_range(now))
        days = [earliest + timedelta(n) for n in range((latest - earliest).days + 1)]
        likeliest = now.astimezone(self.candidates[0] if self.candidates else now.tzinfo).date()
        return sorted(days, key=lambda day: abs(day - likeliest))


@lru_cache(maxsize=256)
def zone_named(name: str | None) -> Zone:
    """Raises ValueError for a name that is no zone."""
    return Zone(tuple(map(_candidate, name.split(ALTERNATIVES))) if name else ())


def _candidate(name: str) -> tzinfo:
    name = name.strip()
    if name not in ABBREVIATIONS and (offset := fixed_offset(name)):
        return offset
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(
            f"Unknown time zone {name!r}: use an IANA name such as Europe/Berlin, "
            "or an offset such as +08:00"
        ) from None


_fixed = lru_cache(maxsize=256)(timezone)
