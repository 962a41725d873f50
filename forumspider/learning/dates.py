"""Learns the language of a site's dates, and the order of their numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise

from forumspider.pages.dates import DateFormat, DateReader, Order
from forumspider.pages.dates.calendars import LAST_YEAR
from forumspider.pages.dates.finder import languages_using
from forumspider.pages.dates.grammar import layouts_in
from forumspider.pages.dates.languages import COMMON, all_languages, language_of
from forumspider.pages.dates.layout import STRONG, Layout
from forumspider.pages.dates.lexicon import DAY, lexicon_for
from forumspider.pages.dates.reader import usual_order
from forumspider.pages.dates.resolver import day_in_order
from forumspider.pages.dates.tokens import folded_tokens

_ORDERS: tuple[Order, ...] = ("dmy", "mdy", "ymd")
_NUMBER = re.compile(r"\d+")
_SPELLED_DATE = re.compile(r"\b\d\d?\.? [^\d\s]{3,}(?: [^\d\s]+)?,? (?:19|20)\d\d\b")
_CLOCK_FIRST = re.compile(r"\W*(?:[^\W\d]{1,5} ){0,2}\d\d?:\d\d")
_LONGEST_DATE_LINE = 80
_SAMPLE = 30
_MOST_RIVALS = 4
_MUCH_CLOSER = 10

_Page = list[tuple[str, Layout]]


@dataclass
class _Fit:
    """What speaks against one order of the numbers, the gravest first."""

    impossible: int = 0
    unsorted: int = 0
    pinned: int = 0
    distance: int = 0


def guess_language(html_lang: str | None, texts: list[str]) -> str | None:
    """The language that reads the page's dates best. `html_lang` wins a tie."""
    declared = language_of(html_lang)
    # "Today" is often in an element of its own, before the clock time.
    joined = (f"{a} {b}" for a, b in pairwise(texts) if a.isalpha() and _CLOCK_FIRST.match(b))
    numbered = (" ".join(text.split()) for text in (*texts, *joined) if _NUMBER.search(text))
    shapes = {_NUMBER.sub("0", text): text for text in numbered if len(text) <= _LONGEST_DATE_LINE}
    lines = list(shapes.values())
    best = _best_reader(declared, lines, COMMON)
    reader = DateReader(DateFormat(language=best))
    unread = [line for line in lines if _SPELLED_DATE.search(line) and not reader.find(line)]
    if unread and len(unread) > sum(1 for line in lines if reader.find(line)):
        return _best_reader(best, unread, all_languages())
    return best


def _best_reader(declared: str | None, lines: list[str], among: tuple[str, ...]) -> str | None:
    votes: Counter[str] = Counter()
    sample: list[str] = []
    for line in lines:
        codes = languages_using(folded_tokens(line), among)
        if codes and declared not in codes and len(sample) < _SAMPLE:
            votes.update(codes)
            sample.append(line)
    if len(sample) < (2 if declared else 1):
        return declared
    rivals = [code for code, _ in votes.most_common(_MOST_RIVALS)]
    gains = {code: _text_read(code, sample) for code in (declared, *rivals)}
    best = max(gains, key=gains.__getitem__)
    if best == declared:
        return declared
    # The rival must also do better on the lines that speak for the declared language.
    return best if _text_read(best, lines) > _text_read(declared, lines) else declared


def _text_read(code: str | None, lines: list[str]) -> int:
    """How much of the lines a language explains. Only whole dates count."""
    lexicon = lexicon_for(code)
    worded = (line for line in lines if not lexicon.cues.isdisjoint(folded_tokens(line)))
    found = (layouts_in(line, lexicon)[:1] for line in worded)
    return sum(best.end - best.start for top in found for best in top if best.rank >= STRONG)


def learn_format(
    series: list[list[str]],
    now: datetime | None,
    language: str | None,
    locale_hint: str | None = None,
) -> DateFormat:
    """Each series is one page's times, in page order. `locale_hint` is a tag such as "en-GB"."""
    reader = DateReader(DateFormat(language=language))
    pages = [
        [(text, found) for text in texts if (found := reader.layout(text))] for texts in series
    ]
    numbered = [layout for page in pages for _, layout in page if layout.numbers]
    if not numbered:
        return DateFormat(language=language)
    separator = Counter(layout.separator for layout in numbered).most_common(1)[0][0]
    same_language = language in (None, "en") or language_of(locale_hint) == language
    usual = usual_order(locale_hint if locale_hint and same_language else language, separator)
    fits = {order: _fit(pages, order, now, reader) for order in _ORDERS}
    if usual != "ymd":  # Rare enough with a two-digit year that one stray row must not choose it.
        fits["ymd"].unsorted += 1
    best = min((fit.impossible, fit.unsorted) for fit in fits.values())
    left = [order for order, fit in fits.items() if (fit.impossible, fit.unsorted) == best]
    if len(left) == 1:
        return DateFormat(language=language, order=left[0])
    order = usual if usual in left else "mdy" if usual == "ymd" and "mdy" in left else left[0]
    if language in (None, "en") and separator != ".":  # English has no one custom.
        order = _likelier(order, {each: fits[each] for each in left})
    return DateFormat(language=language, order=order, order_guessed=True)


def _likelier(usual: Order, fits: dict[Order, _Fit]) -> Order:
    """The order that needs no pinned rows, or that puts neighbours much closer together."""
    best = min(fits, key=lambda order: (fits[order].pinned, fits[order].distance))
    if fits[best].pinned < fits[usual].pinned:
        return best
    return best if fits[best].distance * _MUCH_CLOSER < fits[usual].distance else usual


def _fit(pages: list[_Page], order: Order, now: datetime | None, reader: DateReader) -> _Fit:
    fit = _Fit()
    latest = (now + timedelta(days=1)).date() if now else date(LAST_YEAR, 12, 31)
    for page in pages:
        days: list[date] = []
        for text, layout in page:
            if layout.numbers:
                day = day_in_order(text, layout, order, latest)
                fit.impossible += day is None or day > latest
            else:
                moment = reader.read(text, now)
                day = moment.at.date() if moment and moment.precision <= DAY else None
            if day:
                days.append(day)
        steps = [(later - earlier).days for earlier, later in pairwise(days)]
        rises, falls = sum(step > 0 for step in steps), sum(step < 0 for step in steps)
        # A thread only rises. A list falls, but for one step up from its pinned rows.
        fit.unsorted += min(falls, max(rises - 1, 0))
        fit.pinned += bool(rises and falls)
        fit.distance += sum(map(abs, steps))
    return fit
