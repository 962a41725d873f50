"""Judge one subject by meaning. Its very words, in a board's name or a title, count as well."""

from collections.abc import Sequence

from forumspider.topics.bearings import Compass, blend, way
from forumspider.topics.by_words import ENOUGH, WordJudge
from forumspider.topics.encoder import Array
from forumspider.topics.judging import (
    NO_BOARD,
    Call,
    Embed,
    Excerpts,
    Heading,
    Lesson,
    Outline,
    Verdict,
    Wording,
)
from forumspider.topics.standings import RELATED, Standing, Standings, Subject, gist

_ON, _UNSURE, _ON_BY_POSTS = 1.0, 0.25, 0.5
"""Shares of the way from a board's usual score to that of a thread on the subject."""
_BOARDS_READ, _THREADS_EACH = 4, 4


class MeaningJudge:
    def __init__(self, subject: str, embed: Embed) -> None:
        self._subject, self._embed, self._words = subject, embed, WordJudge(subject)

    def worth_reading(self, outline: Outline) -> list[Heading]:
        standings = self._standings(outline, {}, self._words.wording(outline))
        busiest = [
            heading
            for board in standings.contenders[:_BOARDS_READ]
            for heading in sorted(board.shelf.headings, key=lambda one: -one.posts)[:_THREADS_EACH]
        ]
        if standings.whole():
            return busiest
        return busiest + Compass(standings, self._embed).best_titles()

    def learn(self, outline: Outline, excerpts: Excerpts) -> Lesson:
        wording = self._words.wording(outline)
        standings = self._standings(outline, excerpts, wording)
        whole = standings.whole()
        bearing = Compass(standings, self._embed).bearing(whole)
        lesson = Lesson(wording=wording, whole=whole, bearing=bearing)
        lesson.distant = {one.shelf.id for one in standings.boards if self._is_distant(lesson, one)}
        return lesson

    def by_titles(self, lesson: Lesson, headings: Sequence[Heading]) -> list[Verdict]:
        vectors = self._embed([heading.title for heading in headings])
        return [self._by_title(lesson, *pair) for pair in zip(headings, vectors, strict=True)]

    def by_posts(self, lesson: Lesson, heading: Heading, texts: Sequence[str]) -> bool:
        assert lesson.bearing is not None
        vector = blend(self._embed([heading.title])[0], gist(texts, self._embed))
        return way(lesson.bearing, heading, vector) >= _ON_BY_POSTS

    @property
    def _query(self) -> Array:
        query: Array = self._embed([self._subject])[0]
        return query

    def _by_title(self, lesson: Lesson, heading: Heading, vector: Array) -> Verdict:
        assert lesson.bearing is not None
        nearness = way(lesson.bearing, heading, vector)
        share = self._words.coverage(lesson.wording, heading.title)
        on_its_board = heading.board in lesson.whole
        relevance = float(vector @ self._query) + share + on_its_board / 4
        if on_its_board or nearness >= _ON or share >= ENOUGH:
            return Verdict(Call.ON, relevance)
        return Verdict(Call.UNSURE if nearness >= _UNSURE else Call.OFF, relevance)

    def _standings(self, outline: Outline, excerpts: Excerpts, wording: Wording) -> Standings:
        subject = Subject(self._query, lambda text: self._words.coverage(wording, text) >= ENOUGH)
        return Standings(subject, outline, excerpts, self._embed)

    def _is_distant(self, lesson: Lesson, board: Standing) -> bool:
        """Among many titles some are unsure by chance, so it takes a likely one to go on."""
        if board.shelf.id == NO_BOARD or board.overall >= RELATED:
            return False
        assert lesson.bearing is not None
        return not any(
            way(lesson.bearing, heading, vector) >= _ON_BY_POSTS
            or self._by_title(lesson, heading, vector).call is Call.ON
            for heading, vector in zip(board.shelf.headings, board.vectors, strict=True)
        )
