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
            # The user may name any page, and a redirect to the login form is worth knowing of.
            if kind != ACTION and (is_redirected(request) or not guest_of(request).answered):
                return
        if kind:
            self.drop(request, route, kind)
