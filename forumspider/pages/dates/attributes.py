"""Times that a page gives for machines: ISO 8601, RFC 2822 and epoch numbers."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from forumspider.pages.dates.calendars import FIRST_YEAR, LAST_YEAR
from forumspider.pages.dates.finder import finder_for
from forumspider.pages.dates.lexicon import DAY, MINUTE
from forumspider.pages.moment import Moment

MACHINE = (
    *("datetime", "data-time", "data-timestamp", "data-datetime", "data-date", "data-utc"),
    *("data-epoch", "data-unix", "data-livestamp", "data-timeago", "data-ts", "data-created-at"),
    *("unixtime", "timestamp", "ts", "utctime", "time", "date", "data-iso"),
)
"""Named for a time, so a bare number in one is an epoch."""
LABELS = ("content", "title", "data-original-title", "data-title", "data-tooltip", "aria-label")
"""May hold anything."""
NAMES = {name: place for place, name in enumerate(MACHINE + LABELS)}
"""The more reliable first."""

_EPOCH = re.compile(r"([6-9]\d{8}|[12]\d{9})(?:\d{3}|\d{6}|\.\d+)?", re.A)
_OTHER = re.compile(r"edit|updat|modif|join|regist|seen|visit|id$")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(:\d\d)?[-+:.\dZ]*)?", re.A)


def exact_value(name: str, value: str) -> Moment | None:
    """An epoch or ISO 8601 value. It has an offset only if it states one."""
    if match := _ISO.fullmatch(value):
        try:
            at = datetime.fromisoformat(value)
        except ValueError:
            return None
        # Year 1 and the start of the epoch are what software writes for "never".
        if not FIRST_YEAR < at.year <= LAST_YEAR:
            return None
        if name == "data-utc" and at.tzinfo is None:
            at = at.replace(tzinfo=UTC)
        precision = 1 if match[1] else MINUTE if len(value) > len("2026-03-04") else DAY
        return Moment(at.replace(microsecond=0) if at.microsecond else at, precision)
    if name in MACHINE and (match := _EPOCH.fullmatch(value)):
        return Moment(datetime.fromtimestamp(int(match[1]), UTC), 1)
    return None


def unnamed(attributes: Mapping[str, str | None]) -> Iterator[str]:
    """Values that could be a post's time, under names that are not known for one."""
    for name, value in attributes.items():
        is_own = name not in NAMES and ("-" in name or "tip" in name) and not _OTHER.search(name)
        if is_own and value and 9 <= len(value) <= 60:
            yield value.strip()


def fills(value: str, length: int, has_clock: bool) -> bool:
    """A label is a time only if it says little else: a link's title may be a post's subject."""
    return len(value) - length <= (24 if has_clock else 3)


def machine_date(attributes: Mapping[str, str | None]) -> bool:
    """Whether an element with these attributes carries a date in one of them."""
    for name in attributes.keys() & NAMES.keys():
        value = (attributes[name] or "").strip()
        if not 6 <= len(value) <= 80:
            continue
        if exact_value(name, value):
            return True
        for found in finder_for(None).layouts(value)[:1]:
            absolute = found.year or len(found.numbers) == 3 or (found.month and found.clock)
            if absolute and fills(value, found.end - found.start, found.clock is not None):
                return True
    return False
