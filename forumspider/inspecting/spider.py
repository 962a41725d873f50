"""Fetches for `inspect` as a crawl does, robots.txt and pace included, and stores nothing."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from scrapy import Spider
from scrapy.settings import BaseSettings

from forumspider.console.log import calm_down
from forumspider.engines.reading import Reading
from forumspider.failures import CrawlError, PageError
from forumspider.fetching.fetcher import Fetcher
from forumspider.fetching.guest import split_password
from forumspider.pages.document import Document, Fetch
from forumspider.routes import Route

Read = Callable[[Document, Fetch], Awaitable[Reading]]


class InspectSpider(Spider):
    name = "inspect"
    result: Reading | CrawlError | None = None
    """None if it crashed or was interrupted."""

    def __init__(self, address: str, rate: float | None, read: Read) -> None:
        super().__init__()
        self._address, self._rate, self._read = address, rate, read

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        calm_down(settings)

    async def start(self) -> AsyncIterator[Any]:
        fetcher = Fetcher(self.crawler, self._address)
        if self._rate:
            fetcher.set_rate(self._rate)
        try:
            document = await _first_page(split_password(self._address)[0], fetcher.fetch)
            self.result = await self._read(document, fetcher.fetch)
        except PageError as error:
            self.result = CrawlError(error.outcome, f"Could not read {error}; check the address.")
        except CrawlError as error:
            self.result = error
        return
        yield


async def _first_page(address: str, fetch: Fetch) -> Document:
    if "://" in address:
        return await fetch(Route(address))
    try:
        return await fetch(Route(f"https://{address}"))
    except PageError as error:
        if error.status is not None:
            raise
    return await fetch(Route(f"http://{address}"))
