"""Follows a page that is nothing but a `<meta refresh>`, as often stands before a forum."""

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response

from forumspider.middlewares.redirect import PlainRedirects

STUB_BYTES = 2048


class RefreshStubMiddleware(PlainRedirects, MetaRefreshMiddleware):
    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        if response.status != 200 or len(response.body) > STUB_BYTES:
            return response
        return super().process_response(request, response)
