"""A site's state during a visit, and the one way by which it reaches the store."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self, TypeVar

from msgspec.structs import replace

from forumspider.store.feed import feed_record
from forumspider.store.forgotten import Forgotten
from forumspider.store.protocols import CrawlState
from forumspider.store.records import Batch, PostRecord, RunRecord, SiteRecord, ThreadRecord
from forumspider.visits.boards import BoardTree
from forumspider.visits.ports import Lookup, Memory, PageItem

T = TypeVar("T")

_CHUNK = 1000


class Ledger:
    """Records are changed in place and copied when written, so their lists are never mutated.

    Change a record and write it with no await between: then no other task can write the
    state before the posts that justify it.
    """

    def __init__(
        self, memory: Memory, site: SiteRecord, boards: BoardTree, forgotten: Forgotten
    ) -> None:
        self._memory, self.site, self.boards, self.forgotten = memory, site, boards, forgotten
        self.visit = site.visits + 1
        self._saved = replace(site)

    @classmethod
    async def open(cls, memory: Memory, site: SiteRecord) -> Self:
        boards, forgotten = await memory.recall(
            lambda state: (state.boards(site.id), state.forgotten(site.id))
        )
        return cls(memory, site, BoardTree(boards), forgotten)

    async def write(
        self,
        *threads: ThreadRecord,
        posts: Sequence[PostRecord] = (),
        feed: Sequence[PostRecord] = (),
        run: RunRecord | None = None,
    ) -> None:
        """With whatever changed in the site and its boards. `feed` is of the first thread."""
        boards = self.boards.take_unsaved()
        if not (threads or posts or boards or run or self.site != self._saved):
            return
        batch = Batch(
            site_id=self.site.id,
            posts=list(posts),
            threads=[replace(thread) for thread in threads],
            boards=boards,
            run=run,
        )
        self.site.visits = self.visit
        if self.site != self._saved:
            batch.site = self._saved = replace(self.site)
        item = PageItem(batch)
        if feed:
            board = self.boards.get(threads[0].board_id)
            name = board.name if board else None
            item.changed = [feed_record(self.site.id, name, threads[0], post) for post in feed]
        await self._memory.record(item)

    async def close(self, run: RunRecord | None) -> None:
        await self.write(run=run)
        self.site.closed = self.site.visits
        await self.write()

    @contextmanager
    def recounting(self, thread: ThreadRecord) -> Iterator[None]:
        """Keeps the boards' tallies right while a thread's board or size changes."""
        self.boards.tally(thread, -1)
        yield
        self.boards.tally(thread, 1)

    def move(self, thread: ThreadRecord, board_id: str | None) -> None:
        """What that board's list has stated of it becomes its row."""
        if board_id != thread.board_id:
            elsewhere = dict(thread.elsewhere)
            with self.recounting(thread):
                thread.board_id, thread.elsewhere = board_id, elsewhere
                thread.listed = elsewhere.pop(board_id or "", thread.listed)

    async def threads_by_key(self, keys: Sequence[str]) -> dict[str, ThreadRecord]:
        def is_outdated_by(found: dict[str, ThreadRecord], batches: Sequence[Batch]) -> bool:
            wanted, ids = set(keys), {thread.id for thread in found.values()}
            written = (thread for batch in batches for thread in batch.threads)
            return any(one.id in ids or not wanted.isdisjoint(one.keys) for one in written)

        return await self._memory.recall(
            Lookup(lambda state: state.threads_by_key(self.site.id, keys), is_outdated_by)
        )

    async def threads(self, *, owed: bool = False, after: str = "") -> list[ThreadRecord]:
        return await self._memory.recall(
            lambda state: state.threads(self.site.id, owed=owed, after=after)
        )

    async def every_thread(self) -> AsyncIterator[list[ThreadRecord]]:
        after = ""
        while threads := await self.threads(after=after):
            after = threads[-1].id
            yield threads

    async def posts(self, thread: ThreadRecord, first: int = 1) -> AsyncIterator[list[PostRecord]]:
        """In chunks that overlap by a position, since a vanished post may share its own."""
        while posts := await self.some_posts(thread, first, _CHUNK):
            yield posts
            if len(posts) < _CHUNK:
                return
            first = max(first + 1, posts[-1].position)

    async def some_posts(self, thread: ThreadRecord, first: int, limit: int) -> list[PostRecord]:
        return await self._recall_posts(
            lambda state: state.posts(self.site.id, thread.id, first=first, limit=limit),
            lambda post: post.thread_id == thread.id,
        )

    async def posts_by_id(self, ids: Sequence[str]) -> dict[str, PostRecord]:
        if not ids:
            return {}
        wanted = set(ids)
        return await self._recall_posts(
            lambda state: state.posts_by_id(self.site.id, ids), lambda post: post.id in wanted
        )

    async def _recall_posts(
        self, ask: Callable[[CrawlState], T], concerns: Callable[[PostRecord], bool]
    ) -> T:
        def is_outdated_by(_: T, batches: Sequence[Batch]) -> bool:
            return any(concerns(post) for batch in batches for post in batch.posts)

        return await self._memory.recall(Lookup(ask, is_outdated_by))
