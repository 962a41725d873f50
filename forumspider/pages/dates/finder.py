"""Finds dates quickly: most texts are turned away at once, and the rest are remembered."""

import re
from functools import cache

from forumspider.pages.dates.grammar import layouts_in
from forumspider.pages.dates.languages import COMMON
from forumspider.pages.dates.layout import STRONG, Layout
from forumspider.pages.dates.lexicon import entries, lexicon_for
from forumspider.pages.dates.tokens import folded_tokens, phrase_parts

LONGEST_TEXT = 400
_LONGEST_WITHOUT_DIGITS = 80
_REMEMBERED = 20_000
_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_ENGLISH = ("for", "i", "x", "v", "in", "is", "it", "to", "so", "no", "he", "me", "my", "do", "or")
"""Date words in some language, but far more often English."""
_DIGIT = re.compile(r"\d")
_ALL_NUMBERS = re.compile(r"\d[-./] ?\d\d?(?:[-./] ?\d|\W+\d\d?:\d)")
_CLOCK_OR_YEAR = re.compile(r"\d:\d\d|\b\d\d?\D{3,24}\d{4}\b|\b\d{4}\D{3,16}\d\d?\b")
_COUNTED = re.compile(r"\d\s?[^\W\d]+\s[^\W\d]|[^\W\d]\s\d+\s[^\W\d]|\d\s?[\u0e00-\ud7af]{2}")


class Finder:
    def __init__(self, language: str | None) -> None:
        self._language = language
        self._lexicon = lexicon_for(language)
        self._known: dict[bytes, list[Layout]] = {}

    def layouts(self, text: str) -> list[Layout]:
        text = text[:LONGEST_TEXT]
        shape = text.encode("utf-8", "replace").translate(_ZEROED)
        layouts = self._known.get(shape)
        if layouts is None:
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            layouts = self._known[shape] = self._search(text)
        return layouts

    def _search(self, text: str) -> list[Layout]:
        has_digits = _DIGIT.search(text)
        if not has_digits and len(text) > _LONGEST_WITHOUT_DIGITS:
            return []
        tokens = folded_tokens(text)
        hopeful = not self._lexicon.cues.isdisjoint(tokens) or _ALL_NUMBERS.search(text)
        layouts = layouts_in(text, self._lexicon) if hopeful else []
        if not has_digits or (layouts and (layouts[0].clock or layouts[0].ago)):
            return layouts
        if _CLOCK_OR_YEAR.search(text) or (not layouts and _COUNTED.search(text)):
            for code in languages_using(tokens, COMMON):
                layouts = better(layouts, layouts_in(text, lexicon_for(code)))
        return layouts


def better(own: list[Layout], foreign: list[Layout]) -> list[Layout]:
    """Another language must show a whole date: "5 pro" is no date outside Czech."""
    surer = foreign and foreign[0].rank >= STRONG and (not own or foreign[0].rank > own[0].rank)
    # To a language that does not know "yesterday", it is a small word between a date and a clock.
    named = (one for one in own if one.days_back is not None and one.clock)
    return foreign if surer and not any(one.end == foreign[0].end for one in named) else own


@cache
def finder_for(language: str | None) -> Finder:
    return Finder(language)


def languages_using(tokens: list[str], among: tuple[str, ...]) -> list[str]:
    """Those in which one of the tokens names a month or a day, or says "ago"."""
    index = _telling_words(among)
    codes = {code for token in tokens for code in index.get(token, ())}
    return sorted(codes, key=among.index)


@cache
def _telling_words(among: tuple[str, ...]) -> dict[str, set[str]]:
    index: dict[str, set[str]] = {}
    for code in among:
        for spelling, word in entries(code):
            telling = word.month or word.month_number or word.past or word.days_back is not None
            if telling and (parts := phrase_parts(spelling)):
                token = max(reversed(parts) if word.past else parts, key=len)
                index.setdefault(token, set()).add(code)
    for english in (*lexicon_for(None).words, *_ENGLISH):
        if english.isascii():
            index.pop(english, None)
    return index
