"""Drops links that would change something, and those that lead to no post of their own."""

from scrapy import Request

from forumspider.fetching.guest import guest_of
from forumspider.filtering.lead import Lead
from forumspider.filtering.noise import ACTION, plain_noise
from forumspider.middlewares.url_filter import UrlFilter, is_redirected
from forumspider.routes import Route


class NoiseMiddleware(UrlFilter):
    name = "noise"

    def judge(self, request: Request, route: Route) -> None:
        if isinstance(route, Lead) and not route.needed:
            kind = route.sieve.noise(route, request.url)
        else:
            kind = plain_noise(request.url)
            if kind and kind != ACTION and _may_be_anywhere(request):
                return
        if kind:
            self.drop(request, route, kind)


def _may_be_anywhere(request: Request) -> bool:
    """The user's address, a redirect to the login form, a browser that logs in, or a file."""
    if is_redirected(request) or not guest_of(request).answered:
        return True
    return bool(request.meta.get("from_browser") or request.meta.get("is_resource"))
