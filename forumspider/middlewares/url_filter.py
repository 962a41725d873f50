"""What the URL filters share: a drop is counted by its reason, and ends the fetch at once."""

import logging
from typing import NoReturn, Self

from scrapy import Request
from scrapy.crawler import Crawler

from forumspider.failures import Dropped
from forumspider.fetching.guest import route_of
from forumspider.routes import Route

logger = logging.getLogger(__name__)

STATS_PREFIX = "filters/"
redirect_dropped = object()
"""A signal: the site has answered a request, and yet no response will be received."""


class UrlFilter:
    name: str

    def __init__(self, crawler: Crawler) -> None:
        self._stats, self._signals = crawler.stats, crawler.signals

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        route = route_of(request)
        # A browser's steps may begin on any page, such as the login form.
        if route is not None and not route.steps and not route.session:
            self.judge(request, route)

    def judge(self, request: Request, route: Route) -> None:
        """Calls `drop`, or returns."""
        raise NotImplementedError

    def drop(self, request: Request, route: Route, reason: str, same_as: str = "") -> NoReturn:
        self._stats.inc_value(f"{STATS_PREFIX}{self.name}/{reason}")
        logger.debug("Dropped (%s: %s): %s", self.name, reason, request.url)
        if is_redirected(request):
            self._signals.send_catch_log(redirect_dropped, request=request)
        raise Dropped(route.url, f"{self.name}: {reason}", is_redirected(request), same_as)


def screen(crawler: Crawler, request: Request) -> None:
    """For a page that is to be fetched by other means. Raises Dropped."""
    for middleware in crawler.engine.downloader.middleware.middlewares:
        if isinstance(middleware, UrlFilter):
            middleware.process_request(request)


def is_redirected(request: Request) -> bool:
    return "redirect_urls" in request.meta


def is_first_try(request: Request) -> bool:
    """What was learned meanwhile must not turn a redirect or a retry into a drop."""
    return not request.meta.keys() & {"redirect_urls", "retry_times", "pause_times"}
