"""The grammar of a time of day: "4:05 pm", "19h46", "下午3点05分", "16:05:01+01:00"."""

from forumspider.pages.dates.layout import Clock
from forumspider.pages.dates.lexicon import HOUR, MINUTE
from forumspider.pages.dates.scanner import Token
from forumspider.pages.dates.zone import ABBREVIATIONS

_ZONE_NAMES = frozenset(name.lower() for name in ABBREVIATIONS)
_SIGNS = ("+", "-")


def clock_at(tokens: list[Token], at: int) -> tuple[Clock, int] | None:
    """The clock that starts at a token, and the index of the token after it."""
    meridiem = tokens[at].word.meridiem
    if tokens[at].word.twelve:
        return Clock(None, meridiem=meridiem), at + 1
    if meridiem is not None:
        at += 1 + (tokens[at + 1].text == ".")
    if not 1 <= tokens[at].digits <= 2:
        return None
    clock, at = _digits(tokens, at)
    if (after := tokens[at].word.meridiem) is not None and not _joins_date(tokens, at):
        meridiem, at = after, at + 1
        at += tokens[at].text == "." and tokens[at - 1].end - tokens[at - 1].start > 2
    elif clock.minute is None and (meridiem is None or tokens[at - 1].digits):
        return None
    clock.meridiem = meridiem
    if end := _offset_end(tokens, at, clock):
        clock.offset, at = slice(tokens[at].start, tokens[end - 1].end), end
    return clock, at


def _joins_date(tokens: list[Token], at: int) -> bool:
    """German "12:30 am 5. März" is not half past midnight."""
    return bool(tokens[at].word.filler and tokens[at + 1].digits and tokens[at + 2].text == ".")


def _digits(tokens: list[Token], at: int) -> tuple[Clock, int]:
    hour, mark, minute, second_mark, second = tokens[at : at + 5]
    clock = Clock(hour.span)
    if mark.text in (":", ".") and minute.digits == 2 and mark.glued and minute.glued:
        clock.minute, at = minute.span, at + 3
        if second_mark.text == mark.text and second.digits == 2 and second.glued:
            clock.second, at = second.span, at + 2
            if tokens[at].text == "." and tokens[at + 1].digits and tokens[at + 1].glued:
                at += 2
        return clock, at
    if mark.word.unit != HOUR or mark.word.past:
        return clock, at + 1
    if not 1 <= minute.digits <= 2:
        return clock, at + 2
    clock.minute, at = minute.span, at + 3
    if second_mark.word.unit == MINUTE:
        at += 1
        if 1 <= second.digits <= 2 and tokens[at + 1].word.unit == 1:
            clock.second, at = second.span, at + 2
    return clock, at


def _offset_end(tokens: list[Token], at: int, clock: Clock) -> int | None:
    named = tokens[at].text in _ZONE_NAMES
    sign, hours, colon, minutes = tokens[at + named : at + named + 4]
    if sign.text in _SIGNS and hours.digits in (1, 2, 4) and hours.glued:
        has_minutes = colon.text == ":" and minutes.digits == 2
        # "10:00-12:00" is a span, and "10:00 +12" a score.
        exact = hours.digits == 4 or has_minutes or sign.glued
        if tokens[at].text in ("utc", "gmt") or (
            not named and exact and (clock.second or sign.text == "+")
        ):
            return at + named + (4 if has_minutes else 2)
    return at + 1 if named and (sign.text != "+" or tokens[at].text == "z") else None
