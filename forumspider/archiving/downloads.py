"""One pass over the files that an archive is owed."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from forumspider.archiving import assets
from forumspider.archiving.catalogue import Catalogue, Kind, Wanted
from forumspider.archiving.file_pipeline import ArchiveFilesPipeline, FileItem
from forumspider.archiving.layout import SiteFolder
from forumspider.console.text import counted
from forumspider.failures import CrawlError, Dropped, Outcome, PageError
from forumspider.fetching.guest import Guest
from forumspider.tasks import task_group

logger = logging.getLogger(__name__)

FAILURES_IN_A_ROW = 10
"""A host that fails or refuses so often is left alone until the next crawl."""
_SECONDS_A_WORD = 60
_OF_ONE_STYLESHEET = 500
_AT_A_TIME = 200
_AT_ONCE = 6
"""Each is held in memory whole."""


class Downloads:
    def __init__(
        self,
        crawler: Crawler,
        guest: Guest,
        folder: SiteFolder,
        keep: Callable[[Response], None],
    ) -> None:
        self._guest, self._keep = guest, keep
        # `rate` and the login were given for the forum, not for the hosts that its members use.
        self._stranger = replace(guest, rate=None, login=None, jar=CookieJar(), answered=False)
        self._crawler, self._folder = crawler, folder
        self._catalogue = Catalogue(folder)
        self._pipeline: ArchiveFilesPipeline | None = None
        self._failures: Counter[str] = Counter()
        self.own_hosts = {guest.host}
        self._next_word = time.monotonic() + _SECONDS_A_WORD / 12
        self.saved = 0
        self.missed: Counter[str] = Counter()
        """By reason."""

    async def run(self, check: Callable[[], None], limit: int | None) -> None:
        """`check` raises when nothing more is to be fetched."""
        for kind in Kind:
            done = self.saved + self.missed.total()
            owed = islice(self._owed(kind), None if limit is None else max(0, limit - done))
            async with task_group() as group:
                for _ in range(_AT_ONCE):
                    group.create_task(self._work(owed, check))

    def _owed(self, kind: Kind) -> Iterator[Wanted]:
        after = 0
        while some := self._catalogue.owed(kind, after, _AT_A_TIME):
            after = some[-1][0]
            for _, wanted in some:
                if self._failures[_host(wanted.url)] < FAILURES_IN_A_ROW:
                    yield wanted

    async def _work(self, owed: Iterator[Wanted], check: Callable[[], None]) -> None:
        for wanted in owed:
            check()
            self._announce()
            is_own = _host(wanted.url) in self.own_hosts
            if wanted.kind is Kind.POSTED and is_own and assets.may_be_a_command(wanted.url):
                self._miss(wanted, Dropped(wanted.url, "it may change something"))
                continue
            self._pipeline = self._pipeline or ArchiveFilesPipeline(self._folder, self._crawler)
            item = FileItem(wanted.url, self._guest if is_own else self._stranger)
            await self._pipeline.process_item(item)
            if item.error is not None:
                self._miss(wanted, item.error)
            elif item.response is not None and item.path is not None:
                self._save(wanted, item.response, item.path)

    def _announce(self) -> None:
        """The progress bar counts pages, so it stands still from here on."""
        if self._next_word <= time.monotonic():
            self._next_word = time.monotonic() + _SECONDS_A_WORD
            saved = counted(self.saved, "file")
            logger.info("The posts are stored; now saving their files (%s so far).", saved)

    def _save(self, wanted: Wanted, response: Response, path: str) -> None:
        self._keep(response)
        if wanted.kind in (Kind.STYLE, Kind.IMPORTED_STYLE):
            css = response.body.decode(errors="replace")
            needs = assets.of_stylesheet(response.url, css, imports=wanted.kind is Kind.STYLE)
            self._catalogue.want(islice(needs, _OF_ONE_STYLESHEET))
        self._catalogue.saved(wanted.url, path)
        self._failures[_host(wanted.url)] = 0
        self.saved += 1

    def _miss(self, wanted: Wanted, error: PageError | CrawlError) -> None:
        host = _host(wanted.url)
        if isinstance(error, CrawlError):
            if error.outcome is Outcome.STORE_FAILURE:
                raise error
            self._failures[host] = FAILURES_IN_A_ROW
            self.missed["its host cannot be asked for now"] += 1
            return
        for_good = isinstance(error, Dropped) or error.status in (200, 404, 410, 413)
        self._failures[host] += not for_good and (
            error.status is not None or error.outcome is Outcome.UNREACHABLE
        )
        self._catalogue.failed(wanted.url, error.reason, for_good=for_good)
        self.missed[error.reason] += 1


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""
