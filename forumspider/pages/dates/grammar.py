"""Finds the dates in a text, and ranks them."""

from forumspider.pages.dates.clocks import clock_at
from forumspider.pages.dates.days import date_at
from forumspider.pages.dates.layout import FAIR, STRONG, WEAK, Found, Layout
from forumspider.pages.dates.lexicon import DAY, YEAR, Lexicon, is_cue
from forumspider.pages.dates.relative import ago_at, is_fraction
from forumspider.pages.dates.scanner import LOOKAHEAD, UNKNOWN, Token, scan

_JOINERS = frozenset(",،.-—@|·•/:()")
_BOUNDS = frozenset(["", *"·•|»«()[]—-:,"])
_BULLETS = ("", "·", "•")
_CLOCK_BONUS = 3


def layouts_in(text: str, lexicon: Lexicon) -> list[Layout]:
    """Every way to see a date in the text, the best first. Values are not checked here."""
    tokens = scan(text, lexicon)
    ranked: list[tuple[bool, int, int, Layout]] = []
    reached = settled = 0
    for at in range(len(tokens) - LOOKAHEAD):
        if at < settled or not _may_start(tokens, at):
            continue
        # "1.5 hours ago" begins as a day and its month do.
        found = ago_at(tokens, at) if is_fraction(tokens, at) else None
        found = found or _day_then_clock(tokens, at) or _clock_then_day(tokens, at)
        found = found or ago_at(tokens, at)
        if not found or found[1] <= reached or not _stands(text, tokens, at, found):
            continue
        layout, reached = found
        # A lesser date may have begun at a name, as in "May 12 Mar 2026", so look inside it too.
        if layout.rank == STRONG + _CLOCK_BONUS:
            settled = reached
        layout.start, layout.end = tokens[at].start, tokens[reached - 1].end
        aside = any(tokens[at - back].word.aside for back in (1, 2, 3))
        ranked.append((aside, -layout.rank, at, layout))
    return [entry[-1] for entry in sorted(ranked)]


def _may_start(tokens: list[Token], at: int) -> bool:
    token, before = tokens[at], tokens[at - 1]
    if not token.digits:
        word = token.word
        # Alone, 日 is Sunday. It also ends 投稿日, and a day's number.
        if word.weekday is not None and len(token.text) == 1 and token.glued:
            return not (before.is_word or before.digits)
        opens = word.count or word.about or word.last or word.meridiem is not None
        return word is not UNKNOWN and bool(opens or is_cue(word))
    if not token.glued:
        return True
    if before.text in (".", ",", "/", "-", ":", "_"):
        return not (before.glued and tokens[at - 2].digits)
    return before.text not in ("#", "$", "v") and not (
        before.is_word and token.digits < 4 and _in_name(tokens, at)
    )


def _in_name(tokens: list[Token], at: int) -> bool:
    """The 12 of "user12 Mar 3", but not that of "by anna12.03.2024"."""
    return tokens[at - 1].text.isascii() and not tokens[at + 1].glued


def _day_then_clock(tokens: list[Token], at: int) -> Found | None:
    if not (found := _day(tokens, at)):
        return None
    layout, end = found
    if layout.month and not layout.day:
        return found
    for clock_start in _joined(tokens, end, any_word=layout.rank >= FAIR):
        if timed := clock_at(tokens, clock_start):
            layout.clock, end = timed
            layout.rank += _CLOCK_BONUS
            if layout.month and not layout.year and tokens[end].digits == 4:  # C's asctime
                layout.year, end = tokens[end].span, end + 1
            break
    if layout.clock is None and layout.weekday is not None:
        return None
    return layout, end


def _clock_then_day(tokens: list[Token], at: int) -> Found | None:
    if not (timed := clock_at(tokens, at)):
        return None
    for day_start in _joined(tokens, timed[1]):
        if (found := _day(tokens, day_start)) and not _has_own_clock(tokens, found[1]):
            if found[0].month and not found[0].day:
                return None
            found[0].clock = timed[0]
            found[0].rank += _CLOCK_BONUS
            return found
    return None


def _has_own_clock(tokens: list[Token], at: int) -> bool:
    return any(clock_at(tokens, start) for start in _joined(tokens, at))


def _day(tokens: list[Token], at: int) -> Found | None:
    """A date, perhaps after its weekday; or a day that is only named."""
    word = tokens[at].word
    if word.days_back is not None:
        return Layout(days_back=word.days_back), at + 1
    if word.last and (weekday := tokens[at + 1].word.weekday) is not None:
        return Layout(weekday=weekday, last_week=True), at + 2
    if word.weekday is None:
        return date_at(tokens, at)
    starts = [at] * bool(word.month) + list(_joined(tokens, at + 1))
    dates = [found for start in starts if (found := date_at(tokens, start)) and found[0].rank]
    if dates:
        return max(dates, key=lambda found: found[1])
    last = bool(tokens[at + 1].word.last)
    return Layout(weekday=word.weekday, last_week=last), at + 1 + last


def _joined(tokens: list[Token], at: int, any_word: bool = False) -> range:
    """Where the next part may start, past words such as "at", marks and a weekday."""
    end = at
    while end < at + 5:
        token = tokens[end]
        bracketed = tokens[end - 1].text in ("(", "（") and tokens[end + 1].text in (")", "）")
        if not (
            token.text in _JOINERS
            or token.text in ("（", "）")
            or token.word.filler
            or (any_word and end < at + 3 and _is_small_word(token))
            or token.word.weekday is not None
            or (token.word.unit in (DAY, YEAR) and not token.word.past)
            or (bracketed and not token.digits)
        ):
            break
        end += 1
    return range(at, end + 1)


def _is_small_word(token: Token) -> bool:
    """Not "yesterday", which has a clock of its own."""
    return token.is_word and len(token.text) <= 4 and token.word.days_back is None


def _stands(text: str, tokens: list[Token], at: int, found: Found) -> bool:
    """The less a form says, the less may stand beside it."""
    layout, end = found
    if layout.rank >= STRONG:
        return True
    if layout.rank < WEAK:
        return not layout.numbers and _stands_alone(text, tokens, at, found)
    after, beyond = tokens[end : end + 2]
    if after.glued and after.text in (".", ",", "/") and beyond.digits and beyond.glued:
        return False
    counts = after.is_word and not after.word.filler and not after.word.aside
    return after.text != "%" and (bool(layout.year or layout.numbers) or not counts)


def _stands_alone(text: str, tokens: list[Token], at: int, found: Found) -> bool:
    """For "5h", "yesterday" and "last month", which are also sizes, titles and menu entries."""
    layout, end = found
    before, after = tokens[at - 1], tokens[end]
    lower_case = not text[tokens[at].start : tokens[end - 1].end].lstrip("0123456789 ")[0].isupper()
    if layout.ago and not any(token.word.past for token in tokens[at:end]):
        return lower_case and before.text in _BULLETS and after.text in _BULLETS
    if layout.ago and layout.ago[0][1] > DAY and end == at + 1 and not lower_case:
        return False
    if after.text == ":" and tokens[end + 1].digits:
        return False  # "Today: 18" counts posts.
    return bool(before.text in _BOUNDS or before.word.posted) and (
        after.text in _BOUNDS or after.text == "by"
    )
