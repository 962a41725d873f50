"""A topic's words, and whether a text has them: in any inflection, and in any script."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise

import regex
import snowballstemmer

from forumspider.store.words import UNSPACED, words
from forumspider.topics.languages import COMPOUNDING, ENGLISH, LITTLE_WORDS

Term = frozenset[str]
"""A text has the term if it has any of these features."""

_IS_UNSPACED = regex.compile(UNSPACED).match
# Japanese writes its endings and particles in hiragana.
_GRAMMAR = regex.compile(r"[\p{Hiragana}的和与]+")
_SHORTEST_PART = 4


class Vocabulary:
    """A subject's terms in one language. English is understood beside it."""

    def __init__(self, subject: str, language: str) -> None:
        self._languages = {language, ENGLISH}
        self._little = LITTLE_WORDS[language] | LITTLE_WORDS[ENGLISH]
        self.terms = self._telling_terms(subject) or self._terms(words(subject))
        stems = {stem for term in self.terms for stem in term if len(stem) >= _SHORTEST_PART}
        self._parts = stems if language in COMPOUNDING else set()

    def features(self, text: str) -> set[str]:
        """Stems; and where words are not spaced, characters and pairs of them."""
        found: set[str] = set()
        for unspaced, group in groupby(words(text), key=_is_unspaced):
            run = list(group)
            if unspaced:
                found.update(run, map("".join, pairwise(run)))
                continue
            for word in run:
                found |= self._stems(word)
                found.update(part for part in self._parts if part in word)
        return found

    def is_telling(self, feature: str) -> bool:
        long_enough = len(feature) > (1 if _is_unspaced(feature) else 2)
        little = feature in self._little or _GRAMMAR.search(feature) or feature.isdecimal()
        return long_enough and not little

    def coverage(self, features: set[str], weights: Sequence[float]) -> float:
        """The weighted share of the terms that are there."""
        weighted = zip(self.terms, weights, strict=True)
        return sum(weight for term, weight in weighted if term & features) / (sum(weights) or 1)

    def _telling_terms(self, subject: str) -> list[Term]:
        pieces = _GRAMMAR.sub(" ", subject).split()
        runs = ([word for word in words(piece) if word not in self._little] for piece in pieces)
        return list(dict.fromkeys(term for run in runs for term in self._terms(run)))

    def _terms(self, found: list[str]) -> list[Term]:
        terms: list[Term] = []
        for unspaced, group in groupby(found, key=_is_unspaced):
            run = list(group)
            if not unspaced:
                terms += map(self._stems, run)
                continue
            # A character counts only beside one of its neighbours, as part of a word.
            pairs = list(map("".join, pairwise(run))) or run
            terms += (frozenset(pairs[max(0, at - 1) : at + 1]) for at in range(len(run)))
        return terms

    def _stems(self, word: str) -> Term:
        return frozenset(_stem(language, word) for language in self._languages)


def _is_unspaced(word: str) -> bool:
    return _IS_UNSPACED(word) is not None


@lru_cache(maxsize=50_000)
def _stem(language: str, word: str) -> str:
    # A stemmer keeps state while it works, and judges run in several threads.
    stem: str = snowballstemmer.stemmer(language).stemWord(word)
    return stem
