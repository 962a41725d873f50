"""A visit's arguments: what they may be, and which of them a site remembers."""

import difflib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import UTC, date, datetime, time
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from forumspider.failures import BadArgument

_SWITCHES = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("", "0", "false", "no", "off"), False
)
_REMEMBERED = {"remembered": True}
_MOST_SUBJECTS, _LONGEST_TOPIC = 20, 1000


@dataclass(frozen=True)
class Options:
    site: str
    """Any page of the forum. Without a scheme, https is tried and then http."""
    timezone: str | None = field(default=None, metadata=_REMEMBERED)
    """The IANA zone of the times that the forum displays."""
    profile: str | None = field(default=None, metadata=_REMEMBERED)
    """The word "learn", or the text of a profile file."""
    boards: tuple[str, ...] = field(default=(), metadata=_REMEMBERED)
    """The names or addresses of the boards to crawl, with their sub-boards."""
    topic: tuple[str, ...] = field(default=(), metadata=_REMEMBERED)
    """Subjects, of which a thread must be about one."""
    since: datetime | None = field(default=None, metadata=_REMEMBERED)
    """Keep no post written earlier. Without an offset, it is on the forum's clock."""
    until: datetime | None = field(default=None, metadata=_REMEMBERED)
    """Keep no post written later. A date stands for the end of its day."""
    rate: float | None = field(default=None, metadata=_REMEMBERED)
    """Requests a second."""
    cookies: str | None = field(default=None, metadata=_REMEMBERED)
    """The path of a cookies.txt file."""
    login: str | None = field(default=None, metadata=_REMEMBERED)
    """The path of a file with a login route."""
    archive: str | None = field(default=None, metadata=_REMEMBERED)
    """The path of a folder for WARC files and attachments."""
    full: bool = False
    """Read everything again, to find edits and deletions."""


NAMES = tuple(option.name for option in fields(Options))
REMEMBERED = tuple(option.name for option in fields(Options) if option.metadata)


def parse_arguments(arguments: Mapping[str, str]) -> Options:
    """Raises CrawlError(BAD_ARGUMENT), with one sentence, for the first thing that is wrong."""
    for name in arguments:
        if name not in NAMES:
            hint = suggestion(name, NAMES) or f"; the arguments are {', '.join(NAMES)}."
            raise BadArgument(f"There is no argument {name!r}{hint}")
    given = {name: str(arguments.get(name, "")).strip() for name in NAMES}
    options = Options(
        site=_address(given["site"]),
        timezone=_zone(given["timezone"]),
        profile=given["profile"] or None,
        boards=tuple(filter(None, map(str.strip, given["boards"].split(",")))),
        topic=_subjects(given["topic"]),
        since=_moment("since", given["since"], time.min),
        until=_moment("until", given["until"], time.max),
        rate=_rate(given["rate"]),
        cookies=given["cookies"] or None,
        login=given["login"] or None,
        archive=given["archive"] or None,
        full=switch("full", given["full"]),
    )
    if options.since and options.until and _ordinal(options.since) > _ordinal(options.until):
        raise BadArgument(
            f"since={given['since']} is later than until={given['until']}; swap them, or clear"
            " a remembered one by giving it empty."
        )
    return options


def remember(stored: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """What the site remembers from now on. An empty value clears the stored one."""
    merged = {**stored, **{name: str(given[name]).strip() for name in REMEMBERED if name in given}}
    return {name: value for name, value in merged.items() if value}


def suggestion(word: str, known: tuple[str, ...]) -> str:
    """The end of a sentence that offers the nearest of the known words, or nothing."""
    spelt = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word.casefold(), spelt, n=1)
    return f"; did you mean {spelt[near[0]]!r}?" if near else ""


def _address(value: str) -> str:
    if not value:
        raise BadArgument(
            "No forum was named; give its address, as in -a site=https://forum.example.org."
        )
    try:
        parts = urlsplit(value if "://" in value else f"https://{value}")
        host, _ = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or any(map(str.isspace, host)) or parts.scheme not in ("http", "https"):
        raise BadArgument(
            f"site={value!r} is no web address; give one such as https://forum.example.org."
        )
    return value


def _subjects(value: str) -> tuple[str, ...]:
    parts = (" ".join(part.split()) for part in re.split("[,;，、；،]", value))
    subjects = tuple(dict.fromkeys(part for part in parts if any(map(str.isalnum, part))))
    if len(value) > _LONGEST_TOPIC or len(subjects) > _MOST_SUBJECTS:
        raise BadArgument(
            f"The topic is too long; give at most {_MOST_SUBJECTS} subjects, in"
            f" {_LONGEST_TOPIC} characters."
        )
    if value and not subjects:
        raise BadArgument(
            f'topic={value!r} has no words; give a few, as in -a topic="bicycle repair".'
        )
    return subjects


def _zone(value: str) -> str | None:
    if not value:
        return None
    try:
        return ZoneInfo(value).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        zones = tuple(available_timezones())
    for zone in zones:
        if zone.casefold() == value.replace(" ", "_").casefold():
            return zone
    hint = suggestion(value, zones) or "; give an IANA name such as Europe/Berlin."
    raise BadArgument(f"There is no time zone {value!r}{hint}")


def _moment(name: str, value: str, time_of_day: time) -> datetime | None:
    if not value:
        return None
    try:
        return datetime.combine(date.fromisoformat(value), time_of_day)
    except ValueError:
        pass
    try:
        return datetime.fromisoformat(value)
    except ValueError:
        raise BadArgument(
            f"{name}={value!r} is no date; write it as 2024-03-31 or 2024-03-31T18:00."
        ) from None


def _ordinal(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _rate(value: str) -> float | None:
    if not value:
        return None
    try:
        rate = float(value)
    except ValueError:
        rate = math.nan
    if not 0 < rate < math.inf:
        raise BadArgument(f"rate={value!r} is no pace; give requests a second, such as 0.5 or 2.")
    return rate


def switch(name: str, value: str) -> bool:
    if value.lower() not in _SWITCHES:
        raise BadArgument(f"{name}={value!r} is neither on nor off; give {name}=1 or {name}=0.")
    return _SWITCHES[value.lower()]
