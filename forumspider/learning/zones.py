"""Learns the zone that a site displays its times in, from evidence only.

An offset seen on one day does not say whether the site follows daylight saving. So the result
names every zone that fits, and a time later gets an offset only where they agree.
"""

import re
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from forumspider.learning.zone_evidence import Statement, attribute_offset, clock_offsets, statement
from forumspider.pages.dates import DateFormat, DateReader
from forumspider.pages.dates.languages import language_of
from forumspider.pages.dates.zone import ALTERNATIVES, zone_named
from forumspider.pages.document import Document

_CHANGING_ZONES = {
    -9: ["America/Anchorage"],
    -8: ["America/Los_Angeles"],
    -7: ["America/Denver"],
    -6: ["America/Chicago", "America/Mexico_City"],
    -5: ["America/New_York"],
    -4: ["America/Halifax", "America/Santiago"],
    -3.5: ["America/St_Johns"],
    -3: ["America/Sao_Paulo"],
    -1: ["Atlantic/Azores"],
    0: ["Europe/London"],
    1: ["Europe/Berlin"],
    2: ["Europe/Helsinki", "Asia/Jerusalem", "Africa/Cairo"],
    3: ["Europe/Moscow", "Europe/Istanbul"],
    3.5: ["Asia/Tehran"],
    9.5: ["Australia/Adelaide"],
    10: ["Australia/Sydney"],
    12: ["Pacific/Auckland"],
}
"""By standard offset: one zone for each set of rules by which clocks change, or lately did."""
_HOUR = timedelta(hours=1)
_IANA_NAME = re.compile(r"UTC|[A-Z]\w+(?:/[-+\w]+)+")
_MOST_DOCUMENTS, _MOST_NODES = 6, 24

Sighting = tuple[datetime, timedelta]
"""The offset that the site used for an instant."""


def learn_zone(
    documents: list[Document], time_nodes: list[LexborNode], format: DateFormat
) -> str | None:
    """A value for `DateFormat.zone`. None if there is no evidence, or if it conflicts."""
    reader = DateReader(replace(format, zone=None, language=language_of(format.language)))
    documents = documents[:_MOST_DOCUMENTS]
    sample = time_nodes[:: max(1, len(time_nodes) // _MOST_NODES)]
    sightings = [found for node in sample if (found := attribute_offset(node, reader))]
    statements = [statement(document) for document in documents]
    stated = _agreed(statements)
    if stated and stated.name and _is_zone(stated.name):
        return _joined([stated.name], sightings)
    now = next((document.fetched_at for document in documents if document.fetched_at), None)
    by_clock = _clock_offset(documents, statements, stated, reader)
    if by_clock is not None and now:
        sightings.append((now, by_clock))
    if sightings:
        return _joined(_zones_using(sightings[0][1]), sightings)
    return ALTERNATIVES.join(_zones_stating(stated.offset, now)) if stated else None


def _agreed(statements: list[Statement | None]) -> Statement | None:
    """An unfamiliar line counts only if it closes every one of several pages."""
    found = [each for each in statements if each]
    trusted = [each for each in found if each.certain]
    if not trusted and len(found) == len(statements) >= 3:
        trusted = found
    return trusted[0] if len({each.offset for each in trusted}) == 1 else None


def _clock_offset(
    documents: list[Document],
    statements: list[Statement | None],
    stated: Statement | None,
    reader: DateReader,
) -> timedelta | None:
    """The one offset that fits every page's clock. A cached page's clock spoils this."""
    fits = [
        offsets
        for document, own in zip(documents, statements, strict=True)
        if (offsets := clock_offsets(document, own if stated else None, reader)) is not None
    ]
    common = set.intersection(*fits) if fits else set()
    if stated:  # Some engines leave the hour of daylight saving out of the statement.
        common &= {stated.offset, stated.offset + _HOUR * _may_change(stated.offset)}
    return common.pop() if len(common) == 1 else None


def _may_change(offset: timedelta) -> bool:
    return offset / _HOUR in _CHANGING_ZONES


def _zones_using(offset: timedelta) -> list[str]:
    """The fixed offset, and the zones that have it in winter or in summer."""
    fixed = datetime(2000, 1, 1, tzinfo=timezone(offset)).isoformat()[-len("+00:00") :]
    hours = offset / _HOUR
    return [fixed, *_CHANGING_ZONES.get(hours, []), *_CHANGING_ZONES.get(hours - 1, [])]


def _zones_stating(offset: timedelta, now: datetime | None) -> list[str]:
    """Those that have this offset as their standard one, or have it now."""
    fixed, *changing = _zones_using(offset)
    standard = _CHANGING_ZONES.get(offset / _HOUR, [])
    return [fixed] + [
        name
        for name in changing
        if name in standard or now is None or now.astimezone(ZoneInfo(name)).utcoffset() == offset
    ]


def _joined(names: list[str], sightings: list[Sighting]) -> str | None:
    fitting = [
        name
        for name in names
        if all(
            zone_named(name).show(at.astimezone(UTC)).utcoffset() == seen for at, seen in sightings
        )
    ]
    return ALTERNATIVES.join(fitting) or None


def _is_zone(name: str) -> bool:
    try:
        return bool(_IANA_NAME.fullmatch(name) and zone_named(name))
    except ValueError:
        return False
