"""What a reparse may change. The store can know more than the archive, and must not forget it."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import TypeVar

from msgspec.structs import replace

from forumspider.archiving.replay import Replay
from forumspider.store.leases import Lease
from forumspider.store.protocols import Store
from forumspider.store.records import Batch, BoardRecord, PostRecord, ThreadRecord
from forumspider.visits.frontier import Frontier, Word
from forumspider.visits.ports import PageItem

T = TypeVar("T")

ONE_SITTING = timedelta(hours=1)
"""Between pages of a thread that were fetched further apart, a post may have slipped through."""


class Archived(Frontier):
    """Takes up only the threads whose last reading is in the archive."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self.before: dict[str, tuple[datetime | None, datetime | None]] = {}
        """For each thread: when it was last read, and when its first page was archived."""
        self.passed_over: set[str] = set()
        self.absent: set[str] = set()
        """Threads that a list shows, but that neither the archive nor the store has."""

    def opens(self, board: BoardRecord, word: Word) -> bool:
        return board.route in self._replay

    def admits(self, thread: ThreadRecord) -> bool:
        if thread.skipped:
            return False
        first = self._replay.latest(thread.route)
        if first is None or (thread.read_at and thread.read_at not in self._replay.times):
            (self.passed_over if thread.post_count else self.absent).add(thread.id)
            return False
        self.before.setdefault(thread.id, (thread.read_at, first.at))
        return True


class Mending:
    """A visit's memory in which reading a page again is no edit, and undoes no deletion."""

    def __init__(self, store: Store, replay: Replay, threads: Archived) -> None:
        self._store, self._replay, self._threads = store, replay, threads
        self.fences: dict[str, Lease] = {}
        self.new = 0
        self.mended: set[str] = set()
        self.gone: set[str] = set()

    async def recall(self, query: Callable[[Store], T]) -> T:
        return query(self._store)

    async def record(self, item: PageItem) -> None:
        batch = item.batch
        threads = [replace(one, owed=False) if one.skipped else one for one in batch.threads]
        posts = self._posts(batch) if batch.posts else []
        self._store.write([replace(batch, posts=posts, threads=threads)], self.fences)
        await asyncio.sleep(0)  # Nothing else waits, and the lease must be renewed.

    def _posts(self, batch: Batch) -> list[PostRecord]:
        stored = self._store.posts_by_id(batch.site_id, [post.id for post in batch.posts])
        self.new += sum(post.id not in stored for post in batch.posts)
        return [
            self._merged(post, stored[post.id]) if post.id in stored else post
            for post in batch.posts
        ]

    def _merged(self, post: PostRecord, old: PostRecord) -> PostRecord:
        read_at, first_at = self._threads.before.get(post.thread_id, (None, None))
        if post.deleted_at and not old.deleted_at:
            in_one_sitting = first_at and post.deleted_at - first_at <= ONE_SITTING
            if not in_one_sitting or post.deleted_at < old.fetched_at:
                return old
            self.gone.add(post.id)
            return post
        if old.deleted_at and old.deleted_at not in self._replay.times:
            post = replace(post, deleted_at=old.deleted_at)
        if read_at is None or post.fetched_at <= read_at:
            post = replace(post, versions=old.versions, fetched_at=old.fetched_at)
        if post.time and old.time and replace(post.time, text=old.time.text) == old.time:
            post = replace(post, time=old.time, time_text=old.time_text)  # "Today" has aged.
        if replace(post, edition=old.edition, position=old.position) != old:
            self.mended.add(post.id)
        return post
