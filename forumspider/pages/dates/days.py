"""The grammar of a calendar date: "3/4/26", "5. März 2024", "Mar '21", "2026年3月4日"."""

from forumspider.pages.dates.clocks import clock_at
from forumspider.pages.dates.layout import FAIR, STRONG, WEAK, Found, Layout
from forumspider.pages.dates.lexicon import DAY, YEAR
from forumspider.pages.dates.scanner import Token

_SEPARATORS = ("-", "/", ".")
_BETWEEN = frozenset([*_SEPARATORS, ",", "،", "º", "°", "׳"])


def date_at(tokens: list[Token], at: int) -> Found | None:
    if not tokens[at].digits:
        return _month_first(tokens, at)
    return (
        _all_numbers(tokens, at)
        or _year_first(tokens, at)
        or _month_first(tokens, at)
        or _day_first(tokens, at)
    )


def _all_numbers(tokens: list[Token], at: int) -> Found | None:
    first, mark, second, second_mark, third = tokens[at : at + 5]
    if mark.text not in _SEPARATORS or not 1 <= second.digits <= 2 or first.digits not in (1, 2, 4):
        return None
    dotted = mark.text == "."
    if not mark.glued or not (second.glued or dotted):
        return None
    whole = second_mark.text == mark.text and third.digits and not _is_hour(tokens, at + 4)
    if not whole:
        if first.digits == 4:
            return None
        yearless = Layout(numbers=(first.span, second.span), separator=mark.text)
        return yearless, at + 3 + (dotted and second_mark.text == ".")
    after, beyond = tokens[at + 5 : at + 7]
    if after.text == mark.text and beyond.digits and beyond.glued and not _is_hour(tokens, at + 6):
        return None  # An address, a version or a serial number.
    if first.digits == 4:
        layout = Layout(first.span, second.span, third.span, rank=STRONG)
        return (layout, at + 5) if third.digits <= 2 else None
    if third.digits not in (2, 4):
        return None
    like_a_version = dotted and (first.digits, second.digits) != (2, 2)
    rank = STRONG if third.digits == 4 else 0 if like_a_version else FAIR
    numbers = (first.span, second.span, third.span)
    return Layout(numbers=numbers, separator=mark.text, rank=rank), at + 5


def _year_first(tokens: list[Token], at: int) -> Found | None:
    year, marker = tokens[at : at + 2]
    if year.digits != 4 and not (year.digits == 2 and marker.text == "年"):
        return None
    month_at = _skip(tokens, at + 1 + (marker.word.unit == YEAR))
    if not (found := _month(tokens, month_at)):
        return None
    layout, end = found
    layout.year = year.span
    day_at = _skip(tokens, end)
    if not _is_day(tokens, day_at):
        layout.rank = WEAK
        return found if marker.word.unit == YEAR else None
    layout.day, layout.rank = tokens[day_at].span, STRONG
    return layout, _after_day(tokens, day_at)


def _month_first(tokens: list[Token], at: int) -> Found | None:
    if not (found := _month(tokens, at)):
        return None
    layout, end = found
    day_at = _skip(tokens, end)
    if _is_day(tokens, day_at):
        layout.day = tokens[day_at].span
        found = _with_year(tokens, layout, _after_day(tokens, day_at))
        like_a_name = tokens[day_at].glued and tokens[day_at - 1].word.month and not layout.year
        return None if like_a_name and tokens[at].text.isascii() else found
    layout, end = _with_year(tokens, layout, end)
    layout.rank = WEAK
    return (layout, end) if layout.year else None


def _day_first(tokens: list[Token], at: int) -> Found | None:
    if tokens[at].digits > 2 or not (found := _month(tokens, _skip(tokens, at + 1))):
        return None
    layout, end = found
    layout.day = tokens[at].span
    return _with_year(tokens, layout, end)


def _month(tokens: list[Token], at: int) -> Found | None:
    token, following = tokens[at : at + 2]
    if token.word.month:
        return Layout(month=token.word.month, solar_hijri=bool(token.word.solar_hijri)), at + 1
    if token.word.month_number == 1 and 1 <= following.digits <= 2:
        return Layout(month=following.span), at + 2
    marker_at = at + 1 + (following.text == "-")
    if 1 <= token.digits <= 2 and tokens[marker_at].word.month_number == -1:
        return Layout(month=token.span), marker_at + 1
    return None


def _with_year(tokens: list[Token], layout: Layout, end: int) -> Found:
    at = _skip(tokens, end)
    elided = tokens[at].text in ("'", "‘")
    year, after = tokens[at + elided : at + elided + 2]
    if year.digits == 4:
        layout.rank = STRONG
    elif year.digits == 2 and (elided or not (clock_at(tokens, at) or _counts(after))):
        layout.rank = FAIR
    else:
        layout.rank = WEAK
        return layout, end
    layout.year = year.span
    return layout, at + elided + 1


def _is_day(tokens: list[Token], at: int) -> bool:
    return 1 <= tokens[at].digits <= 2 and not _is_hour(tokens, at)


def _is_hour(tokens: list[Token], at: int) -> bool:
    hour, colon, minute = tokens[at : at + 3]
    return hour.digits <= 2 and colon.text == ":" and minute.digits == 2 and minute.glued


def _after_day(tokens: list[Token], at: int) -> int:
    suffix = tokens[at + 1]
    ordinal = suffix.glued and suffix.text in ("st", "nd", "rd", "th")
    return at + 1 + (ordinal or (suffix.word.unit == DAY and len(suffix.text) <= 3))


def _counts(token: Token) -> bool:
    """Whether a number before this token counts something, as in "21 replies"."""
    return token.is_word and not token.word.filler


def _skip(tokens: list[Token], at: int) -> int:
    """Past the marks and small words between two parts of a date."""
    for index in range(at, at + 3):
        token = tokens[index]
        is_month = token.word.month or token.word.month_number
        opens_month = token.text == "'" and tokens[index + 1].word.month
        if is_month or not (token.text in _BETWEEN or token.word.filler or opens_month):
            return index
    return at + 3
