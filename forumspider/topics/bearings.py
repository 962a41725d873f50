"""From the threads that are surely on a subject, find how the site itself words it."""

import numpy as np

from forumspider.topics.encoder import Array
from forumspider.topics.judging import NO_BOARD, Bearing, Embed, Heading
from forumspider.topics.standings import RELATED, UNRELATED, Standings, unit

_LEAST_SEED, _LEAST_SEED_POSTS, _NEAR_BEST, _MOST_SEEDS = 0.35, 0.2, 0.7, 8
_PLAIN = 0.6
_LEAST_ON_TOPIC, _WITHOUT_SEEDS = 0.45, 0.7
_STRAY_MARGIN = 0.2
"""Outside the subject's boards, or in a wider one, a thread must be plainer than the seeds."""
_SITE_WEIGHT, _POSTS_WEIGHT = 0.7, 0.7
_LEAST_WAY = 0.2


def blend(title: Array, posts: Array | None) -> Array:
    return title if posts is None else title + _POSTS_WEIGHT * (posts - title)


def way(bearing: Bearing, heading: Heading, vector: Array) -> float:
    """0 for a thread that is usual in its board, 1 for one that is typical of the subject."""
    usual = bearing.usual.get(heading.board, bearing.usual[NO_BOARD])
    return (float(vector @ bearing.direction) - usual) / max(bearing.on_topic - usual, _LEAST_WAY)


def _as_the_site_means_it(standings: Standings) -> Array:
    """If titles with the subject's very words score low, the model misreads it. They do not."""
    subject = standings.subject
    literal = [
        vector
        for board in standings.boards
        for vector, heading in zip(board.vectors, board.shelf.headings, strict=True)
        if subject.is_named_in(heading.title)
    ]
    if literal and max(vector @ subject.vector for vector in literal) < _LEAST_ON_TOPIC:
        return unit(np.mean(literal, axis=0))
    return subject.vector


class Compass:
    def __init__(self, standings: Standings, embed: Embed) -> None:
        self._standings, self._embed = standings, embed
        self._query = _as_the_site_means_it(standings)
        self._narrow = any(map(standings.is_wider, standings.boards))

    def best_titles(self) -> list[Heading]:
        scored = sorted(self._scored(self._query), key=lambda pair: -pair[0])[:_MOST_SEEDS]
        best = max((score for score, _ in scored), default=0)
        best = best if self._narrow else min(best, _PLAIN)
        return [one for score, one in scored if score >= max(_LEAST_SEED, _NEAR_BEST * best)]

    def bearing(self, whole: set[str]) -> Bearing:
        shelves = (board.shelf for board in self._standings.boards if board.shelf.id in whole)
        direction, on_topic = self._query, _WITHOUT_SEEDS
        if seeds := [heading for shelf in shelves for heading in shelf.headings]:
            direction, on_topic = self._feedback(seeds)
            on_topic += _STRAY_MARGIN
        elif seeds := list(filter(self._is_borne_out, self.best_titles())):
            direction, on_topic = self._feedback(seeds)
            if self._narrow:
                on_topic += _STRAY_MARGIN
            else:
                direction, on_topic = self._feedback(self._widened(seeds, direction, on_topic))
        return Bearing(
            [round(float(number), 4) for number in direction],
            round(max(on_topic, _LEAST_ON_TOPIC), 3),
            self._usual_scores(direction, whole, {seed.board for seed in seeds}),
        )

    def _widened(self, seeds: list[Heading], direction: Array, on_topic: float) -> list[Heading]:
        """The titles that the first seeds bring up hold the subject's other words."""
        bar = UNRELATED + _NEAR_BEST * (on_topic - UNRELATED)
        more = (heading for score, heading in self._scored(direction) if score >= bar)
        return list(dict.fromkeys([*seeds, *more]))

    def _scored(self, direction: Array) -> list[tuple[float, Heading]]:
        return [
            (float(score), heading)
            for board in self._standings.boards
            for score, heading in zip(board.vectors @ direction, board.shelf.headings, strict=True)
        ]

    def _is_borne_out(self, heading: Heading) -> bool:
        posts = self._standings.posts_of(heading)
        return posts is None or float(posts @ self._query) >= _LEAST_SEED_POSTS

    def _feedback(self, seeds: list[Heading]) -> tuple[Array, float]:
        """Rocchio's method: turn the query towards the seeds, and away from the site's mean.

        Also gives the seeds' mean score, each by the others alone, as any other thread's will be.
        """
        titles = self._embed([seed.title for seed in seeds])
        vectors = np.array(list(map(blend, titles, map(self._standings.posts_of, seeds))))
        means = [board.vectors.mean(axis=0) for board in self._standings.boards]
        offsets = vectors - _SITE_WEIGHT * np.mean(means, axis=0)
        total = offsets.sum(axis=0)
        scores = [
            vector @ self._turned(total - offset, len(seeds) - 1)
            for vector, offset in zip(vectors, offsets, strict=True)
        ]
        return self._turned(total, len(seeds)), float(np.mean(scores))

    def _turned(self, towards: Array, seeds: int) -> Array:
        return unit(self._query + seeds / (seeds + 2) * unit(towards))

    def _usual_scores(
        self, direction: Array, whole: set[str], seeded: set[str]
    ) -> dict[str, float]:
        """In a board on a near or a wider subject, a thread must stand out from the rest."""
        standings = self._standings
        others = [board for board in standings.boards if board.shelf.id not in whole]
        lows = [float(np.quantile(board.vectors @ direction, 0.35)) for board in others]
        site = min(UNRELATED, float(np.median(lows or [UNRELATED])))
        usual = {NO_BOARD: site}
        for board in others:
            holds_the_seeds = board.shelf.id in seeded and not standings.is_wider(board)
            if len(board.titles) >= 3 and not holds_the_seeds:
                neighbour = whole and board.overall >= RELATED
                score = np.quantile(board.vectors @ direction, 0.85 if neighbour else 0.6)
                usual[board.shelf.id] = max(site, float(score))
        return {board: round(score, 3) for board, score in usual.items()}
