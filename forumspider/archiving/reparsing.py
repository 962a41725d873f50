"""Visiting a site again, in its archive."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace
from scrapy.settings import BaseSettings

from forumspider.archiving.layout import PAGES
from forumspider.archiving.listings import Listings
from forumspider.archiving.mending import Archived, Mending
from forumspider.archiving.replay import NOT_ARCHIVED, Replay
from forumspider.failures import BadArgument, CrawlError, Outcome
from forumspider.fleet.identity import this_process
from forumspider.fleet.leaseholder import Leaseholder
from forumspider.fleet.tenure import Tenancy
from forumspider.pages.document import Document
from forumspider.pages.records import BoardRow, Page, ThreadRow
from forumspider.routes import Route
from forumspider.store.groups import in_groups
from forumspider.store.protocols import Store
from forumspider.store.records import Batch, SiteRecord
from forumspider.visits.backlog import Backlog
from forumspider.visits.context import Context
from forumspider.visits.crawl import BoardCrawl
from forumspider.visits.ports import Ports
from forumspider.visits.report import Miss
from forumspider.visits.sightings import Sightings
from forumspider.visits.visit import Visit

SPIDER = "reparse"
_LIST_STATE = ("owed", "failure", "strikes", "skipped", "paging", "read", "read_at", "unlisted")


@dataclass
class Reparsed:
    site: str
    threads: int
    new: int
    mended: int
    gone: int
    passed_over: int
    """Stored threads that were left as they are, since the archive is behind the store."""
    absent: int
    """Threads that are listed, but were never fetched."""
    failed: list[Miss]
    spoilt: list[Path]


def archives_in(folder: Path) -> list[list[Path]]:
    """The WARC files of each site, in an archive folder, in a site's own, or in a single file."""
    if folder.is_file():
        return [[folder]]
    sites: dict[Path, list[Path]] = {}
    for path in sorted(folder.rglob(f"*-{PAGES}.warc.gz")):
        sites.setdefault(path.parent, []).append(path)
    return list(sites.values())


async def reparse(
    store: Store, paths: Iterable[Path], arguments: Mapping[str, str], settings: BaseSettings
) -> Reparsed:
    """Raises CrawlError if the pages cannot be read as a forum, or a crawl keeps the site."""
    paths = list(paths)
    replay = Replay(paths)
    if replay.site is None:
        problem = f"{paths[0]} holds no pages that forumspider archived: name another archive."
        raise BadArgument(problem)
    site = _stored_site(store, replay.site.record())
    address = site.home if Route(site.home) in replay else replay.site.address
    threads = Archived(replay)
    memory = Mending(store, replay, threads)
    async with _leased(address, replay, memory, settings) as ports:
        given = {**arguments, "site": address, "full": "1"}
        report = await _Revisit(given, ports, threads, replay).run()
    if report.outcome not in (Outcome.COMPLETE, Outcome.PARTIAL):
        raise CrawlError(report.outcome or Outcome.PARTIAL, _in_archive_terms(report.message))
    return Reparsed(
        site.id,
        len(threads.before),
        memory.new,
        len(memory.mended),
        len(memory.gone),
        len(threads.passed_over),
        len(threads.absent),
        report.failed,
        replay.spoilt,
    )


@asynccontextmanager
async def _leased(
    address: str, replay: Replay, memory: Mending, settings: BaseSettings
) -> AsyncIterator[Ports]:
    """It writes the site's state as a crawl does, so it takes turns with crawls."""
    ports = Ports(replay.fetch, memory, lambda: datetime.now(UTC), lambda rate: None, width=1)
    holder = this_process(SPIDER, settings["FORUM_NODE"])
    leases = Leaseholder(memory, holder, max(settings.getfloat("FORUM_LEASE_SECONDS"), 1))
    tenancy = Tenancy(leases, memory.fences, settings.getfloat("FORUM_LEASE_WAIT"))
    renewing = asyncio.create_task(leases.keep())
    try:
        async with tenancy.of(address, ports) as leased:
            yield leased
    finally:
        renewing.cancel()


def _stored_site(store: Store, archived: SiteRecord) -> SiteRecord:
    """A store that has never seen the site begins with what the archive says of it."""
    for key in archived.keys:
        if site := store.site(key):
            return site
    store.write([Batch(site_id=archived.id, site=archived)])
    return archived


def _in_archive_terms(message: str) -> str:
    if NOT_ARCHIVED not in message:
        return message
    cause = message.partition(": ")[2].rpartition(";")[0]
    return f"The forum cannot be opened: {cause}; give a profile that needs no other pages."


class _Revisit(Visit):
    def __init__(
        self, arguments: Mapping[str, str], ports: Ports, threads: Archived, replay: Replay
    ) -> None:
        super().__init__(arguments, ports, threads, SPIDER)
        self._replay = replay

    async def cover(self, context: Context, entry: BoardRow | ThreadRow | None) -> None:
        listings = await asyncio.to_thread(Listings, self._replay, context.reader)
        self._replay.unite(context.reader.thread_key, listings.addresses)
        context = _Reading(**vars(context), listings=listings)
        site, tree = context.ledger.site, context.ledger.boards
        # The program itself may have been mended, so even the same profile may read otherwise.
        site.edition += 1
        site.sweep = context.sweep = context.ledger.visit
        lists, boards = dict(site.lists), [replace(board) for board in tree]
        await BoardCrawl(context).run(entry)
        if await self._note_unlisted(context, listings):
            context.sweep = 0
            await BoardCrawl(context).run(entry)
        # A list's later pages are old, or were never fetched. So how far the lists have been read
        # is left as the crawls left it, and a list page that is not there is no failure.
        site.lists = site.lists | lists
        for old in boards:
            tree.update(tree.by_id[old.id], **{name: getattr(old, name) for name in _LIST_STATE})
        failed = self.report.failed
        self.report.failed = [miss for miss in failed if context.reader.thread_key(miss.url)]

    async def _note_unlisted(self, context: Context, listings: Listings) -> bool:
        """A thread that sank from a list's first page is only on earlier copies of that page."""
        ledger, found = context.ledger, False
        sightings = Sightings(context, Backlog(context))
        for board_key, listed in sorted(listings.rows.items(), key=lambda one: one[0] is None):
            for rows in in_groups((row for _, row in listed.values()), 500):
                known = await ledger.threads_by_key([row.key for row in rows])
                if new := [r for r in rows if r.key not in known and r.route in self._replay]:
                    await sightings.note(new, ledger.boards.by_key.get(board_key or ""))
                    found = True
        return found


@dataclass(kw_only=True)
class _Reading(Context):
    listings: Listings

    def read_list(self, document: Document) -> Page:
        return self.listings.without_stale_rows(super().read_list(document), document)
