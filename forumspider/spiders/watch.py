"""Keeps every forum in the store fresh, for as long as it runs."""

import asyncio
import logging
import time
from pathlib import Path
from typing import TYPE_CHECKING

from forumspider.failures import CrawlError, Outcome
from forumspider.spiders.base import VisitSpider
from forumspider.spiders.watch_arguments import WatchRequest

if TYPE_CHECKING:
    from forumspider.scheduling.cold_start import ColdStart
    from forumspider.watching.watcher import Watcher

logger = logging.getLogger(__name__)


class WatchSpider(VisitSpider):
    name = "watch"
    endless = True

    def check_arguments(self) -> None:
        self._request = WatchRequest.parse(self.arguments)
        self._cold_start = _cold_start(self.settings.get("FORUM_COLD_START"))

    async def main(self) -> None:
        from forumspider.scheduling.agenda import Agenda
        from forumspider.watching.site import Shared
        from forumspider.watching.watcher import Watcher

        agenda = Agenda(self._request.total_budget, time.time())
        watcher = Watcher(Shared(self, agenda, self._cold_start, self._request.for_all))
        await watcher.run(lambda: self.admit_sites(watcher))

    async def admit_sites(self, watcher: "Watcher") -> None:
        """The given sites, then the stored ones, and later whatever other crawls add."""
        for arguments in self._request.sites:
            await watcher.admit(arguments)
        await self._admit_stored(watcher)
        if not watcher.sites:
            logger.warning("The store has no forum yet: crawl one, or give -a site=URL.")
        elif len(watcher.sites) > len(self._request.sites):
            logger.info("Forums under watch: %d.", len(watcher.sites))
        while True:
            await asyncio.sleep(self.settings.getfloat("FORUM_WATCH_RESCAN"))
            await self._admit_stored(watcher)

    async def _admit_stored(self, watcher: "Watcher") -> None:
        from forumspider.watching.site import watched_address

        stored = await self.memory.recall(
            lambda store: {site.id: watched_address(site) for site in store.sites()}
        )
        for site_id, address in stored.items():
            if not watcher.watches(site_id):
                await watcher.admit({"site": address})
                await asyncio.sleep(0)


def _cold_start(path: str | None) -> "ColdStart":
    from msgspec import DecodeError

    from forumspider.scheduling.cold_start import ColdStart, shipped

    try:
        return ColdStart.load(Path(path).expanduser().read_bytes()) if path else shipped()
    except (OSError, DecodeError) as error:
        raise CrawlError(
            Outcome.BAD_ARGUMENT,
            f"FORUM_COLD_START cannot be used ({error}); make one with `forumspider retrain`.",
        ) from None
