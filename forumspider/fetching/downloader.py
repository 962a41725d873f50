"""Scrapy's downloader, with hosts in place of slots.

Slots cannot be paused, forget their pace when idle, and jitter it below the delay.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable

from scrapy import Request, Spider, signals
from scrapy.core.downloader import Downloader
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from forumspider.fetching.guest import guest_of, host_of
from forumspider.fetching.host import Host


class PacedDownloader(Downloader):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._hosts: dict[str, Host] = {}
        self._connections = asyncio.Semaphore(self.total_concurrency or sys.maxsize)
        self.permit: Callable[[str], Awaitable[None]] | None = None
        """Awaited with the host's name at the last moment, as a request may have queued long."""

    def host(self, request: Request) -> Host:
        name = host_of(request)
        if name not in self._hosts:
            self._hosts[name] = Host(name, self.settings)
        return self._hosts[name]

    def fetch(self, request: Request, spider: Spider | None = None) -> Deferred[Response | Request]:
        return deferred_from_coro(self._fetch(request))

    async def _fetch(self, request: Request) -> Response | Request:
        self.active.add(request)
        try:
            return await self.middleware.download_async(self._send, request)
        finally:
            self.active.remove(request)

    async def _send(self, request: Request) -> Response:
        host, rate = self.host(request), guest_of(request).rate
        self._signal(signals.request_reached_downloader, request=request)
        try:
            async with host.seats:
                await host.take_turn(rate, self._connections)
                return await self._transfer(request, host, rate)
        finally:
            self._signal(signals.request_left_downloader, request=request)

    async def _transfer(self, request: Request, host: Host, rate: float | None) -> Response:
        began = time.monotonic()
        if on_sent := request.meta.get("on_sent"):
            on_sent()
        try:
            if self.permit:
                await self.permit(host.name)
            response = await self.handlers.download_request_async(request)
        except Exception:
            host.pace.failed()
            raise
        finally:
            self._connections.release()
        host.heard(response, time.monotonic() - began, rate)
        self._signal(signals.response_downloaded, response=response, request=request)
        return response

    def _signal(self, signal: object, **arguments: object) -> None:
        self.signals.send_catch_log(signal, spider=self.crawler.spider, **arguments)


def downloader_of(crawler: Crawler) -> PacedDownloader:
    downloader = crawler.engine.downloader
    assert isinstance(downloader, PacedDownloader)
    return downloader


def host_for(crawler: Crawler, request: Request) -> Host:
    return downloader_of(crawler).host(request)
