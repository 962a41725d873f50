"""A bounded number of tabs, shared by every visit of a process."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from weakref import WeakKeyDictionary

from playwright.async_api import Error
from scrapy import signals
from scrapy.crawler import Crawler

from forumspider.browser.chromium import Chromium
from forumspider.browser.network import ResponseCache
from forumspider.browser.site import Site
from forumspider.browser.tab import Tab, TabLost
from forumspider.failures import PageError

HOLD_SECONDS = 0.5
"""A tab that stands on a next page is kept so long for whoever reads the page before."""
IDLE_SECONDS = 120
"""After so long without work the browser is closed, with all that it has cached."""

Nearness = Callable[[Tab], int]
THERE = 1_000_000
"""The nearness of a tab that stands on the very page."""

_pools: "WeakKeyDictionary[Crawler, Pool]" = WeakKeyDictionary()


def pool_of(crawler: Crawler) -> "Pool":
    if crawler not in _pools:
        _pools[crawler] = Pool(crawler)
    return _pools[crawler]


class Pool:
    def __init__(self, crawler: Crawler) -> None:
        self._chromium = Chromium(crawler.settings)
        self._size = max(1, crawler.settings.getint("FORUM_BROWSER_PAGES"))
        self._lifetime = crawler.settings.getint("FORUM_BROWSER_RECYCLE")
        self._idle: dict[Tab, float] = {}
        """Until when each is held."""
        self._busy: list[Site] = []
        self._freed = asyncio.Event()
        self._resting: asyncio.Task[None] | None = None
        self.scripts = ResponseCache()
        crawler.signals.connect(self.close, signals.spider_closed)

    @asynccontextmanager
    async def tab(self, site: Site, nearness: Nearness = lambda _: 0) -> AsyncIterator[Tab]:
        """The site's idle tab that is nearest to the goal, or a new one."""
        tab = await self._claim(site, nearness)
        sound = False
        try:
            if tab and (tab.site is not site or self._is_worn(tab, nearness(tab))):
                await tab.close()
                tab = None
            tab = tab or await self._open(site)
            yield tab
            sound = True
        except PageError:
            sound = True
            raise
        finally:
            try:
                if tab and sound:
                    self._idle[tab] = time.monotonic() + HOLD_SECONDS * tab.ahead
                elif tab:
                    await tab.close()
            finally:
                self._release(site)

    async def _claim(self, site: Site, nearness: Nearness) -> Tab | None:
        """Takes a seat, with the tab that must be used or make way, if any."""
        while True:
            now = time.monotonic()
            own = [tab for tab in self._idle if tab.site is site]
            if site.one_tab:
                for stale in own[:-1]:
                    stale.at = None
                own = own[-1:]
            ready = [tab for tab in own if self._idle[tab] <= now or nearness(tab) >= THERE]
            tab = max(ready, key=nearness, default=None)
            may_add = not (site.one_tab and (own or site in self._busy))
            has_room = len(self._idle) + len(self._busy) < self._size
            if tab is None and may_add and not has_room:
                tab = next((one for one, held in self._idle.items() if held <= now), None)
            if (tab or (may_add and has_room)) and not (site.one_tab and site in self._busy):
                break
            self._freed.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._freed.wait(), 0.1 if self._idle else None)
        if tab:
            del self._idle[tab]
        self._busy.append(site)
        if self._resting:
            self._resting.cancel()
        return tab

    def _is_worn(self, tab: Tab, nearness: int) -> bool:
        """A context grows as long as it lives. One in mid-thread is let finish."""
        return tab.page.is_closed() or (tab.uses >= self._lifetime and nearness < THERE)

    async def _open(self, site: Site) -> Tab:
        browser = await self._chromium.browser()
        site.crawler.stats.set_value("browser/starts", self._chromium.starts)
        site.count("contexts")
        try:
            async with asyncio.timeout(60):
                return await Tab.open(browser, site)
        except (Error, TimeoutError) as error:
            with suppress(Error):
                await asyncio.wait_for(browser.close(), 10)
            raise TabLost("the browser crashed") from error

    def _release(self, site: Site) -> None:
        self._busy.remove(site)
        self._freed.set()
        if not self._busy:
            self._resting = asyncio.create_task(self._rest())

    async def _rest(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        self._resting = None
        await self.close()

    async def close(self) -> None:
        if self._resting:
            self._resting.cancel()
        tabs, self._idle = self._idle, {}
        for tab in tabs:
            tab.relay.close()
        self.scripts.clear()
        await self._chromium.stop()
