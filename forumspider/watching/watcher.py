"""The loop of `watch`: admits sites, and polls each when the agenda says so."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from weakref import WeakValueDictionary

from forumspider.failures import CrawlError, Outcome
from forumspider.fleet.admission import Admission
from forumspider.fleet.garbage import keep_collecting
from forumspider.scheduling.units import MINUTE
from forumspider.tasks import task_group
from forumspider.visits.report import Report
from forumspider.watching.site import Shared, SiteWatch

logger = logging.getLogger(__name__)

POLLS_AT_ONCE = 500


class Watcher:
    """`admit` and `dismiss` may be called at any time while it runs."""

    def __init__(self, shared: Shared, crawls: Admission, *, for_one_site: bool) -> None:
        self._for_one_site = for_one_site
        self._shared, self._agenda = shared, shared.agenda
        self.sites: dict[str, SiteWatch] = {}
        """By the key of the address under which each was admitted."""
        self._by_id: dict[str, SiteWatch] = {}
        self._polling: dict[SiteWatch, asyncio.Task[None]] = {}
        self._hosts = WeakValueDictionary[str, asyncio.Lock]()
        self._polls = asyncio.Semaphore(POLLS_AT_ONCE)
        # First visits are long, so they have places of their own and never hold up a poll.
        self._crawls = crawls
        self._changed = asyncio.Event()

    @property
    def has_one_task(self) -> bool:
        """It was started for one address, and has no other to watch."""
        return self._for_one_site and len(self.sites) <= 1

    def watches(self, site_id: str) -> bool:
        return site_id in self._by_id

    async def admit(self, arguments: Mapping[str, str], typed: str | None) -> SiteWatch | None:
        """`arguments` are a crawl's and watch's own. A site that is watched already stays as is."""
        site = SiteWatch(self._shared, arguments, typed)
        await site.load()
        key, site_id = site.key, site.site_id
        if key in self.sites or site_id in self._by_id:
            return None
        self.sites[key] = site
        if site_id:
            self._by_id[site_id] = site
        self._agenda.add(key, site.scheduler, time.time())
        self._changed.set()
        return site

    async def retire(self, site: SiteWatch) -> None:
        """Dismiss it in good order, so that another worker can go on with it."""
        polling = self._polling.get(site)
        self.dismiss(site)
        if polling:
            await asyncio.wait([polling])
        if site.unsaved:
            await site.save()

    def dismiss(self, site: SiteWatch) -> None:
        """Stop polling it, at once. Its schedule is not saved."""
        if self.sites.get(site.key) is not site:
            return
        del self.sites[site.key]
        if site.site_id and self._by_id.get(site.site_id) is site:
            del self._by_id[site.site_id]
        self._agenda.remove(site.key)
        task = self._polling.pop(site, None)
        if task and task is not asyncio.current_task():
            task.cancel()

    async def run(self, admission: Callable[[], Awaitable[None]]) -> None:
        """Runs `admission` beside the polls, until cancelled."""
        try:
            async with task_group() as group:
                group.create_task(self._dispatch(group))
                group.create_task(keep_collecting())
                await admission()
        finally:
            for site in list(self.sites.values()):
                if site.unsaved:
                    await site.save()

    async def _dispatch(self, group: asyncio.TaskGroup) -> None:
        while True:
            self._changed.clear()
            while (key := self._agenda.take(time.time())) is not None:
                site = self.sites[key]
                self._polling[site] = group.create_task(self._poll(site))
            # The wall clock may jump, as when a laptop wakes.
            with suppress(TimeoutError):
                async with asyncio.timeout(min(self._agenda.due - time.time(), MINUTE)):
                    await self._changed.wait()

    async def _poll(self, site: SiteWatch) -> None:
        # Two addresses on one host may turn out to be one forum.
        host = self._hosts.setdefault(site.key.partition("/")[0], asyncio.Lock())
        async with host:
            report = await (self._crawl(site) if site.crawls_next else self._look_at(site))
            self._identify(site)
        self._polling.pop(site, None)
        self._agenda.put(site.key, time.time(), site.limit)
        self._changed.set()
        if site.scheduler.state.failures:
            self._judge_failure(site, report)

    async def _crawl(self, site: SiteWatch) -> Report:
        seat = await self._crawls.enter()
        try:
            return await site.poll(seat.begin)
        finally:
            self._crawls.leave(seat)

    async def _look_at(self, site: SiteWatch) -> Report:
        async with self._polls:
            return await site.poll()

    def _identify(self, site: SiteWatch) -> None:
        if site.site_id and (twin := self._by_id.get(site.site_id)) is not site:
            if twin:
                self.dismiss(twin)
            self._by_id[site.site_id] = site

    def _judge_failure(self, site: SiteWatch, report: Report) -> None:
        """An address that never worked ends a watch that has nothing else to do."""
        unknown = site.site_id is None
        mistaken = report.outcome is Outcome.BAD_ARGUMENT
        if (unknown or (mistaken and site.crawls_next)) and self.has_one_task:
            raise CrawlError(report.outcome or Outcome.PARTIAL, report.message)
        if mistaken or (unknown and report.outcome is Outcome.NOT_A_FORUM):
            logger.warning("%s is left out of the watch.", site.address)
            site.left_out = True
            self.dismiss(site)
