"""Fetches for `inspect` as a crawl does, robots.txt and pace included, and stores nothing."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from forumspider.access import SiteAccess
from forumspider.engines.reading import Reading
from forumspider.errand import Errand
from forumspider.failures import CrawlError, PageError
from forumspider.fetching.fetcher import Fetcher
from forumspider.pages.document import Document, Fetch
from forumspider.routes import Route
from forumspider.urls.passwords import split_password
from forumspider.visits.options import Options

Read = Callable[[Document, Fetch], Awaitable[Reading]]


class InspectSpider(Errand[Reading]):
    name = "inspect"

    def __init__(self, options: Options, rendering: str | None, read: Read) -> None:
        super().__init__()
        self._options, self._rendering, self._read = options, rendering, read

    async def carry_out(self) -> Reading:
        fetcher = Fetcher(self.crawler, self._options.site)
        access = SiteAccess(self.crawler, fetcher)
        if self._options.rate:
            fetcher.set_rate(self._options.rate)
        try:
            address = split_password(self._options.site)[0]
            access.begin(replace(self._options, site=address), self._rendering)
            document = await _first_page(address, access.fetch)
            if access.render_all_if(document):
                document = await _first_page(address, access.fetch)
            return await self._read(document, access.fetch)
        except PageError as error:
            raise CrawlError(error.outcome, f"Could not read {error}; check the address.") from None


async def _first_page(address: str, fetch: Fetch) -> Document:
    if "://" in address:
        return await fetch(Route(address))
    try:
        return await fetch(Route(f"https://{address}"))
    except PageError as error:
        if error.status is not None:
            raise
    return await fetch(Route(f"http://{address}"))
