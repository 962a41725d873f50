"""One host, which all the visits of a process share: whose turn it is, and when."""

import asyncio
import logging
import time

from scrapy.http import Response
from scrapy.settings import BaseSettings

from forumspider.console.text import duration
from forumspider.failures import CrawlError, Outcome
from forumspider.fetching.headers import retry_after
from forumspider.fetching.pace import Pace

logger = logging.getLogger(__name__)

UNSTATED_PAUSE = 10
"""In gaps between requests, for a 429 that does not say how long."""


class Host:
    def __init__(self, name: str, settings: BaseSettings) -> None:
        own = settings.getdict("DOWNLOAD_SLOTS").get(name, {})
        self.name = name
        self.pace = Pace(
            delay=own.get("delay", settings.getfloat("DOWNLOAD_DELAY")),
            max_delay=settings.getfloat("AUTOTHROTTLE_MAX_DELAY"),
        )
        if settings.getbool("AUTOTHROTTLE_ENABLED"):
            self.pace.concurrency = settings.getfloat("AUTOTHROTTLE_TARGET_CONCURRENCY")
        self.seats = asyncio.Semaphore(
            own.get("concurrency", settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        )
        self._max_pause = settings.getfloat("FORUM_MAX_PAUSE")
        self._line = asyncio.Lock()
        self._crawl_delays: dict[str, float] = {}

    def set_crawl_delay(self, robots_url: str, delay: float) -> None:
        """Each scheme and port has a robots.txt of its own; the slowest counts."""
        self._crawl_delays[robots_url] = delay
        self.pace.crawl_delay = max(self._crawl_delays.values())

    async def take_turn(self, rate: float | None, connections: asyncio.Semaphore) -> None:
        """Returns holding one of `connections`. None is held while waiting, so no host starves."""
        async with self._line:
            while True:
                await connections.acquire()
                now = time.monotonic()
                wait = self.pace.next_start(rate) - now
                if wait <= 0:
                    self.pace.started(now)
                    return
                connections.release()
                self._leave_if_paused_long(now)
                await asyncio.sleep(wait)

    def heard(self, response: Response, latency: float, rate: float | None) -> None:
        pause = retry_after(response)
        if pause is not None or response.status == 429:
            self.pause(pause, rate)
        elif response.status >= 500:
            self.pace.failed()
        else:
            self.pace.answered(latency)

    def pause(self, seconds: float | None, rate: float | None) -> None:
        if seconds is None:
            seconds = min(max(1, UNSTATED_PAUSE * self.pace.gap(rate)), self._max_pause)
        now = time.monotonic()
        if now >= self.pace.paused_until and seconds <= self._max_pause:
            logger.info("%s asks us to slow down: waiting %s.", self.name, duration(seconds))
        self.pace.refused(now, seconds, rate)

    def _leave_if_paused_long(self, now: float) -> None:
        if (pause := self.pace.paused_until - now) > self._max_pause:
            raise CrawlError(
                Outcome.BLOCKED,
                f"Blocked: {self.name} asks us to stay away for {duration(pause)}; "
                "run the same command again after that.",
            )
