"""Keeps each visit's cookies in its own jar."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from forumspider.fetching.guest import guest_of


class SiteCookiesMiddleware:
    """No jar is shared between sites, so the public suffix list, a download, is not needed."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> None:
        request.headers.pop(b"Cookie", None)
        guest_of(request).jar.add_cookie_header(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers:
            guest_of(request).jar.extract_cookies(response, request)
        return response
