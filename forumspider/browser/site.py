"""What the tabs of one visit share."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from forumspider.browser.network import ResponseCache
from forumspider.fetching.guest import Guest
from forumspider.logins.jar import same_site

if TYPE_CHECKING:
    from playwright.async_api import StorageState


@dataclass(eq=False)
class Site:
    crawler: Crawler
    guest: Guest
    scripts: ResponseCache
    """Scripts and styles, which outlast a visit."""
    timezone: str | None = None
    logged_in: bool = False
    storage: "StorageState | None" = None
    """What a login left in the browser, apart from cookies."""
    secrets: tuple[str, ...] = ()
    """Ways of writing the password."""
    hosts: set[str] = field(default_factory=set)
    """Beside the guest's: where its address redirects, or where its login route starts."""
    keeps_place: bool = False
    """The server may know where each session stands, so it must hear every step of a route."""
    sets_cookies: bool = False
    answers: ResponseCache = field(default_factory=ResponseCache)
    """What a route needs on the way to its page."""
    answered_at: datetime | None = None
    """The server's own time, by its latest answer."""
    posted_while_loading: set[str] = field(default_factory=set)
    refused_while_loading: set[str] = field(default_factory=set)
    _loading: defaultdict[str, asyncio.Lock] = field(
        default_factory=lambda: defaultdict(asyncio.Lock)
    )

    @property
    def one_tab(self) -> bool:
        """Two tabs of one session would move each other."""
        return self.logged_in and self.keeps_place

    def guest_for_tab(self) -> Guest:
        """Without a login each tab is a session of its own, and so cannot disturb another."""
        return self.guest if self.logged_in else replace(self.guest, jar=CookieJar())

    def owns(self, url: str) -> bool:
        host = urlsplit(url).hostname or ""
        return any(same_site(host, own) for own in (self.guest.host, *self.hosts))

    def may_hear(self, url: str, message: str) -> bool:
        return self.owns(url) or not any(secret in message for secret in self.secrets)

    async def static(self, url: str, download: Callable[[], Awaitable[Response]]) -> Response:
        async with self._loading[url]:
            response = self.scripts.get((self.guest.host, url)) or await download()
            if response.status in (200, 404):
                self.scripts.put((self.guest.host, url), response)
        self._loading.pop(url, None)
        return response

    def count(self, name: str) -> None:
        self.crawler.stats.inc_value(f"browser/{name}")
