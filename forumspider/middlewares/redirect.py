"""Scrapy's redirects, with the limit named when it is passed."""

from scrapy import Request
from scrapy.downloadermiddlewares import redirect
from scrapy.exceptions import IgnoreRequest


class PlainRedirects(redirect.BaseRedirectMiddleware):
    def _spider_opened(self) -> None:
        """No Referer is ever sent, so Scrapy need not warn that its middleware is off."""

    def _redirect(self, redirected: Request, request: Request, reason: str | int) -> Request:
        try:
            return super()._redirect(redirected, request, reason)
        except IgnoreRequest:
            limit = self.max_redirect_times
            raise IgnoreRequest(f"more than {limit} redirects (REDIRECT_MAX_TIMES)") from None


class RedirectMiddleware(PlainRedirects, redirect.RedirectMiddleware):
    pass
