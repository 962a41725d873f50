"""The threads that a visit has in hand. The rest of what is owed waits in the store."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count

from forumspider.store.records import ThreadRecord
from forumspider.visits.context import Context

FELL_SHORT = "fewer posts than the forum states"
_ROOM = 200


@dataclass(eq=False, slots=True)
class Job:
    thread: ThreadRecord
    listed: bool = False
    """A list showed it during this visit."""
    untouched: bool = False
    """None of its posts can be in the store."""


class Backlog:
    """A thread in hand has one record, which lists and its reading both change in place."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._queue: asyncio.PriorityQueue[tuple[float, int, Job]] = asyncio.PriorityQueue()
        self._order = count()
        self._in_hand: dict[str, ThreadRecord] = {}
        self._room = asyncio.Event()
        self._lock = asyncio.Lock()
        self.failed: set[str] = set()
        """The ids of threads that this visit is not to try again."""

    def __len__(self) -> int:
        return len(self._in_hand)

    def holds(self, thread: ThreadRecord) -> bool:
        return thread.id in self._in_hand

    @asynccontextmanager
    async def looking_up(self, keys: Sequence[str]) -> AsyncIterator[dict[str, ThreadRecord]]:
        """The current records under these keys. No other task takes any up meanwhile."""
        async with self._lock:
            in_hand = dict(self._in_hand)
            found = await self._context.ledger.threads_by_key(keys)
            yield {key: in_hand.get(thread.id, thread) for key, thread in found.items()}

    @asynccontextmanager
    async def owed(self, after: str) -> AsyncIterator[list[ThreadRecord]]:
        """One page of the owed threads, likewise."""
        async with self._lock:
            in_hand = dict(self._in_hand)
            found = await self._context.ledger.threads(owed=True, after=after)
            yield [in_hand.get(thread.id, thread) for thread in found]

    def add(self, job: Job) -> None:
        """Only within `looking_up` or `owed`."""
        thread = job.thread
        if thread.owed and thread.id not in self._in_hand and not self._must_wait(thread):
            self._in_hand[thread.id] = thread
            board = self._context.ledger.boards.get(thread.board_id)
            rank = self._context.frontier.rank(thread, board)
            self._queue.put_nowait((rank, next(self._order), job))

    def _must_wait(self, thread: ThreadRecord) -> bool:
        """Falling short is no failed reading, so it never makes a thread wait."""
        failed_before = thread.failure not in (None, FELL_SHORT)
        no_news = thread.noticed != self._context.ledger.visit
        waits = failed_before and no_news and not self._context.frontier.retries
        return waits or thread.id in self.failed or not self._context.frontier.admits(thread)

    async def next(self) -> Job:
        return (await self._queue.get())[2]

    def done(self, job: Job) -> None:
        del self._in_hand[job.thread.id]
        self._queue.task_done()
        if len(self._in_hand) < _ROOM:
            self._room.set()

    async def room(self) -> None:
        """Lists wait here, so that they run only a little ahead of the threads."""
        while len(self._in_hand) >= _ROOM:
            self._room.clear()
            await self._room.wait()

    async def drained(self) -> None:
        await self._queue.join()
