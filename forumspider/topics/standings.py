"""How near each board of a site stands to one subject, and which boards are about it.

Scores are cosines. Most bars are shares of the leading board's lead over the others. The fixed
ones only keep the nearest board from being taken when the site has nothing on the subject.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from forumspider.topics.encoder import Array
from forumspider.topics.judging import Embed, Excerpts, Heading, Outline, Shelf, lineage

UNRELATED = 0.12
"""The most that texts on another subject score on average. A site may lie lower."""
RELATED = 0.18
_LEAST, _LEAST_UNNAMED, _LEAST_UNTESTED, _STRONG = 0.21, 0.25, 0.3, 0.42
_TELLING_NAME, _STRONG_NAME = 0.3, 0.6
_VERY_SUBJECT = 0.7
_RIVAL, _CONTENDER = 0.9, 0.65
_NAME_WEIGHT, _POSTS_WEIGHT = 0.25, 0.33
_NAME_IN_TITLES = 5
_KIN = 0.9
_POSTS, _SHORTEST_POST = 4, 20
_FEW_TITLES, _MANY_TITLES = 6, 30
_MANY_BOARDS = 3


def unit(vector: Array) -> Array:
    scaled: Array = vector / max(float(np.linalg.norm(vector)), 1e-6)
    return scaled


def gist(texts: Sequence[str], embed: Embed) -> Array | None:
    """The mean vector of a thread's first posts, but for such as "+1"."""
    telling = [text for text in texts if len(text) >= _SHORTEST_POST][:_POSTS]
    return embed(telling).mean(axis=0) if telling else None


@dataclass(frozen=True)
class Subject:
    vector: Array
    is_named_in: Callable[[str], bool]
    """Whether a text has its very words."""


@dataclass(eq=False)
class Standing:
    shelf: Shelf
    vectors: Array
    titles: Array
    """Each title's likeness to the subject."""
    name: float
    overall: float
    has_its_words: bool
    """Some title or post has the subject's very words."""


def _are_kin(one: Standing, other: Standing) -> bool:
    """Their titles are as like the other's as like their own."""
    if min(len(one.titles), len(other.titles)) < _FEW_TITLES:
        return False
    across = float(one.vectors.mean(axis=0) @ other.vectors.mean(axis=0))
    return across >= _KIN * (_cohesion(one) + _cohesion(other)) / 2


def _cohesion(board: Standing) -> float:
    """The mean likeness of two of its titles."""
    count, total = len(board.vectors), board.vectors.sum(axis=0)
    return (float(total @ total) - count) / (count * (count - 1))


class Standings:
    def __init__(
        self, subject: Subject, outline: Outline, excerpts: Excerpts, embed: Embed
    ) -> None:
        self.subject, self._outline, self._excerpts = subject, outline, excerpts
        self._embed = embed
        self.boards = [self._measure(shelf) for shelf in outline.values() if shelf.headings]
        self.boards.sort(key=lambda board: -board.overall)
        overall = [board.overall for board in self.boards]
        self._background = min(UNRELATED, float(np.median(overall[1:] or [UNRELATED])))
        self._lead = max(overall, default=0) - self._background
        self.contenders = [
            board
            for board in self.boards
            if self._reaches(board, _CONTENDER) and board.overall >= RELATED
        ]
        """The boards that lead, or nearly."""
        self._others = [board for board in self.boards if board not in self.contenders]

    def whole(self) -> set[str]:
        """The ids of the boards whose every thread is taken to be on the subject."""
        named = {
            shelf.id for shelf in self._outline.values() if self.subject.is_named_in(shelf.name)
        }
        fit = [board for board in self.boards if self._could_be_whole(board)]
        leaders = named | {board.shelf.id for board in fit if self._leads(board)}
        below = {
            board.shelf.id
            for board in fit
            if board in self.contenders
            and any(above.id in leaders for above in lineage(self._outline, board.shelf))
        }
        models = [board for board in self.boards if board.shelf.id in leaders]
        kin = {
            board.shelf.id
            for board in self.boards
            if self._reaches(board, 0.5) and any(_are_kin(board, model) for model in models)
        }
        return leaders | below | kin

    def is_wider(self, board: Standing) -> bool:
        """A few of its many titles name the very subject; its name and other threads do not."""
        hits = [
            float(score)
            for heading, score in zip(board.shelf.headings, board.titles, strict=True)
            if score >= _VERY_SUBJECT and self.subject.is_named_in(heading.title)
        ]
        if len(board.titles) < _MANY_TITLES or len(hits) < 2:
            return False
        if max(hits) - max(board.name, float(np.median(board.titles))) < 0.2:
            return False
        mentions = [
            self.subject.is_named_in("\n".join(self._excerpts[heading.id]))
            for heading, score in zip(board.shelf.headings, board.titles, strict=True)
            if heading.id in self._excerpts and score < _VERY_SUBJECT
        ]
        return sum(mentions) * 2 <= len(mentions)

    def posts_of(self, heading: Heading) -> Array | None:
        return gist(self._excerpts.get(heading.id, ()), self._embed)

    def _measure(self, shelf: Shelf) -> Standing:
        query = self.subject.vector
        vectors = self._embed([heading.title for heading in shelf.headings])
        titles = vectors @ query
        content = float(titles.mean())
        read = [posts for posts in map(self.posts_of, shelf.headings) if posts is not None]
        if len(read) >= min(3, len(titles)):
            content += _POSTS_WEIGHT * (float(np.mean(read, axis=0) @ query) - content)
        labels = [label for label in (shelf.name, shelf.description) if label]
        name = float((self._embed(labels) @ query).max()) if labels else 0.0
        # Few titles tell little. A name may be a joke, so it never counts against a board.
        weight = max(_NAME_WEIGHT, _NAME_IN_TITLES / (_NAME_IN_TITLES + len(titles)))
        overall = content + weight * max(0, name - content)
        texts = ("\n".join([one.title, *self._excerpts.get(one.id, ())]) for one in shelf.headings)
        has_its_words = any(map(self.subject.is_named_in, texts))
        return Standing(shelf, vectors, titles, name, overall, has_its_words)

    def _reaches(self, board: Standing, share: float) -> bool:
        return board.overall - self._background >= share * self._lead

    def _leads(self, board: Standing) -> bool:
        """A lone runner-up is on a neighbouring subject. Many close boards mean a broad one."""
        broad = len(self.contenders) >= _MANY_BOARDS or not self._others
        strong = board.overall >= _STRONG or board.name >= _STRONG_NAME
        return strong or self._reaches(board, _CONTENDER if broad else _RIVAL)

    def _could_be_whole(self, board: Standing) -> bool:
        named = board.name >= _TELLING_NAME
        if board.overall < (_LEAST if named else _LEAST_UNNAMED) or self.is_wider(board):
            return False
        if board.name >= _STRONG_NAME:
            return True
        return not self._lacks_its_words(board) and self._is_of_a_piece(board, named)

    def _lacks_its_words(self, board: Standing) -> bool:
        """The site does use the subject's words, but elsewhere. The model may not know them."""
        weak = board.overall < _STRONG
        return weak and not board.has_its_words and any(one.has_its_words for one in self.boards)

    def _is_of_a_piece(self, board: Standing, named: bool) -> bool:
        """Even its worst titles are more like its best than like the other boards' titles."""
        if len(board.titles) < _FEW_TITLES:
            return named or board.overall >= _LEAST_UNTESTED
        ranked = board.vectors[np.argsort(board.titles)]
        worst, best = ranked[: len(ranked) * 2 // 5], ranked[len(ranked) // 2 :]
        if not self._others:
            return float((worst @ self.subject.vector).mean()) >= UNRELATED
        others = np.array([unit(other.vectors.mean(axis=0)) for other in self._others])
        at_home = (worst @ unit(best.mean(axis=0)))[:, None] > worst @ others.T
        return float(at_home.mean()) >= (0.2 if named else 0.6)
