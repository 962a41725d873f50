"""One visit to each forum of a list: side by side, and shared with other crawls of that list."""

import asyncio
import logging
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING

from forumspider.console.outcomes import log_outcomes
from forumspider.failures import CrawlError, Outcome
from forumspider.fleet.admission import Admission, Seat
from forumspider.fleet.garbage import keep_collecting
from forumspider.fleet.hosts import leased_host, server_of
from forumspider.fleet.leaseholder import Hold, Taken
from forumspider.fleet.listed_sites import ListedSite
from forumspider.store.leases import LeaseLost
from forumspider.store.protocols import Store
from forumspider.tasks import task_group
from forumspider.visits.ids import site_key
from forumspider.visits.report import Report
from forumspider.visits.visit import Visit

if TYPE_CHECKING:
    from forumspider.spiders.base import VisitSpider

logger = logging.getLogger(__name__)

LOOK_AGAIN = 2
"""Seconds between looks at the hosts that other crawls hold."""

Turns = deque[ListedSite]
"""The sites of one server, which are read one after another."""


class Round:
    def __init__(self, spider: "VisitSpider", sites: Sequence[ListedSite]) -> None:
        self._spider, self._tenancy, self._leases = spider, spider.tenancy, spider.tenancy.leases
        self._admission = Admission(spider.settings)
        self._began = datetime.now(UTC)
        self._sites = sites
        self._keys = frozenset(site_key(site.typed) for site in sites if not site.fault)
        self._reports: list[Report] = []
        self._begun = self._pages = 0
        self._ready = asyncio.Queue[Turns | None]()
        self._parked: defaultdict[str, list[Turns]] = defaultdict(list)
        """By the host, which another process holds."""
        self._asked: set[str] = set()

    @property
    def not_begun(self) -> Report:
        """The sites still to come, taken to be as large as those that are done."""
        waiting = len(self._sites) - self._begun
        return Report("", pages_expected=waiting * self._pages // max(len(self._reports), 1))

    async def run(self) -> None:
        servers: defaultdict[str, Turns] = defaultdict(deque)
        for site in self._sites:
            if site.fault:
                logger.warning("%s", site.fault)
                self._begun += 1
                self._note(Report(site.typed, outcome=Outcome.BAD_ARGUMENT, message=site.fault))
            else:
                servers[server_of(site.typed)].append(site)
        for turns in servers.values():
            self._ready.put_nowait(turns)
        try:
            async with task_group() as group:
                chores = [group.create_task(one) for one in (self._unpark(), keep_collecting())]
                await self._admit_all(group)
                for chore in chores:
                    chore.cancel()
        finally:
            log_outcomes(self._reports, len(self._sites))

    async def _admit_all(self, group: asyncio.TaskGroup) -> None:
        while turns := await self._ready.get():
            group.create_task(self._use_seat(turns, await self._admission.enter()))

    async def _use_seat(self, turns: Turns, seat: Seat) -> None:
        try:
            await self._read_server(turns, seat)
        finally:
            self._admission.leave(seat)

    async def _read_server(self, turns: Turns, seat: Seat) -> None:
        host = leased_host(turns[0].typed)
        try:
            hold = await self._leases.take(host)
        except Taken as taken:
            if not self._parked:
                logger.info("%s is held by %s: it is left for later.", host, taken.lease.holder)
            self._parked[host].append(turns)
            return
        try:
            if host in self._asked:
                self._asked.remove(host)
                await self._tenancy.stop_asking_for([host])
            while turns and await self._read(turns[0], hold, seat):
                turns.popleft()
        finally:
            await self._leases.give_back(hold)
        if turns:
            self._parked[host].append(turns)

    async def _read(self, site: ListedSite, hold: Hold, seat: Seat) -> bool:
        """False if another process has taken the host over, and the site must be seen to later."""
        report = Report(site.arguments["site"])
        self._begun += 1
        try:
            if await self._spider.memory.recall(lambda store: self._was_read(store, site)):
                report.outcome, report.message = Outcome.COMPLETE, "Read by another crawl."
            else:
                async with self._spider.leased(site.typed) as ports:
                    visit = Visit(site.arguments, replace(ports, others=self._keys))
                    seat.begin(report := visit.report)
                    await self._spider.attend(visit, judged=False)
        except asyncio.CancelledError:
            self._note(report)
            raise
        except CrawlError as error:
            if isinstance(error, LeaseLost) and hold.lost:
                self._begun -= 1
                return False
            report.outcome, report.message = error.outcome, str(error)
        except Exception:
            logger.exception("%s: a fault in forumspider itself.", report.address)
            report.outcome, report.message = Outcome.PARTIAL, "A fault in forumspider itself."
        if report.outcome is Outcome.STORE_FAILURE:
            raise CrawlError(report.outcome, report.message)
        if report.outcome is not Outcome.COMPLETE:
            logger.warning("%s: %s", report.address, report.message)
        self._note(report)
        return True

    def _was_read(self, store: Store, site: ListedSite) -> bool:
        """In full and in the same way, since this round began."""
        stored = store.site(site_key(site.typed))
        return any(
            run.finished_at is not None
            and run.finished_at >= self._began
            and (run.outcome, run.stopped, run.arguments) == ("complete", None, site.arguments)
            for run in (store.runs(stored.id, 1) if stored else ())
        )

    def _note(self, report: Report) -> None:
        if report.outcome is not None:
            self._spider.judge(report)
            self._reports.append(report)
            self._pages += report.pages
        if len(self._reports) == len(self._sites):
            self._ready.put_nowait(None)

    async def _unpark(self) -> None:
        while True:
            await asyncio.sleep(min(LOOK_AGAIN, self._leases.seconds / 4))
            if not self._parked:
                continue
            taken = await self._leases.held_by_others()
            for host in [host for host in self._parked if host not in taken]:
                for turns in self._parked.pop(host):
                    self._ready.put_nowait(turns)
            # A watch is asked for no more hosts than can be begun soon.
            room = max(self._admission.most - self._ready.qsize(), 0)
            asked = list(islice(self._parked, room))
            self._asked.update(asked)
            await self._tenancy.ask_for(asked)
