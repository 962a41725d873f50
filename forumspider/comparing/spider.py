"""Runs the three crawls in turn, with one cache, one pace and one reading of robots.txt."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from scrapy import Request, signals
from scrapy.settings import BaseSettings

from forumspider.breadth.spool import Spool
from forumspider.breadth.visit import BreadthFirstVisit
from forumspider.comparing.meter import BudgetSpent, Meter, Stopwatch
from forumspider.comparing.metering import MeteringMiddleware, is_for_robots
from forumspider.comparing.results import BOARDS, FILTERED, PLAIN, Comparison
from forumspider.comparing.scoring import Judge, Trial
from forumspider.comparing.scratch import ScratchMemory
from forumspider.console.progress import Progress
from forumspider.console.text import counted
from forumspider.errand import Errand
from forumspider.failures import BadArgument, CrawlError, Outcome
from forumspider.middlewares.drops import drops_in
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.spiders.base import ports_for
from forumspider.visits.fetching import Stopped
from forumspider.visits.options import parse_arguments
from forumspider.visits.ports import Ports
from forumspider.visits.visit import Visit

logger = logging.getLogger(__name__)

BUDGET_SPENT = "the budget"


class CompareSpider(Errand[Comparison]):
    name = "compare"

    def __init__(self, address: str, arguments: dict[str, str], budget: int, folder: Path) -> None:
        """`address` may hold a password, which `arguments` do not."""
        super().__init__()
        self._address, self._arguments = address, arguments
        self._budget, self._folder = budget, folder
        self._stopwatch = Stopwatch()

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        middlewares = {**settings.getdict("DOWNLOADER_MIDDLEWARES"), MeteringMiddleware: 890}
        own = {
            "DOWNLOADER_MIDDLEWARES": middlewares,
            "HTTPCACHE_ENABLED": True,
            "HTTPCACHE_IGNORE_HTTP_CODES": settings.getlist("RETRY_HTTP_CODES"),
        }
        settings.setdict(own, "spider")

    async def carry_out(self) -> Comparison:
        self.crawler.signals.connect(self._reached, signals.request_reached_downloader)
        self.crawler.signals.connect(self._left, signals.request_left_downloader)
        with (self._folder / "pages").open("w+b") as file:
            return await self._compare(Spool(file))

    async def _compare(self, spool: Spool) -> Comparison:
        # The gentlest goes first: if the forum cannot be read, the others need not try.
        boards = await self._try(BOARDS, partial(Visit, self._arguments), spool)
        if not boards.stored:
            raise _nothing_to_compare(boards)
        trials = [boards]
        for name in (FILTERED, PLAIN):
            walk = partial(BreadthFirstVisit, self._arguments, spool=spool, filters=name != PLAIN)
            trials.append(await self._try(name, walk, spool))
        judge = Judge(trials, spool, parse_arguments(self._arguments).timezone)
        return Comparison(
            site=self._arguments["site"],
            made_at=datetime.now(UTC).replace(microsecond=0),
            budget=self._budget,
            posts=len(judge.posts),
            downloads=self._stopwatch.downloads,
            runs=[judge.score(trial, self._stopwatch.pace) for trial in reversed(trials)],
        )

    async def _try(self, name: str, make: Callable[[Ports], Visit], spool: Spool) -> Trial:
        metering = self.crawler.get_downloader_middleware(MeteringMiddleware)
        assert metering is not None
        meter = metering.meter = Meter(self._budget, spool)
        memory = ScratchMemory(self._folder / f"{name}.db")
        ports = ports_for(self.crawler, self._address, memory)

        async def fetch(route: Route) -> Document:
            try:
                return await meter.follow(ports.fetch, route)
            except BudgetSpent:
                visit.stop(BUDGET_SPENT)
                raise Stopped from None

        visit = make(replace(ports, fetch=fetch))
        drops, began = drops_in(self.crawler.stats), time.monotonic()
        logger.info("%s: up to %s.", name, counted(self._budget, "request"))
        showing = asyncio.create_task(
            Progress(self.settings, lambda: [visit.report]).show(bar=True)
        )
        with closing(memory.store):
            try:
                report = await visit.run()
            finally:
                showing.cancel()
            site = await memory.recall(lambda state: next(state.sites(), None))
        seconds, drops = time.monotonic() - began, drops_in(self.crawler.stats) - drops
        reader = site.reader if site else None
        return Trial(name, meter, report, seconds, drops, memory.posts, reader)

    def _reached(self, request: Request) -> None:
        if not is_for_robots(request):
            self._stopwatch.begin()

    def _left(self, request: Request) -> None:
        if not is_for_robots(request):
            self._stopwatch.end()


def _nothing_to_compare(trial: Trial) -> CrawlError:
    report = trial.report
    if report.outcome and report.message:
        return CrawlError(report.outcome, report.message)
    if report.stopped:
        spent = counted(trial.meter.budget, "request")
        return BadArgument(f"No post was found in {spent}; raise --budget.")
    return CrawlError(Outcome.NOT_A_FORUM, "There are no posts to compare by; name another forum.")
