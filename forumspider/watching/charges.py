"""Keeps a watcher's sites in step with the catalogue, and reports on their enrolments."""

import asyncio
import logging
from collections.abc import Iterable, Mapping, Sequence, Set

from msgspec.structs import replace

from forumspider.failures import CrawlError, Outcome
from forumspider.fleet.hosts import server_of
from forumspider.fleet.leaseholder import Hold
from forumspider.fleet.roster import Enrolment, Roster
from forumspider.fleet.tenure import Tenancy
from forumspider.visits.ids import site_key
from forumspider.watching.catalogue import Catalogue, Entry
from forumspider.watching.site import SiteWatch
from forumspider.watching.watcher import Watcher

logger = logging.getLogger(__name__)


class Charges:
    def __init__(
        self, watcher: Watcher, tenancy: Tenancy, given: Sequence[Mapping[str, str]]
    ) -> None:
        self._watcher, self._fences = watcher, tenancy.fences
        self._recall = tenancy.leases.store.recall
        self._entries: dict[SiteWatch, Entry] = {}
        self._refused: dict[str, Enrolment] = {}
        self._typed = {server_of(site["site"]): site["site"] for site in given}
        """They may hold passwords, which only this process knows."""

    @property
    def crawling(self) -> set[str]:
        """The hosts with a site that has yet to be read up to date."""
        return {entry.host for site, entry in self._entries.items() if site.crawls_next}

    async def admit(self, entries: Iterable[Entry], hold: Hold) -> None:
        """Those that are not watched already."""
        watcher = self._watcher
        for entry in entries:
            if entry.site_id and watcher.watches(entry.site_id):
                continue
            key = site_key(entry.address)
            if key in watcher.sites or key in self._refused:
                continue
            try:
                site = await watcher.admit(entry.arguments, self._typed.get(server_of(key)))
            except CrawlError as error:
                self._refuse(key, entry, error)
                continue
            if site:
                self._entries[site] = entry
                if site.site_id:
                    self._fences[site.site_id] = hold.lease
            await asyncio.sleep(0)

    async def retire_all_but(self, catalogue: Catalogue, hosts: Set[str]) -> None:
        """Returns once the polls of the retired have ended, and their schedules are queued."""
        for site, entry in list(self._entries.items()):
            current = self._watcher.sites.get(site.key) is site
            if not current and not site.left_out:
                del self._entries[site]
            elif current and not (entry.host in hosts and _stands(site, entry, catalogue)):
                del self._entries[site]
                await self._watcher.retire(site)

    async def settle(self, catalogue: Catalogue) -> bool:
        """Withdraws the enrolments that went well, and notes why others did not. True if any."""
        done, failing, self._refused = [], self._refused, {}
        for site, entry in list(self._entries.items()):
            if site.left_out:
                del self._entries[site]
            if not entry.enrolment or not _stands(site, entry, catalogue):
                continue
            failure = site.scheduler.state.failure
            if site.site_id and not site.crawls_next:
                await site.save()
                done.append(site.key)
                del catalogue.enrolled[site.key]
                catalogue.add_stored(site.site_id, site.address)
                self._entries[site] = Entry(site.address, entry.host, site.site_id)
            elif site.left_out or (failure and failure != entry.enrolment.failure):
                entry.enrolment.failure, entry.enrolment.left_out = failure, site.left_out
                failing[site.key] = entry.enrolment
        for key in [key for key, enrolment in failing.items() if enrolment.left_out]:
            catalogue.enrolled.pop(key, None)
        if done:
            await self._recall(lambda store: Roster(store).withdraw(done))
        if failing:
            await self._recall(lambda store: Roster(store).annotate(failing))
        return bool(done or failing)

    def _refuse(self, key: str, entry: Entry, error: CrawlError) -> None:
        if error.outcome is Outcome.STORE_FAILURE or self._watcher.has_one_task:
            raise error
        logger.warning("%s is left out of the watch: %s", entry.address, error)
        if entry.enrolment:
            self._refused[key] = replace(entry.enrolment, failure=str(error), left_out=True)


def _stands(site: SiteWatch, entry: Entry, catalogue: Catalogue) -> bool:
    """The entry by which the site was admitted is still the catalogue's word on it."""
    if entry.enrolment:
        latest = catalogue.enrolled.get(site.key)
        enrolment = latest.enrolment if latest else None
        return enrolment is not None and enrolment.added_at == entry.enrolment.added_at
    stored = catalogue.stored.get(site.site_id or "")
    return stored is not None and stored.host == entry.host
