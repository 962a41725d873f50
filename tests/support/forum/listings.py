"""The forum's lists and totals, worked out once for each revision."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from heapq import nlargest

from tests.support.forum.model import Post, Thread


@dataclass(frozen=True, slots=True)
class Row:
    thread: Thread
    moved_at: datetime | None = None
    """Set on the stub that a moved thread left behind."""


@dataclass(frozen=True)
class Totals:
    threads: int
    posts: int
    last: Post | None


ORDERS = {
    "last_reply": lambda row: (
        -(row.moved_at or row.thread.last.at).timestamp(),
        -row.thread.last.id,
    ),
    "started": lambda row: -row.thread.id,
    "title": lambda row: row.thread.title,
}


class Listings:
    def __init__(self, forum, settings):
        self.forum, self.settings, self.revision = forum, settings, forum.revision
        self.pages, self.totals, self.newest = map(cache, (self._pages, self._totals, self._newest))

    def _pages(self, board):
        """The rows of a board's list, page by page. None is the list of all threads."""
        if board and board.category:
            return [[]]
        rows = [
            Row(thread) for thread in self._threads(board, self.settings.lists_sub_boards_threads)
        ]
        if board:
            listed = {row.thread for row in rows}
            rows += [Row(thread, at) for thread, at in board.stubs.items() if thread not in listed]
        rows.sort(key=ORDERS[self.settings.order])
        pinned = [row for row in rows if row.thread.pinned and not row.moved_at]
        ordinary = [row for row in rows if row.moved_at or not row.thread.pinned]
        if self.settings.pins_on_every_page:
            return [pinned + page for page in paged(ordinary, self.settings.threads_per_page)]
        return paged(pinned + ordinary, self.settings.threads_per_page)

    def _totals(self, board):
        threads = self._threads(board, self.settings.sums_up)
        last = max((thread.last for thread in threads), key=_recency, default=None)
        return Totals(len(threads), sum(len(thread.posts) for thread in threads), last)

    def _newest(self):
        return nlargest(5, (thread.last for thread in self._threads(None, True)), key=_recency)

    def _threads(self, board, with_sub_boards):
        if board is None:
            return list(self.forum.threads.values())
        boards = board.family() if with_sub_boards else [board]
        return [thread for each in boards for thread in each.threads]


def paged(rows, size):
    return [rows[start : start + size] for start in range(0, len(rows), size)] or [[]]


def _recency(post):
    return post.at, post.id
