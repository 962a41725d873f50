"""What a page gives away about its zone: a statement, its own clock, and machine attributes."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from selectolax.lexbor import LexborNode

from forumspider.pages.dates import DateReader
from forumspider.pages.dates.clocks import clock_at
from forumspider.pages.dates.lexicon import MINUTE, lexicon_for
from forumspider.pages.dates.reader import shown_text
from forumspider.pages.dates.resolver import read_clock
from forumspider.pages.dates.scanner import LOOKAHEAD, scan
from forumspider.pages.dates.zone import ABBREVIATIONS, FURTHEST_EAST, FURTHEST_WEST, fixed_offset
from forumspider.pages.document import Document

_OFFSETS_IN_USE = [
    timedelta(hours=hours) for hours in (*range(-11, 15), -3.5, 3.5, 4.5, 5.5, 5.75, 6.5, 9.5, 10.5)
]
_TOLERANCE = timedelta(seconds=120)
_FOOTER_LENGTH = 3000
_LONGEST_LINE = 200
_NO_TEXT = ("script", "style", "template", "textarea", "select")
_INLINE = ("span", "strong", "b", "em", "i", "a", "abbr", "time", "font", "small")

_ZONE = re.compile(
    r"(?<![A-Za-z])(?:(?:UTC|GMT)(?:\s*[-+−–]\s*\d{1,2}(?::?\d\d|[.,]7?5)?)?"
    rf"|{'|'.join(name for name in ABBREVIATIONS if len(name) > 2)})(?![A-Za-z\d])"
)
_SUMMER = re.compile(r"\[\s*\w[\w ]*\]")  # As in "UTC + 1 hour [ DST ]"
_AFTER_A_CLOCK = re.compile(r"\d[:h.]\d\d\W*(?:[ap]\.?m\.?)?\W*$", re.I)
_ALL_TIMES = re.compile(
    r"all times|time ?zone|alle zeit|zeitzone|fuseau horaire|heures (?:sont )?au format|"
    r"todos los horarios|todas las horas|zona horaria|todos os hor|tutti gli orari|alle tijden|"
    r"strefa czasowa|часовой пояс|часовий пояс|"
    r"tüm zamanlar|všechny časy|alla tid|所有时间|时区|時區",
    re.I,
)
_TIME_NOW = re.compile(
    r"time now is|time is now|it is currently|current (?:date/)?time|page was generated|"
    r"aktuelle zeit|es ist jetzt|il est actuellement|nous sommes le|fecha actual|hora actual|"
    r"la hora es|oggi è|adesso sono|het is momenteel|het is nu|dzisiaj jest|teraz jest|"
    r"текущее время|现在时间|現在時間|現在時刻|当前时间",
    re.I,
)
_FOOTER_NAME = re.compile(r"foot|^f[lr]?t$|time.?zone", re.I)
_POST_NAME = re.compile(r"post|message|comment|signature", re.I)


class Statement(Struct, frozen=True):
    """Such as "All times are UTC+8"."""

    offset: timedelta
    name: str | None
    """What a title attribute calls the zone."""
    line: str
    certain: bool
    """Its words or its place show that it speaks for the site, and is not part of a post."""


def statement(document: Document) -> Statement | None:
    """The last mention of a zone, if it stands near the end of the page."""
    for node in _texts_from_the_end(document):
        if not _ZONE.search(node.text_content or "") or node.parent is None:
            continue
        block = _block(node.parent)
        line = shown_text(block)
        match = _ZONE.search(line)
        zone = match and fixed_offset(match[0])
        if not match or not zone or len(line) > _LONGEST_LINE:
            continue
        worded = bool(_ALL_TIMES.search(line))
        names = _names_above(block)
        if any(map(_POST_NAME.search, names[:3])):
            continue
        if not worded and _AFTER_A_CLOCK.search(line, 0, match.start()):
            continue  # The zone of one time, not of all.
        summer = timedelta(hours=bool(_SUMMER.search(line, match.end())))
        certain = worded or any(map(_FOOTER_NAME.search, names))
        title = node.parent.attributes.get("title")
        return Statement(zone.utcoffset(None) + summer, title, line, certain)
    return None


def clock_offsets(
    document: Document, stated: Statement | None, reader: DateReader
) -> set[timedelta] | None:
    """The offsets that fit the page's own clock: none if it is stale, None if it has no clock."""
    if document.fetched_at is None:
        return None
    now = document.fetched_at.astimezone(UTC).replace(tzinfo=None)
    for line in _clock_lines(document, stated):
        moment = reader.read(line, document.fetched_at)
        if moment and moment.precision <= MINUTE and not moment.relative:
            walls = [moment.at.replace(tzinfo=None)]
        else:
            walls = _bare_clock(line, now, reader.format.language)
        if walls:
            return {offset for wall in walls if (offset := _offset(wall, now)) is not None}
    return None


def attribute_offset(node: LexborNode, reader: DateReader) -> tuple[datetime, timedelta] | None:
    """An instant given for machines, and how far the time displayed beside it is ahead of UTC."""
    text = shown_text(node)
    exact = reader.read_attributes(node, None, text)
    if exact is None or exact.at.tzinfo is None or exact.precision > MINUTE:
        return None
    shown = reader.read(text, exact.at)
    if shown is None or shown.relative or shown.precision > MINUTE or shown.at.tzinfo:
        return None
    offset = _offset(shown.at, exact.at.astimezone(UTC).replace(tzinfo=None))
    return None if offset is None else (exact.at, offset)


def _offset(wall: datetime, utc: datetime) -> timedelta | None:
    return next((each for each in _OFFSETS_IN_USE if abs(wall - utc - each) <= _TOLERANCE), None)


def _bare_clock(line: str, now: datetime, language: str | None) -> list[datetime]:
    """The moments around `now` that the clock of "The time now is 14:01" may stand for."""
    tokens = scan(line, lexicon_for(language))
    for at in range(len(tokens) - LOOKAHEAD):
        if tokens[at - 1].text not in ("+", "-") and (found := clock_at(tokens, at)):
            clock, _ = read_clock(line, found[0])
            days = {(now + edge).date() for edge in (FURTHEST_WEST, timedelta(), FURTHEST_EAST)}
            return [datetime.combine(day, clock) for day in days] if clock else []
    return []


def _clock_lines(document: Document, stated: Statement | None) -> Iterator[str]:
    if stated:
        yield stated.line
    body = document.tree.body
    for node in body.traverse(include_text=True) if body else ():
        text = node.text_content if node.is_text_node else None
        if not text or len(text) > _LONGEST_LINE or node.parent is None:
            continue
        if _TIME_NOW.search(text) and node.parent.tag not in _NO_TEXT:
            block = _block(node.parent)
            line = shown_text(block)
            cue = _TIME_NOW.search(line)
            if cue and not any(map(_POST_NAME.search, _names_above(block)[:3])):
                yield line[cue.end() :][:50]


def _texts_from_the_end(document: Document) -> Iterator[LexborNode]:
    left = _FOOTER_LENGTH
    node = document.tree.body
    while node is not None and left > 0:
        while (last := node.last_child) is not None and node.tag not in _NO_TEXT:
            node = last
        if node.is_text_node and (text := (node.text_content or "").strip()):
            left -= len(text)
            yield node
        while node is not None and node.prev is None:
            node = node.parent
        node = node.prev if node is not None else None


def _block(element: LexborNode) -> LexborNode:
    """The element that holds the whole line."""
    while element.tag in _INLINE and (parent := element.parent) is not None:
        if len(parent.text(strip=True)) > _LONGEST_LINE:
            break
        element = parent
    return element


def _names_above(element: LexborNode) -> list[str]:
    """The id, class or tag of the element and of each of its ancestors, from the inside out."""
    names: list[str] = []
    node: LexborNode | None = element
    while node is not None and node.tag not in ("body", "html"):
        names.append(
            " ".join(filter(None, [node.id, node.attributes.get("class")])) or node.tag or ""
        )
        node = node.parent
    return names
