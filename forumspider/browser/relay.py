"""Stands between one tab and the network: what may go out, what is on its way, what went wrong."""

import asyncio
import json
import logging
import re
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from playwright.async_api import Error, Request, Route
from scrapy.http import Response, TextResponse

from forumspider.browser.cookies import CookieBridge
from forumspider.browser.network import download
from forumspider.browser.safety import may_send
from forumspider.browser.site import Site
from forumspider.failures import CrawlError, PageError
from forumspider.fetching.answers import WallError, document_from
from forumspider.fetching.errors import status_error
from forumspider.fetching.guest import Guest
from forumspider.fetching.headers import response_time

logger = logging.getLogger(__name__)

MAX_REQUESTS = 500
"""For one page or click."""
LONG_POLL_SECONDS = 15
"""A script's request that is unanswered for so long no longer holds up its page."""
_STATIC = ("script", "stylesheet")
_NEEDED = ("document", "xhr", "fetch", *_STATIC)
_LIVE = re.compile(r"/(?:message-bus|socket\.io|sockjs|signalr|cometd|cdn-cgi/(?:rum|chall))")
_TRACKERS = re.compile(
    r"(?:^|\.)(?:google-analytics|googletag\w+|googlesyndication|googleadservices|doubleclick"
    r"|adnxs|amazon-adsystem|criteo|taboola|outbrain|scorecardresearch|quantserve|hotjar"
    r"|facebook|cloudflareinsights)\.(?:com|net)$"
)
_NOT_RETURNED = ("set-cookie", "content-encoding", "content-length", "transfer-encoding", "link")


class Relay:
    def __init__(self, site: Site, guest: Guest, cookies: CookieBridge) -> None:
        self._site, self._guest, self._cookies = site, guest, cookies
        self._open: dict[asyncio.Task[None], float | None] = {}
        """When each was sent, if it may be a long poll."""
        self._redirected: dict[str, Response] = {}
        self._asked: Counter[str] = Counter()
        self.count = 0
        self.begin()

    def begin(self, *, pressed: bool = False, replaying: bool = False, own: bool = False) -> None:
        """A new action. `own`: it is a step of the user's route, which may send what it likes."""
        self._pressed, self._replaying, self._own = pressed, replaying, own
        self._asked.clear()
        self.failure: CrawlError | PageError | None = None
        """The page itself could not be had."""
        self.trouble: PageError | None = None
        """Something that its scripts asked for could not."""
        self.posted = False
        self.framed_url: str | None = None
        """Where a frame went."""

    @property
    def is_waiting(self) -> bool:
        return bool(self._open)

    async def idle(self) -> int:
        """Waits for the answers. Returns how many requests it gave up waiting for."""
        while True:
            overdue = time.monotonic() - LONG_POLL_SECONDS
            awaited = [task for task, sent in self._open.items() if sent is None or sent > overdue]
            if not awaited:
                return len(self._open)
            await asyncio.wait(awaited, timeout=1)

    def close(self) -> None:
        for task in self._open:
            task.cancel()

    def handle(self, route: Route) -> None:
        self.count += 1
        task = asyncio.create_task(self._handle(route))
        self._open[task] = None
        task.add_done_callback(self._open.pop)

    async def _handle(self, route: Route) -> None:
        # The page may have gone meanwhile.
        with suppress(Error):
            request = route.request
            try:
                if self._allows(request):
                    await self._answer(route, await self._response(request))
                    return
                self._site.count("refused_requests")
            except CrawlError as error:
                self.failure = error
            except PageError as error:
                self._note(request, error)
            # An aborted navigation leaves the page as it is.
            await route.abort("aborted")

    def _allows(self, request: Request) -> bool:
        url, kind = request.url, request.resource_type
        parts = urlsplit(url)
        if kind not in _NEEDED or parts.scheme not in ("http", "https"):
            return False
        if _TRACKERS.search(parts.hostname or "") or _LIVE.search(parts.path):
            return False
        body = (request.post_data_buffer or b"").decode(errors="replace")
        if not self._site.may_hear(url, f"{url} {body} {request.headers}"):
            return False
        if kind == "document" and not _is_top(request) and not self._site.owns(url):
            return False
        # A poll asks the same again and again, but for a time stamp.
        self._asked[same := re.sub(r"\d{10,}|0\.\d{8,}", "", url + body)] += 1
        if self._asked[same] > 3 or self._asked.total() > MAX_REQUESTS:
            return False
        is_asset = kind in _STATIC and not (self._pressed and parts.query)
        if self._own or is_asset or (_is_top(request) and self._is_opening(request)):
            return True
        familiar = kind == "document" or parts.path in self._site.posted_while_loading
        if request.method == "POST" and not self._pressed:
            if kind == "document":
                return False
            self._site.posted_while_loading.add(parts.path)
        familiar = familiar or "__VIEWSTATE" in body or "faces.ViewState" in body
        if request.method == "POST" and parts.path == urlsplit(request.frame.url).path:
            url = parts._replace(path="/").geturl()  # A page's own title may say anything.
        allowed = may_send(request.method, url, body, pressed=self._pressed, familiar=familiar)
        if not allowed:
            logger.debug("Not sent, as it may change something: %s %s", request.method, parts.path)
        return allowed

    def _is_opening(self, request: Request) -> bool:
        """The crawler's own request for a page, whatever its title says."""
        is_first = self._asked.total() == 1 and not self._pressed
        return request.method == "GET" and (is_first or request.url in self._redirected)

    async def _response(self, request: Request) -> Response:
        site, kind = self._site, request.resource_type
        if response := self._redirected.pop(request.url, None):
            return response
        key = request.url, request.post_data_buffer
        is_call = request.method == "POST" and b'"query"' not in (key[1] or b"")
        if self._pressed and not self._own and (kind == "document" or is_call):
            self.posted |= request.method == "POST"
            site.keeps_place = True
        if kind in _STATIC and "callback=" not in request.url:
            return await site.static(request.url, partial(self._download, request))
        if self._replaying and not site.keeps_place and (response := site.answers.get(key)):
            return response
        response = await self._download(request)
        if site.owns(request.url):
            site.answered_at = response_time(response)
            site.sets_cookies |= b"Set-Cookie" in response.headers
        if kind == "document":
            _check_page(request.url, response)
        if response.status >= 400:
            self._note(request, status_error(request.url, response.status))
        elif not site.keeps_place and not self._own:
            site.answers.put(key, response)
        return response

    async def _download(self, request: Request) -> Response:
        task, headers = asyncio.current_task(), await request.all_headers()
        is_page = request.resource_type == "document"

        def on_sent() -> None:
            if request.resource_type in ("xhr", "fetch") and task in self._open:
                self._open[task] = time.monotonic()

        await self._cookies.pull(headers.get("cookie", ""))
        self._site.count("requests")
        response = await download(
            self._site.crawler,
            self._guest,
            request.url,
            method=request.method,
            headers=headers,
            body=request.post_data_buffer,
            is_page=is_page,
            on_sent=on_sent,
        )
        await self._cookies.push()
        return response

    async def _answer(self, route: Route, response: Response) -> None:
        request = route.request
        if request.resource_type == "document":
            if response.url.partition("#")[0] != request.url:
                # Scrapy has followed the redirects, and the page must know where it stands.
                self._redirected[response.url.partition("#")[0]] = response
                self._site.count("redirects")
                target = json.dumps(response.url).replace("<", r"\u003c")
                body = f"<script>location.replace({target})</script>"
                return await route.fulfill(content_type="text/html", body=body)
            if self._pressed and request.method == "GET" and not _is_top(request):
                self.framed_url = self.framed_url or response.url
        if 300 <= response.status < 400:
            return await route.abort("aborted")
        headers = {
            name.lower(): value
            for name, value in response.headers.to_tuple_list()
            if name.lower() not in _NOT_RETURNED
        }
        if isinstance(response, TextResponse) and "content-type" not in headers:
            headers["content-type"] = "text/html" if _is_top(request) else "text/plain"
        return await route.fulfill(status=response.status, headers=headers, body=response.body)

    def _note(self, request: Request, error: PageError) -> None:
        if request.resource_type == "document" and (_is_top(request) or self._pressed):
            self.failure = self.failure or error
        elif request.resource_type != "stylesheet" and self._site.owns(request.url):
            path = urlsplit(request.url).path
            if not self._pressed:
                self._site.refused_while_loading.add(path)
            elif path in self._site.refused_while_loading and not error.is_passing:
                return  # A poll, and not what the click asked for.
            worse = self.trouble is None or self.trouble.status in (404, 410)
            self.trouble = error if worse else self.trouble


def _is_top(request: Request) -> bool:
    return request.resource_type == "document" and request.frame.parent_frame is None


def _check_page(url: str, response: Response) -> None:
    """A challenge is never run: that would be to evade it."""
    try:
        document_from(url, response)
    except WallError as error:
        if error.document is None:
            raise
