"""Cuts a text into numbers, words and marks."""

import re
import unicodedata
from functools import lru_cache

_BLANK = r"\s\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\u061c\ufeff\u0f0b"
_MARKS = r"!-/:-@\[-`{-~«»·،、。׳״\u2010-\u2027\u2190-\u2bff（），：｜"
# Scripts that put no space between words are cut into characters, which the lexicon joins again.
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\ua4cf\uac00-\ud7af"

TOKEN = re.compile(rf"\d+|[^\d{_BLANK}{_MARKS}{_UNSPACED}]+|[^{_BLANK}]")
INNER_MARKS = frozenset(".'’-׳״\"/,")
"""May stand inside a phrase: "a.m.", "aujourd'hui", "avant-hier"."""

_ACCENTS = dict.fromkeys([*range(0x300, 0x370), *range(0x64B, 0x656), 0x200C, 0x200D])
_SPELLING = {**_ACCENTS, **str.maketrans("ıيك：，’−–", "iیک:,'--")}


@lru_cache(maxsize=8192)
def fold(token: str) -> str:
    """Without case and accents, which forums use freely: "Fév", "FEV", "fév"."""
    return unicodedata.normalize("NFD", token.casefold()).translate(_SPELLING)


def folded_tokens(text: str) -> list[str]:
    if text.isascii():
        return TOKEN.findall(text.lower())
    return list(map(fold, TOKEN.findall(text)))


def phrase_parts(phrase: str) -> list[str]:
    return [part for part in folded_tokens(phrase) if part not in INNER_MARKS]
