"""A visit's archive: pages go to WARC as they arrive, and files are fetched after the posts."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, cast
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.http import Response
from warcio.recordloader import ArcWarcRecord

from forumspider.archiving import assets, records
from forumspider.archiving.catalogue import Catalogue, Wanted
from forumspider.archiving.credentials import Scrubber
from forumspider.archiving.downloads import Downloads
from forumspider.archiving.layout import FILES, PAGES, SiteFolder
from forumspider.archiving.notes import SiteNote
from forumspider.archiving.warc_file import WarcSeries
from forumspider.console.text import counted
from forumspider.failures import CrawlError
from forumspider.fetching.guest import Guest
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.store.changes import START, changed_after
from forumspider.store.protocols import Store
from forumspider.store.queries import Selection
from forumspider.store.records import SiteRecord
from forumspider.visits.report import Report

if TYPE_CHECKING:
    from forumspider.spiders.base import VisitSpider

FILES_A_POLL = 50
"""Under `watch`, so that a backlog of files never keeps new posts waiting for long."""
_VARIANTS = 30
"""Of one path, for pages that add a random number to every file's address."""

# Kept for the process, so that the many short visits of `watch` share a file.
_series = cache(WarcSeries)


class ArchiveKeeper:
    def __init__(self, crawler: Crawler, guest: Guest, site: SiteRecord, *, pictures: bool) -> None:
        """Without `pictures`, only those in stored posts are saved, and none from whole pages."""
        self._crawler, self._guest, self._site = crawler, guest, site
        self._spider = cast("VisitSpider", crawler.spider)
        self._folder = SiteFolder.within(site.arguments["archive"], site.id)
        self._catalogue = Catalogue(self._folder)
        self._pictures = pictures
        self._noted: SiteNote | None = None
        self._seen: set[str] = set()
        self._variants: Counter[str] = Counter()

    def is_empty(self) -> bool:
        return not self._folder.warcs(PAGES)

    def keep(self, route: Route, document: Document) -> None:
        self._append(records.page_records(route, document, Scrubber(self._guest, document.source)))
        self._crawler.stats.inc_value("archive/pages")
        if not document.text[:100].lstrip().startswith(("{", "[")):
            needs = assets.of_page(document, pictures=self._pictures)
            if new := [wanted for wanted in needs if self._is_new(wanted)]:
                self._catalogue.want(new)

    def note_missing(self, route: Route) -> None:
        self._append([records.missing_record(route, Scrubber(self._guest))])

    async def fetch_files(self, report: Report, check: Callable[[], None], again: bool) -> None:
        await self._spider.memory.recall(self._want_posted_files)
        if again:
            self._catalogue.retry_all()
        downloads = Downloads(self._crawler, self._guest, self._folder, self._keep_file)
        downloads.own_hosts.add(urlsplit(self._site.home).hostname or "")
        try:
            await downloads.run(check, FILES_A_POLL if self._spider.endless else None)
        finally:
            report.files = downloads.saved
            report.notes.append(self._summary(downloads))

    def _append(self, page: list[ArcWarcRecord]) -> None:
        """Each file says whose pages it has and how they were read, so it can stand alone."""
        series, note = _series(self._folder, PAGES), SiteNote.of(self._site)
        if series.append(page) or note != self._noted:
            self._noted = note
            series.append([records.site_record(note)])

    def _keep_file(self, response: Response) -> None:
        exchange = records.exchange_records(response, Scrubber(self._guest, response))
        _series(self._folder, FILES).append(exchange)

    def _is_new(self, wanted: Wanted) -> bool:
        path = wanted.url.partition("?")[0]
        if wanted.url in self._seen or self._variants[path] >= _VARIANTS:
            return False
        self._seen.add(wanted.url)
        self._variants[path] += 1
        return True

    def _want_posted_files(self, store: Store) -> None:
        """Those of the posts that have changed since this was last done."""
        everything = Selection(sites=(self._site.id,), deleted=True)
        marks, _, cursor = (self._catalogue.cursor() or f"0 {START}").partition(" ")
        forgotten = str(len(store.forgotten(self._site.id).marks))
        if marks != forgotten:
            self._catalogue.drop_unfetched()
            cursor = START
        try:
            selection, cursor = changed_after(store.queries, cursor, everything)
        except CrawlError:  # The folder was filled from another store.
            selection, cursor = changed_after(store.queries, START, everything)
        posts = store.queries.posts(selection)
        wanted = (file for _, post in posts for file in assets.of_post(post.body))
        self._catalogue.want(wanted, f"{forgotten} {cursor}")

    def _summary(self, downloads: Downloads) -> str:
        saved = f"The archive is in {self._folder.path}: {counted(downloads.saved, 'new file')}"
        if not downloads.missed:
            return f"{saved}."
        reasons = "; ".join(f"{n:,}: {reason}" for reason, n in downloads.missed.most_common(3))
        return f"{saved}, and {downloads.missed.total():,} not to be had ({reasons})."
