"""What every spider shares: ports for its visits, a clean stop, and the last word."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime
from functools import partial
from typing import Any, Protocol

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.settings import BaseSettings

from forumspider.access import SiteAccess
from forumspider.console.log import calm_down
from forumspider.console.progress import Progress
from forumspider.console.summary import log_summary
from forumspider.failures import CrawlError, Outcome
from forumspider.fetching.downloader import downloader_of
from forumspider.fetching.fetcher import Fetcher
from forumspider.fetching.guest import Guest
from forumspider.fleet.identity import this_process
from forumspider.fleet.leaseholder import Leaseholder
from forumspider.fleet.tenure import Tenancy
from forumspider.middlewares.drops import drops_in, drops_in_words
from forumspider.pipelines.memory import PipelineMemory
from forumspider.pipelines.store import StorePipeline
from forumspider.spiders.verdict import Verdict
from forumspider.store.records import SiteRecord
from forumspider.topics.model import model_named
from forumspider.visits.ports import Archive, Memory, Ports
from forumspider.visits.report import Report

logger = logging.getLogger(__name__)


class Running(Protocol):
    """A visit, as a spider sees it."""

    @property
    def report(self) -> Report: ...

    async def run(self) -> Report: ...

    def stop(self, reason: str) -> None: ...


def ports_for(crawler: Crawler, address: str, memory: Memory) -> Ports:
    fetcher = Fetcher(crawler, address)
    access = SiteAccess(crawler, fetcher)
    return Ports(
        fetch=access.fetch,
        access=access,
        memory=memory,
        now=lambda: datetime.now(UTC),
        set_rate=fetcher.set_rate,
        archive=partial(_open_archive, crawler, fetcher.guest),
        # More than the host allows at once, so that a page that backs off holds up no other.
        width=2 * crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
        model=model_named(crawler.settings.get("FORUM_TOPIC_MODEL") or ""),
    )


def _open_archive(crawler: Crawler, guest: Guest, site: SiteRecord, forgets: bool) -> Archive:
    from forumspider.archiving.keeper import ArchiveKeeper

    return ArchiveKeeper(crawler, guest, site, pictures=not forgets)


class VisitSpider(Spider):
    """Subclasses choose which visits start, in `main`. Any number may run side by side."""

    endless = False
    """Runs until it is told to stop, so that a signal is no interruption and no visit its last."""
    outcome: Outcome | None = None
    """Set once the spider has closed, unless it crashed."""
    message = ""
    memory: PipelineMemory
    tenancy: Tenancy

    def __init__(self, **arguments: str) -> None:
        super().__init__()
        # scrapyd adds `_job`.
        self.arguments = {name: value for name, value in arguments.items() if name[:1] != "_"}
        self._job = " ".join(filter(None, (self.name, arguments.get("_job"))))
        self._verdict = Verdict()
        self._visits: dict[Running, bool] = {}
        """Whether each is quiet."""
        self._pipeline: StorePipeline | None = None
        self._main: asyncio.Task[None] | None = None
        self._stopped = False

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        calm_down(settings)

    def check_arguments(self) -> None:
        """Raises CrawlError before the store or a feed is touched."""

    async def main(self) -> None:
        """Run the visits. It is cancelled when the crawl must stop."""
        raise NotImplementedError

    def ports(self, address: str) -> Ports:
        """For one visit. `address` is the site as its user gave it."""
        return ports_for(self.crawler, address, self.memory)

    def leased(self, address: str) -> AbstractAsyncContextManager[Ports]:
        """Ports for a visit that has its forum to itself. Raises CrawlError if it cannot."""
        return self.tenancy.of(address, self.ports(address))

    def judge(self, report: Report) -> None:
        """Count a site in the exit code."""
        self._verdict.add(report)

    async def attend(self, visit: Running, *, quiet: bool = False, judged: bool = True) -> Report:
        """Run a visit. Unless `quiet`, it is shown, summed up and, if `judged`, judged."""
        began = time.monotonic()
        self._visits[visit] = quiet
        try:
            return await visit.run()
        finally:
            del self._visits[visit]
            if not quiet:
                if judged:
                    self.judge(visit.report)
                self._progress.finished.add(visit.report)
                log_summary(visit.report, time.monotonic() - began)

    def reach_limit(self, name: str, *, failure: bool) -> None:
        """No visit fetches more. The spider is about to be closed."""
        self._verdict.limit, self._verdict.limit_is_failure = name, failure
        for visit in self._visits:
            visit.stop(name)

    async def start(self) -> AsyncIterator[Any]:
        work = asyncio.create_task(self._work())
        try:
            # Scrapy cancels `start` to close the spider, but the visits have last things to store.
            await asyncio.shield(work)
        except asyncio.CancelledError:
            self._verdict.interrupted = not (self._verdict.limit or self.endless)
            self._stop()
            raise
        if self._verdict.outcome is not Outcome.COMPLETE:
            raise CloseSpider(self._verdict.outcome.name.lower(), error=True)
        return
        yield

    async def _work(self) -> None:
        pipeline, work = self.crawler.get_item_pipeline(StorePipeline), asyncio.current_task()
        assert pipeline is not None and work is not None
        try:
            self.check_arguments()
            await pipeline.open(work, on_failure=self._stop)
            self._pipeline, self.memory = pipeline, PipelineMemory(self.crawler, pipeline)
            logger.info("Storing in %s", pipeline.store.location)
            renewing = asyncio.create_task(self._begin_tenancy(pipeline).keep())
            try:
                await self._run_main()
            finally:
                renewing.cancel()
                await self.memory.flush()
        except CrawlError as error:
            self._verdict.error = error
        except Exception:
            self._verdict.crashed = True
            logger.exception("The crawl ended on a fault in forumspider itself.")

    def _begin_tenancy(self, pipeline: StorePipeline) -> Leaseholder:
        holder = this_process(self._job, self.settings["FORUM_NODE"])
        seconds = max(self.settings.getfloat("FORUM_LEASE_SECONDS"), 1)
        leases = Leaseholder(self.memory, holder, seconds)
        self.tenancy = Tenancy(leases, pipeline.fences, self.settings.getfloat("FORUM_LEASE_WAIT"))
        pipeline.on_lost, downloader_of(self.crawler).permit = leases.lose, leases.permit
        return leases

    async def _run_main(self) -> None:
        self._progress = Progress(self.settings, self._shown_reports)
        self._main = asyncio.create_task(self.main())
        if self._stopped:
            self._main.cancel()
        showing = asyncio.create_task(self._progress.show(bar=not self.endless))
        await asyncio.wait([self._main])
        showing.cancel()
        await asyncio.wait([showing])
        if not self._main.cancelled():
            self._main.result()

    def _shown_reports(self) -> list[Report]:
        return [visit.report for visit, quiet in self._visits.items() if not quiet]

    def _stop(self) -> None:
        # Only once: a second cancellation would cut short what the visits store last.
        if self._main and not self._stopped:
            self._main.cancel()
        self._stopped = True

    def closed(self, reason: str) -> None:
        if self._verdict.crashed or reason == "start_error":
            return
        self.outcome, self.message = self._verdict.outcome, self._verdict.message
        self.crawler.stats.set_value("forum/outcome", self.outcome.name.lower())
        if drops := drops_in(self.crawler.stats):
            logger.info("%s", drops_in_words(drops))
        if self._pipeline and not self._pipeline.failure and self._progress.finished.threads:
            logger.info("Stored in %s", self._pipeline.store.location)
            if feeds := self._pipeline.announcer.feeds:
                logger.info("New and changed posts are in %s", ", ".join(feeds.uris))
        if self.message:
            level = logging.WARNING if self.outcome is Outcome.PARTIAL else logging.ERROR
            logger.log(level, "%s", self.message)
