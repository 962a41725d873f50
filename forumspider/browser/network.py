"""A page's requests, made by Scrapy: so they obey robots.txt, the pace and the address guard."""

import time
from collections import OrderedDict
from collections.abc import Callable, Mapping

from scrapy.crawler import Crawler
from scrapy.http import Response

from forumspider.failures import CrawlError, PageError
from forumspider.fetching.errors import download_error
from forumspider.fetching.guest import Guest, request_for
from forumspider.routes import Route

CACHE_BYTES = 32 * 1024 * 1024
CACHE_SECONDS = 3600
# The crawler says who it is, in no language, and keeps the cookies and the connection itself.
_NOT_PASSED = (
    *("user-agent", "sec-ch-", "accept-language", "accept-encoding", "cookie", "host"),
    *("content-length", "connection", "if-", "range", "upgrade", "proxy-", ":"),
)


class ResponseCache:
    """Drops what was used longest ago, and everything once it is old."""

    def __init__(self) -> None:
        self._responses: OrderedDict[object, Response] = OrderedDict()
        self._bytes = 0
        self._since = time.monotonic()

    def clear(self) -> None:
        self._responses.clear()
        self._bytes, self._since = 0, time.monotonic()

    def get(self, key: object) -> Response | None:
        if time.monotonic() - self._since > CACHE_SECONDS:
            self.clear()
        if key in self._responses:
            self._responses.move_to_end(key)
        return self._responses.get(key)

    def put(self, key: object, response: Response) -> None:
        if earlier := self._responses.pop(key, None):
            self._bytes -= _size(earlier)
        self._responses[key] = response = response.replace(request=None)
        self._bytes += _size(response)
        while self._bytes > CACHE_BYTES:
            self._bytes -= _size(self._responses.popitem(last=False)[1])


def _size(response: Response) -> int:
    return len(response.body) + 16 * 1024


async def download(
    crawler: Crawler,
    guest: Guest,
    url: str,
    *,
    method: str,
    headers: Mapping[str, str],
    body: bytes | None,
    is_page: bool,
    on_sent: Callable[[], None],
) -> Response:
    """Raises PageError or CrawlError. A redirect that would send the body on is not followed."""
    request = request_for(Route(url), guest).replace(
        method=method,
        body=body,
        headers={
            name: value for name, value in headers.items() if not name.startswith(_NOT_PASSED)
        },
    )
    request.meta.update(on_sent=on_sent, is_resource=not is_page, from_browser=True)
    if method != "GET":
        request.meta["handle_httpstatus_list"] = [307, 308]
    try:
        return await crawler.engine.download_async(request)
    except (CrawlError, PageError):
        raise
    except Exception as error:
        raise download_error(url, error, crawler.settings) from error
