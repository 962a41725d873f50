"""What each word of a language can mean in a date."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import astuple

from forumspider.pages.dates.forum_words import FORUM_WORDS, MARKERS, SOLAR_HIJRI_MONTHS
from forumspider.pages.dates.languages import MONTHS, WEEKDAYS, Language, load
from forumspider.pages.dates.tokens import phrase_parts

MINUTE, HOUR, DAY = 60, 3600, 86400
MONTH, YEAR = 31 * DAY, 366 * DAY
UNITS = {
    **{"second": 1, "minute": MINUTE, "hour": HOUR, "day": DAY},
    **{"week": 7 * DAY, "month": MONTH, "year": YEAR},
}
_AMOUNT = re.compile(rf"(\d+)(?: ({'|'.join(UNITS)})( ago)?)?")
_NUMBER_PATTERN = r"(\d++[.,]?\d*+)"
_DIGITS = re.compile(r"\d+")


class Word(Struct, frozen=True):
    """One spelling may have several meanings: Spanish "mar" is March and Tuesday."""

    month: int | None = None
    weekday: int | None = None
    meridiem: int | None = None
    """Hours added to a 12-hour clock."""
    twelve: bool | None = None
    """Is a clock by itself: "noon"."""
    unit: int | None = None
    """In seconds."""
    count: int | None = None
    days_back: int | None = None
    past: bool | None = None
    """Says "ago", alone or together with a unit."""
    unit_first: bool | None = None
    """A unit that stands before its number."""
    month_number: int | None = None
    """Marks the token that is this far away (-1 or 1) as a month's number."""
    solar_hijri: bool | None = None
    filler: bool | None = None
    about: bool | None = None
    last: bool | None = None
    posted: bool | None = None
    aside: bool | None = None
    """Introduces a time other than that of posting, such as "edited"."""


_FLAGS = {
    "am": Word(meridiem=0),
    "pm": Word(meridiem=12),
    "noon": Word(meridiem=12, twelve=True),
    "midnight": Word(meridiem=0, twelve=True),
    "ago": Word(past=True),
    "skip": Word(filler=True),
    "about": Word(about=True),
    "last": Word(last=True),
    "posted": Word(posted=True),
    "aside": Word(aside=True),
    "month after number": Word(month_number=-1),
    **{name: Word(month=number) for number, name in enumerate(MONTHS, 1)},
    **{name: Word(weekday=number) for number, name in enumerate(WEEKDAYS)},
    **{name: Word(unit=seconds) for name, seconds in UNITS.items()},
}
Entries = Iterator[tuple[str, Word]]


class Lexicon:
    def __init__(self) -> None:
        self.words: dict[str, Word] = {}
        """By their folded tokens, joined with nothing between."""
        self.beginnings: set[str] = set()
        """The first tokens of longer phrases."""
        self.cues: set[str] = set()
        """A date that is not all numbers holds one of these tokens."""

    def add(self, spelling: str, meaning: Word) -> None:
        """An earlier meaning of the same kind is kept."""
        parts = phrase_parts(spelling)
        if not parts or _DIGITS.search(spelling):
            return
        key = "".join(parts)
        if (known := self.words.setdefault(key, meaning)) != meaning:
            pairs = zip(astuple(known), astuple(meaning), strict=True)
            self.words[key] = Word(*[new if old is None else old for old, new in pairs])
        dotted = meaning.meridiem is not None and len(key) <= 4  # The data has "πμ" for "π.μ."
        self.beginnings.update(accumulate(key[:-1] if dotted else parts[:-1]))
        if is_cue(meaning):
            self.cues.add(max(parts, key=len))


def is_cue(word: Word) -> bool:
    named_day = word.days_back is not None or word.weekday is not None
    return bool(word.month or word.month_number or word.unit or word.past or named_day)


@cache
def lexicon_for(code: str | None) -> Lexicon:
    """The language's words, then English ones, then likely abbreviations of its months."""
    lexicon = Lexicon()
    own = code if code and code != "en" else None
    sources = [entries(own)] if own else []
    sources += [entries("en"), _listed(MARKERS)]
    if own:
        sources.append(_abbreviations(own))
    for source in sources:
        for spelling, meaning in source:
            lexicon.add(spelling, meaning)
    return lexicon


def entries(code: str) -> Entries:
    """Each spelling with one of its meanings, the more reliable first."""
    yield from _listed(FORUM_WORDS.get(code.partition("-")[0], {}))
    if code == "fa":
        for number, name in enumerate(SOLAR_HIJRI_MONTHS, 1):
            yield name, Word(month=number, solar_hijri=True)
    if not (language := load(code)):
        return
    yield from _counted_phrases(language)
    for meaning, spellings in (*language.names.items(), *language.phrases.items()):
        if word := _word_meaning(meaning):
            for spelling in spellings:
                yield (
                    _numbered_month(spelling, word.month) or (spelling, word)
                    if word.month
                    else (spelling, word)
                )
    for rule in language.simplifications:
        for spelling, value in rule.items():
            if spelling.replace("'", "").isalpha() and (word := _simplified(str(value), language)):
                yield spelling, word


def _listed(table: dict[str, str]) -> Entries:
    for meaning, spellings in table.items():
        word = _word_meaning(meaning)
        assert word, meaning
        for spelling in spellings.split("|"):
            yield spelling, word


@cache
def _word_meaning(meaning: str) -> Word | None:
    if not (amount := _AMOUNT.fullmatch(meaning)):
        return _FLAGS.get(meaning)
    count, unit, ago = int(amount[1]), UNITS.get(amount[2]), amount[3]
    if ago and unit == DAY:
        return Word(days_back=count)
    if ago and count == 0 and unit not in (1, MINUTE):
        return None  # "This week" heads a list; it dates nothing.
    return Word(count=count, unit=unit, past=True if ago else None)


def _simplified(value: str, language: Language) -> Word | None:
    """Number words ("zwei" is "2") and words for an amount ("полчаса" is "30 минут")."""
    count, _, name = value.partition(" ")
    if not count.isdecimal():
        return None
    unit = next((UNITS[unit] for unit in UNITS if name in language.names[unit]), None)
    return Word(count=int(count), unit=unit) if unit or not name else None


def _numbered_month(spelling: str, month: int) -> tuple[str, Word] | None:
    """Vietnamese "tháng 3" and Chinese "3月" are a number and a marker."""
    if not (number := _DIGITS.search(spelling)) or int(number[0]) != month:
        return None
    before, after = spelling[: number.start()], spelling[number.end() :]
    return (before, Word(month_number=1)) if before else (after, Word(month_number=-1))


def _counted_phrases(language: Language) -> Entries:
    """Splits patterns such as "vor (number) tagen" into a word for "ago" and a unit."""
    frames: list[tuple[str, str, int]] = []
    for meaning, patterns in language.patterns.items():
        if unit := UNITS.get(meaning.removeprefix("\\1 ").removesuffix(" ago")):
            for pattern in patterns:
                before, _, after = pattern.replace(r"\s*", "").partition(_NUMBER_PATTERN)
                frames.append((before.strip(), after.strip(), unit))
    for before, after, unit in frames:
        shared = any(other == before and its_unit != unit for other, _, its_unit in frames)
        if before and after and shared:
            yield before, Word(past=True)
            yield after, Word(unit=unit)
        elif before:
            yield before, Word(unit=unit, unit_first=True, past=None if after else True)
            yield after, Word(past=True)
        else:
            yield after, Word(unit=unit, past=True)


def _abbreviations(code: str) -> Entries:
    """Translators cut month names where they please: "Juil", "Fév", "Окт"."""
    months: dict[str, set[int]] = {}
    for spelling, word in entries(code):
        if word.month and not word.solar_hijri and len(parts := phrase_parts(spelling)) == 1:
            for length in (3, 4, 5):
                months.setdefault(parts[0][:length], set()).add(word.month)
    for beginning, numbers in months.items():
        if len(numbers) == 1:
            yield beginning, Word(month=numbers.pop())
