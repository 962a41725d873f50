"""What each board's first page showed at moments in the past, and what was posted next."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from forumspider.scheduling.cold_start import PAGE_ROWS, FirstPage
from forumspider.scheduling.units import DAY
from forumspider.simulation.trace import Posting, Trace
from forumspider.store.words import words

OUTLOOK = 14 * DAY
MOMENTS_A_BOARD = 100


class Sample(NamedTuple):
    forum: str
    board: str
    page: FirstPage
    rate: float
    """Posts a day over the next `OUTLOOK`."""


def samples(forum: str, trace: Trace) -> Iterator[Sample]:
    boards = defaultdict(list)
    for post in trace.posts:
        boards[post.board].append(post)
    for board, posts in boards.items():
        for page, rate in _pages(posts, trace):
            yield Sample(forum, board, page, rate)


def _pages(posts: list[Posting], trace: Trace) -> Iterator[tuple[FirstPage, float]]:
    times = [post.at for post in posts]
    step = max(OUTLOOK / 2, (trace.end - times[0]) / MOMENTS_A_BOARD)
    last_posts: dict[str, float] = {}
    lengths = Counter[str]()
    now, seen = times[0] + OUTLOOK / 2, 0
    while now + OUTLOOK <= trace.end:
        past = bisect_left(times, now)
        for at, _, thread in posts[seen:past]:
            last_posts.pop(thread, None)
            last_posts[thread] = at
            lengths[thread] += 1
        shown = list(islice(reversed(last_posts), PAGE_ROWS))
        page = FirstPage(
            [lengths[thread] for thread in shown],
            [now - last_posts[thread] for thread in shown],
            frozenset(word for thread in shown for word in words(trace.titles.get(thread, ""))),
        )
        yield page, (bisect_left(times, now + OUTLOOK) - past) * DAY / OUTLOOK
        now, seen = now + step, past
