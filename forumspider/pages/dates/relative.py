"""The grammar of a time counted back: "3 hours ago", "vor einer Stunde", "3天前", "2y"."""

from forumspider.pages.dates.layout import STRONG, Found, Layout
from forumspider.pages.dates.scanner import Token

Amount = tuple[slice | int, int]


def ago_at(tokens: list[Token], at: int) -> Found | None:
    """A rank of 0 means that it is a time only where nothing else stands beside it."""
    first = at
    at += bool(tokens[at].word.about)
    word = tokens[at].word
    # Romanian "acum" is "now" by itself, and "ago" before a number.
    past = bool(word.past and (not word.unit or (word.count == 0 and _amount(tokens, at + 1))))
    at += past
    if past and tokens[at].word.about:
        at += 1 + (tokens[at + 1].text == "'")
    amounts: list[Amount] = []
    end = at
    while found := _amount(tokens, at):
        amount, end = found
        # "Now" is an amount too, but "for 3 weeks now" is no time.
        if amounts and (amount[1] >= amounts[-1][1] or amount[0] == 0):
            return None
        amounts.append(amount)
        if any(token.word.past for token in tokens[at:end]):
            past = True
            break
        at = end + (tokens[end].text == "," or bool(tokens[end].word.filler))
    if not amounts:
        return None
    # "Over a year ago" is "1 年多前".
    end += bool(tokens[end].word.about and tokens[end + 1].word.past)
    if tokens[end].word.past and not tokens[end].word.unit:
        past, end = True, end + 1
    layout = Layout(ago=tuple(amounts))
    if not past:
        return (layout, end) if _is_compact(tokens[first:end]) else None
    has_number = any(
        token.digits or (token.word.count and not token.word.unit) for token in tokens[first:end]
    )
    layout.rank = STRONG if has_number else 0
    return layout, end


def is_fraction(tokens: list[Token], at: int) -> bool:
    whole, point, rest = tokens[at : at + 3]
    is_glued = point.text == "." and point.glued and rest.glued
    return is_glued and 1 <= whole.digits <= 3 and 1 <= rest.digits <= 2


def _amount(tokens: list[Token], at: int) -> tuple[Amount, int] | None:
    token, following = tokens[at : at + 2]
    if token.word.unit and token.word.unit_first and 1 <= following.digits <= 4:
        return (following.span, token.word.unit), at + 2
    if is_fraction(tokens, at) and (unit := tokens[at + 3].word.unit):
        return (slice(token.start, tokens[at + 2].end), unit), at + 4
    count = token.span if 1 <= token.digits <= 4 else token.word.count
    if count is not None and following.word.unit and not (token.word.unit and token.word.past):
        return (count, following.word.unit), at + 2
    if token.word.unit and (count is not None or len(token.text) > 2):
        return (1 if count is None else count, token.word.unit), at + 1
    return None


def _is_compact(tokens: list[Token]) -> bool:
    """Like "5h", "2 yr" or "1d 3h", but not "2 years", which is as often an age."""
    numbers, units = tokens[::2], tokens[1::2]
    return all(1 <= number.digits <= 2 for number in numbers) and all(
        unit.is_word and len(unit.text) <= 3 and unit.text < "\u0e00" for unit in units
    )
