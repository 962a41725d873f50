"""Visiting a site again, in its archive."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from forumspider.archiving.layout import PAGES
from forumspider.archiving.mending import Archived, Mending
from forumspider.archiving.replay import NOT_ARCHIVED, Replay, load
from forumspider.failures import CrawlError, Outcome
from forumspider.pages.records import BoardRow, ThreadRow
from forumspider.routes import Route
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


def reparse(store: Store, paths: Iterable[Path], arguments: Mapping[str, str]) -> Reparsed:
    """Raises CrawlError if the pages cannot be read as a forum."""
    paths = list(paths)
    replay = Replay(paths)
    if replay.site is None:
        problem = f"{paths[0]} holds no pages that forumspider archived: name another archive."
        raise CrawlError(Outcome.BAD_ARGUMENT, problem)
    site = _stored_site(store, replay.site.record())
    address = site.home if Route(site.home) in replay else replay.site.address
    threads = Archived(replay)
    memory = Mending(store, replay, threads)
    ports = Ports(replay.fetch, memory, lambda: datetime.now(UTC), lambda rate: None, width=1)
    visit = _Revisit({**arguments, "site": address, "full": "1"}, ports, threads, replay)
    report = asyncio.run(visit.run())
    if report.outcome not in (Outcome.COMPLETE, Outcome.PARTIAL):
        raise CrawlError(report.outcome or Outcome.PARTIAL, _in_archive_terms(report.message))
    return Reparsed(
        site.id,
        report.threads,
        memory.new,
        memory.mended,
        memory.gone,
        len(threads.passed_over),
        len(threads.absent),
        report.failed,
        replay.spoilt,
    )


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
        site = context.ledger.site
        # The program itself may have been mended, so even the same profile may read otherwise.
        site.edition += 1
        site.sweep = context.sweep = context.ledger.visit
        tree, lists = context.ledger.boards, dict(site.lists)
        boards = [replace(board) for board in tree]
        await BoardCrawl(context).run(entry)
        if await self._note_unlisted(context):
            context.sweep = 0
            await BoardCrawl(context).run(entry)
        # Updates archive only the top of a list, so its later pages are old, or were never fetched.
        # How far the lists have been read is therefore left as the crawls left it.
        site.lists = site.lists | lists
        for old in boards:
            tree.update(tree.by_id[old.id], **{name: getattr(old, name) for name in _LIST_STATE})
        failed = self.report.failed
        self.report.failed = [miss for miss in failed if context.reader.thread_key(miss.url)]

    async def _note_unlisted(self, context: Context) -> bool:
        """A thread that sank from a list's first page is only on earlier copies of that page."""
        ledger, found = context.ledger, False
        sightings = Sightings(context, Backlog(context))
        for route, copies in self._replay.history():
            if context.reader.thread_key(route.url):
                continue
            for copy in reversed(copies[:-1]):
                page = context.read_list(load(copy))
                known = await ledger.threads_by_key([row.key for row in page.threads])
                rows = [r for r in page.threads if r.key not in known and r.route in self._replay]
                if rows:
                    await sightings.note(rows, ledger.boards.by_key.get(page.key or ""))
                    found = True
        return found
