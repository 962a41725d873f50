"""robots.txt as RFC 9309 has it: rules expire, and a file that fails allows nothing."""

import asyncio
import logging
import math
import time
from dataclasses import dataclass, field
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object

from forumspider.failures import CrawlError, Outcome, PageError
from forumspider.fetching.downloader import host_for
from forumspider.fetching.errors import download_error, status_error
from forumspider.fetching.guest import guest_of, request_for
from forumspider.fetching.headers import is_challenge
from forumspider.routes import Route

logger = logging.getLogger(__name__)

DISALLOWED = "robots.txt disallows it"
MAX_BYTES = 512 * 1024
"""What RFC 9309 asks a crawler to read at least. The rest is ignored."""
FAILURE_SECONDS = 10
"""How long a failure stands for the requests that queued behind it."""


@dataclass
class _Rules:
    parser: RobotParser | None = None
    failure: PageError | None = None
    expires: float = -math.inf
    loading: asyncio.Lock = field(default_factory=asyncio.Lock)


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent: str = crawler.settings["ROBOTSTXT_USER_AGENT"]
        self._parser_class = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        self._rules: dict[str, _Rules] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        url = urlparse_cached(request)
        address = f"{url.scheme}://{url.netloc}/robots.txt"
        rules = self._rules.get(address) or self._rules.setdefault(address, _Rules())
        if rules.expires <= time.monotonic():
            async with rules.loading:
                if rules.expires <= time.monotonic():
                    await self._refresh(rules, address, request)
        if rules.parser is None:
            failure = rules.failure
            assert failure is not None
            raise PageError(request.url, failure.reason, failure.status, failure.outcome)
        if not rules.parser.allowed(request.url, self._agent):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise PageError(request.url, DISALLOWED, outcome=Outcome.BLOCKED)

    async def _refresh(self, rules: _Rules, address: str, request: Request) -> None:
        expiry = self._crawler.settings.getfloat("FORUM_ROBOTS_EXPIRY")
        try:
            body = await self._download(address, request)
        except PageError as failure:
            # Rules that were read before go on standing.
            rules.failure = failure
            rules.expires = time.monotonic() + (expiry / 24 if rules.parser else FAILURE_SECONDS)
            return
        rules.parser = parser = build_from_crawler(self._parser_class, self._crawler, body)
        rules.expires = time.monotonic() + expiry
        host, delay = host_for(self._crawler, request), parser.crawl_delay(self._agent) or 0
        if delay > host.pace.asked_gap(guest_of(request).rate):
            logger.info("%s asks for %g s between requests (Crawl-delay).", host.name, delay)
        host.set_crawl_delay(address, delay)

    async def _download(self, address: str, cause: Request) -> bytes:
        request = request_for(Route(address), guest_of(cause))
        request.meta["dont_obey_robotstxt"] = True
        self._crawler.stats.inc_value("robotstxt/request_count")
        try:
            response = await self._crawler.engine.download_async(request)
        except (CrawlError, PageError):
            raise
        except IgnoreRequest:
            return b""  # Endless redirects count as no file.
        except Exception as error:
            raise download_error(address, error, self._crawler.settings) from error
        if (response.status >= 500 or response.status == 429) and not is_challenge(response):
            failure = status_error(address, response.status)
            failure.reason = f"its robots.txt cannot be read ({failure.reason})"
            raise failure
        return response.body[:MAX_BYTES] if 200 <= response.status < 300 else b""
