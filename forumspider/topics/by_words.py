"""Judge by the topic's own words, and by the words that keep them company on the site."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial

from forumspider.topics.judging import (
    Call,
    Excerpts,
    Heading,
    Lesson,
    Outline,
    Shelf,
    Verdict,
    Wording,
    lineage,
)
from forumspider.topics.languages import language_of
from forumspider.topics.terms import Vocabulary

ENOUGH = 0.65
"""A text with this share of the topic's words is about it."""
_SOME = 0.3
_MOST_READ = 8
_MOST_COMPANIONS = 30
_COMPANION_LIFT = 3


class WordJudge:
    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._vocabulary = cache(partial(Vocabulary, subject))

    def worth_reading(self, outline: Outline) -> list[Heading]:
        wording = self.wording(outline)
        covered = [(self.coverage(wording, one.title), one) for one in _headings(outline)]
        covered.sort(key=lambda pair: (-pair[0], -pair[1].posts))
        return [heading for share, heading in covered[:_MOST_READ] if share >= _SOME]

    def learn(self, outline: Outline, excerpts: Excerpts) -> Lesson:
        wording = self.wording(outline)
        lesson = Lesson(wording=wording, whole=self._whole_boards(outline, wording))
        wording.companions = self._companions(outline, excerpts, lesson)
        return lesson

    def by_titles(self, lesson: Lesson, headings: Sequence[Heading]) -> list[Verdict]:
        return [self._by_title(lesson, heading) for heading in headings]

    def by_posts(self, lesson: Lesson, heading: Heading, texts: Sequence[str]) -> bool:
        return self.coverage(lesson.wording, "\n".join([heading.title, *texts])) >= ENOUGH

    def wording(self, outline: Outline) -> Wording:
        titles = [heading.title for heading in _headings(outline)]
        descriptions = [shelf.description for shelf in outline.values()]
        language = language_of([self._subject, *titles, *descriptions])
        vocabulary = self._vocabulary(language)
        features = [vocabulary.features(title) for title in titles]
        counts = (sum(bool(term & one) for one in features) for term in vocabulary.terms)
        # Rarity counts only so far, or a word that the site never uses would outweigh the rest.
        weights = [math.log(2 + min(20, len(titles) / (count + 1))) for count in counts]
        return Wording(language, [round(weight, 2) for weight in weights])

    def coverage(self, wording: Wording, text: str) -> float:
        vocabulary = self._vocabulary(wording.language)
        return vocabulary.coverage(vocabulary.features(text), wording.weights)

    def _by_title(self, lesson: Lesson, heading: Heading) -> Verdict:
        vocabulary = self._vocabulary(lesson.wording.language)
        features = vocabulary.features(heading.title)
        share = vocabulary.coverage(features, lesson.wording.weights)
        in_company = not features.isdisjoint(lesson.wording.companions)
        on_its_board = heading.board in lesson.whole
        relevance = share + 0.5 * on_its_board + 0.1 * in_company
        if on_its_board or share >= ENOUGH:
            return Verdict(Call.ON, relevance)
        return Verdict(Call.UNSURE if share >= _SOME or in_company else Call.OFF, relevance)

    def _whole_boards(self, outline: Outline, wording: Wording) -> set[str]:
        """Part of the topic in a name is enough, unless another board's name has more of it."""
        shares = {
            shelf.id: self.coverage(wording, " ".join(one.name for one in lineage(outline, shelf)))
            for shelf in outline.values()
        }
        bar = min(ENOUGH, max(0.4, 0.9 * max(shares.values(), default=0)))
        return {
            shelf.id
            for shelf in outline.values()
            if shares[shelf.id] >= bar or self._is_filled_with_it(shelf, wording)
        }

    def _is_filled_with_it(self, shelf: Shelf, wording: Wording) -> bool:
        if self.coverage(wording, f"{shelf.name} {shelf.description}") >= ENOUGH:
            return True
        hits = sum(self.coverage(wording, one.title) >= ENOUGH for one in shelf.headings)
        return hits >= max(5, 0.7 * len(shelf.headings))

    def _companions(self, outline: Outline, excerpts: Excerpts, lesson: Lesson) -> list[str]:
        vocabulary = self._vocabulary(lesson.wording.language)
        inside: list[set[str]] = []
        outside: list[set[str]] = []
        for heading in _headings(outline):
            texts = excerpts.get(heading.id, ())
            on = heading.board in lesson.whole or self.by_posts(lesson, heading, texts)
            text = "\n".join([heading.title, *texts]) if on else heading.title
            (inside if on else outside).append(vocabulary.features(text))
        near = Counter(feature for features in inside for feature in features)
        far = Counter(feature for features in outside for feature in features)
        # Only a word that stands in some other title can lead to a thread.
        lifts = {
            feature: count / len(inside) / (far[feature] / len(outside))
            for feature, count in near.items()
            if count > 1 and far[feature] and vocabulary.is_telling(feature)
        }
        best = sorted(lifts, key=lambda feature: (-lifts[feature], feature))[:_MOST_COMPANIONS]
        return [feature for feature in best if lifts[feature] >= _COMPANION_LIFT]


def _headings(outline: Outline) -> list[Heading]:
    return [heading for shelf in outline.values() for heading in shelf.headings]
