"""Turns the year, month and day that a site shows into a Gregorian date."""

from datetime import date, timedelta

FIRST_YEAR, LAST_YEAR = 1970, 2069
SOLAR_HIJRI_ERA = 621
_BUDDHIST_ERA = 543
_SOLAR_HIJRI_YEARS = range(1370, 1449)
_NOWRUZ_1370 = date(1991, 3, 21)


def gregorian(year: int, month: int, day: int) -> date | None:
    """The year tells the calendar: Thai forums are in the 2500s, and Persian ones near 1400."""
    if year < 100:
        year += 1900 if year >= FIRST_YEAR % 100 else 2000
    elif year > LAST_YEAR:
        year -= _BUDDHIST_ERA
    elif year in _SOLAR_HIJRI_YEARS:
        return _from_solar_hijri(year, month, day)
    try:
        return date(year, month, day) if FIRST_YEAR <= year <= LAST_YEAR else None
    except ValueError:
        return None


def _from_solar_hijri(year: int, month: int, day: int) -> date | None:
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        return None
    earlier = range(_SOLAR_HIJRI_YEARS.start, year)
    leap_days = sum((25 * each + 11) % 33 < 8 for each in earlier)
    in_year = 30 * (month - 1) + min(month - 1, 6) + day - 1
    return _NOWRUZ_1370 + timedelta(365 * len(earlier) + leap_days + in_year)
