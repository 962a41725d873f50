"""Drops links to pages that were asked for already, under whatever URL."""

from scrapy import Request

from forumspider.filtering.lead import Lead
from forumspider.middlewares.url_filter import UrlFilter, is_first_try
from forumspider.routes import Route
from forumspider.urls import without_fragment


class DuplicatesMiddleware(UrlFilter):
    """It comes after the other filters, so that a URL they drop is not taken for fetched."""

    name = "duplicates"

    def judge(self, request: Request, route: Route) -> None:
        # A reader tells pages apart by their keys, and asks twice only to see what has changed.
        if not isinstance(route, Lead):
            return
        if not route.needed and is_first_try(request) and (reason := route.sieve.copy(route)):
            self.drop(request, route, reason)
        if earlier := route.sieve.claim(without_fragment(request.url), route.url):
            self.drop(request, route, *earlier)
