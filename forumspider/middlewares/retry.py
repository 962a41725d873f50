"""Tries a failed request again, after a wait that doubles and is jittered."""

import asyncio
import random
from typing import Self

from scrapy import Request, exceptions
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import load_object

from forumspider.fetching.downloader import host_for
from forumspider.fetching.errors import tls_fault
from forumspider.fetching.guest import guest_of
from forumspider.fetching.headers import is_challenge, retry_after

LEAST_WAIT = 0.1
LONGEST_WAIT = 60
PAUSES = 6
"""A pause that the host asks for is no failure, so it has a count of its own."""
_NOBODY_THERE = (exceptions.CannotResolveHostError, exceptions.DownloadConnectionRefusedError)


class BackoffMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._times = settings.getint("RETRY_TIMES")
        self._statuses = {int(status) for status in settings.getlist("RETRY_HTTP_CODES")}
        self._errors = tuple(map(load_object, settings.getlist("RETRY_EXCEPTIONS")))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("RETRY_ENABLED"):
            raise exceptions.NotConfigured
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status not in self._statuses or is_challenge(response):
            return response
        if retry_after(response) is not None:
            # The host is paused by now, and the request will wait its turn there.
            return self._again(request, "pause_times", PAUSES) or response
        return await self._back_off(request) or response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if not isinstance(exception, self._errors) or tls_fault(exception):
            return None
        if isinstance(exception, _NOBODY_THERE) and not guest_of(request).answered:
            # Most likely a mistyped address or the wrong scheme, whose user is waiting to hear.
            return None
        return await self._back_off(request)

    async def _back_off(self, request: Request) -> Request | None:
        again = self._again(request, "retry_times", self._times)
        if again:
            pace = host_for(self._crawler, request).pace
            first = max(LEAST_WAIT, pace.asked_gap(guest_of(request).rate))
            wait = min(LONGEST_WAIT, first * 2 ** (again.meta["retry_times"] - 1))
            await asyncio.sleep(wait * random.uniform(1, 2))
        return again

    def _again(self, request: Request, counter: str, times: int) -> Request | None:
        done = request.meta.get(counter, 0)
        if done >= times:
            self._crawler.stats.inc_value("retry/max_reached")
            return None
        self._crawler.stats.inc_value("retry/count")
        return request.replace(meta={**request.meta, counter: done + 1})
