"""Lets long visits begin as fast as the process can bear them."""

import asyncio
import time

ALWAYS_AT_ONCE = 8
PROBE = 0.002
CALM = 0.01
"""Seconds. A timer that fires later than this shows an event loop with work enough."""


class Admission:
    """Sites that are slow or dead use no CPU, so others are admitted beside them."""

    def __init__(self, most: int) -> None:
        self._seats = asyncio.Semaphore(max(most, 1))
        self._door = asyncio.Lock()
        self._seated = 0

    async def enter(self) -> None:
        async with self._door:
            while self._seated >= ALWAYS_AT_ONCE and not await _is_calm():
                pass
            await self._seats.acquire()
            self._seated += 1

    def leave(self) -> None:
        self._seated -= 1
        self._seats.release()

    async def __aenter__(self) -> None:
        await self.enter()

    async def __aexit__(self, *_: object) -> None:
        self.leave()


async def _is_calm() -> bool:
    began = time.monotonic()
    await asyncio.sleep(PROBE)
    return time.monotonic() - began < CALM
