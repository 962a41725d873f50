"""How far the crawl is: a bar on a terminal, plain log lines elsewhere."""

import asyncio
import logging
import sys
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from scrapy.settings import BaseSettings

from forumspider.console.text import duration
from forumspider.visits.report import Report

logger = logging.getLogger(__name__)

TICK = 0.5
PACE_WINDOW = 120
"""Ticks over which the pace is taken."""
PACE_TICKS_NEEDED = 8


@dataclass
class Tally:
    """The sum of several visits' reports."""

    pages: int = 0
    pages_expected: int = 0
    boards: int = 0
    boards_known: int = 0
    threads: int = 0
    threads_expected: int = 0
    posts: int = 0

    def add(self, report: Report) -> None:
        running = report.outcome is None
        self.pages += report.pages
        self.pages_expected += max(report.pages, (running and report.pages_expected) or 0)
        self.boards += report.boards
        self.boards_known += max(report.boards, report.boards_known)
        self.threads += report.threads
        self.threads_expected += max(report.threads, (running and report.threads_expected) or 0)
        self.posts += report.new_posts + report.changed_posts

    def __str__(self) -> str:
        return (
            f"{self.boards:,}/{self.boards_known:,} boards, "
            f"{self.threads:,}/{self.threads_expected:,} threads, {self.posts:,} posts"
        )


class Progress:
    def __init__(self, settings: BaseSettings, running: Callable[[], list[Report]]) -> None:
        self.finished = Tally()
        self._running = running
        self._interval = settings.getfloat("LOGSTATS_INTERVAL")
        self._on_terminal = (
            sys.stderr.isatty() and settings.getbool("LOG_ENABLED") and not settings["LOG_FILE"]
        )
        self._history: deque[tuple[float, int]] = deque(maxlen=PACE_WINDOW)
        self._told_pages = 0

    async def show(self, *, bar: bool) -> None:
        """Runs until cancelled."""
        await asyncio.sleep(TICK)
        await (self._draw_bar() if bar and self._on_terminal else self._write_lines())

    async def _draw_bar(self) -> None:
        from forumspider.console.bar import Bar

        with Bar() as bar:
            while True:
                tally, words = self._look()
                bar.draw(tally.pages, tally.pages_expected, words)
                await asyncio.sleep(TICK)

    async def _write_lines(self) -> None:
        due = time.monotonic() + self._interval
        while True:
            _, words = self._look()
            if self._interval and self._running() and time.monotonic() >= due:
                due = time.monotonic() + self._interval
                logger.info("%s", words)
            await asyncio.sleep(TICK)

    def _look(self) -> tuple[Tally, str]:
        tally = Tally(**vars(self.finished))
        for report in self._running():
            tally.add(report)
        self._history.append((time.monotonic(), tally.pages))
        left = self._seconds_left(tally)
        if left is None:
            return tally, str(tally)
        if tally.pages_expected > 2 * self._told_pages:
            self._told_pages = tally.pages_expected
            finish = datetime.now() + timedelta(seconds=min(left, 1e9))
            logger.info(
                "About %s pages: expect to finish in %s, at %s.",
                f"{tally.pages_expected:,}",
                duration(left),
                f"{finish:%H:%M}" if finish.date() == datetime.now().date() else f"{finish:%F %R}",
            )
        return tally, f"{tally}, {duration(left)} left"

    def _seconds_left(self, tally: Tally) -> float | None:
        (then, pages_then), (now, pages) = self._history[0], self._history[-1]
        left = tally.pages_expected - pages
        if len(self._history) < PACE_TICKS_NEEDED or pages <= pages_then or left <= 0:
            return None
        return left * (now - then) / (pages - pages_then)
