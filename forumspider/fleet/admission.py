"""Lets long visits begin as fast as the process can bear them."""

import asyncio
import time
from dataclasses import dataclass, field

from scrapy.settings import BaseSettings

from forumspider.visits.report import Report

ALWAYS_AT_ONCE = 8
ARRIVING_AT_ONCE = 24
"""While a forum is being learned, a dozen of its pages are held parsed."""
SILENT_SECONDS, ARRIVAL_SECONDS = 3, 45
PROBE = 0.002
CALM = 0.01
"""CPU seconds. An event loop that spends more before a short timer fires has work enough."""


@dataclass(eq=False)
class Seat:
    since: float = field(default_factory=time.monotonic)
    report: Report = field(default_factory=lambda: Report(""))
    """Of the visit under way."""

    def begin(self, report: Report) -> None:
        self.since, self.report = time.monotonic(), report

    @property
    def is_arriving(self) -> bool:
        """A site that is dead or slow soon stops counting."""
        limit = ARRIVAL_SECONDS if self.report.pages else SILENT_SECONDS
        return self.report.site_id is None and time.monotonic() - self.since < limit


class Admission:
    """Slow and dead sites use little CPU or memory, so others are admitted beside them."""

    def __init__(self, settings: BaseSettings) -> None:
        self.most = max(settings.getint("FORUM_SITES_AT_ONCE"), 1)
        self._memory = settings.getfloat("FORUM_SITES_MEMORY_MB") * 2**20
        self._fitting = ARRIVING_AT_ONCE
        self._free = asyncio.Semaphore(self.most)
        self._door = asyncio.Lock()
        self._seats: set[Seat] = set()

    async def enter(self) -> Seat:
        """It must be left."""
        async with self._door:
            while len(self._seats) >= ALWAYS_AT_ONCE and not await self._has_room():
                pass
            await self._free.acquire()
            self._seats.add(seat := Seat())
            return seat

    def leave(self, seat: Seat) -> None:
        self._seats.remove(seat)
        self._free.release()

    async def _has_room(self) -> bool:
        arriving = sum(seat.is_arriving for seat in self._seats)
        if arriving >= ARRIVING_AT_ONCE or not self._has_memory():
            await asyncio.sleep(10 * PROBE)
            return False
        began = time.thread_time()
        await asyncio.sleep(PROBE)
        return time.thread_time() - began < CALM

    def _has_memory(self) -> bool:
        """Freed memory is used again but seldom given back, so as many as once fitted still do."""
        import psutil

        working = sum(bool(seat.report.pages) or seat.is_arriving for seat in self._seats)
        if psutil.Process().memory_info().rss < self._memory:
            self._fitting = max(working + 1, ARRIVING_AT_ONCE)
        return working < self._fitting
