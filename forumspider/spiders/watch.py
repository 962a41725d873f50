"""Keeps every forum in the store fresh, for as long as it runs."""

import asyncio
import logging
import os
import time
from pathlib import Path
from typing import TYPE_CHECKING
from zipimport import zipimporter

from forumspider.failures import BadArgument, CrawlError, Outcome
from forumspider.fleet.roster import Roster
from forumspider.spiders.base import VisitSpider
from forumspider.store.protocols import Store
from forumspider.visits.ids import site_key
from forumspider.watching.arguments import WatchRequest

if TYPE_CHECKING:
    from forumspider.scheduling.cold_start import ColdStart

logger = logging.getLogger(__name__)


class WatchSpider(VisitSpider):
    name = "watch"
    endless = True

    def check_arguments(self) -> None:
        self._request = WatchRequest.parse(self.arguments)
        self._cold_start = _cold_start(self.settings.get("FORUM_COLD_START"))

    async def main(self) -> None:
        from forumspider.fleet.admission import Admission
        from forumspider.scheduling.agenda import Agenda
        from forumspider.watching.share import Share
        from forumspider.watching.site import Shared
        from forumspider.watching.watcher import Watcher

        request, settings = self._request, self.settings
        _warn_if_the_egg_is_shadowed()
        one_site = "site" in self.arguments
        if one_site:
            await self.memory.recall(self._take_back)
        agenda = Agenda(request.total_budget, time.time())
        shared = Shared(self, agenda, self._cold_start, request.for_all)
        watcher = Watcher(shared, Admission(settings), for_one_site=one_site)
        share = Share(watcher, self.tenancy, request.sites, settings.getfloat("FORUM_WATCH_RESCAN"))
        try:
            await watcher.run(share.run)
        except asyncio.CancelledError:
            await share.close()
            raise
        except CrawlError as error:
            # After any other end the worker's record stays, for `status --check` to find.
            if one_site and error.outcome is not Outcome.STORE_FAILURE:
                await share.close()
                await self.memory.recall(lambda store: Roster(store).withdraw([self._key()]))
            raise

    def _key(self) -> str:
        return site_key(self.arguments["site"].strip())

    def _take_back(self, store: Store) -> None:
        """To name a site undoes its being dropped or paused. To list it in a file does not."""
        site, roster = store.site(self._key()), Roster(store)
        if keys := roster.leaves().keys() & {self._key(), *(site.keys if site else ())}:
            roster.set_leave(keys, None)


def _warn_if_the_egg_is_shadowed() -> None:
    if "SCRAPYD_EGG_VERSION" in os.environ and not isinstance(__spec__.loader, zipimporter):
        logger.warning(
            "This worker runs the forumspider that is installed beside scrapyd, not the one that"
            " was deployed: uninstall it there, and start scrapyd outside the checkout."
        )


def _cold_start(path: str | None) -> "ColdStart":
    from msgspec import DecodeError

    from forumspider.scheduling.cold_start import ColdStart, shipped

    try:
        return ColdStart.load(Path(path).expanduser().read_bytes()) if path else shipped()
    except (OSError, DecodeError) as error:
        raise BadArgument(
            f"FORUM_COLD_START cannot be used ({error}); make one with `forumspider retrain`."
        ) from None
