"""Drops URLs of which a site can make any number, and shapes that have used up their budget."""

from scrapy import Request

from forumspider.filtering.lead import Lead
from forumspider.filtering.traps import is_growing
from forumspider.middlewares.url_filter import UrlFilter, is_first_try
from forumspider.routes import Route


class TrapsMiddleware(UrlFilter):
    name = "traps"

    def judge(self, request: Request, route: Route) -> None:
        lead = route if isinstance(route, Lead) and not route.needed else None
        if not is_first_try(request) or (lead and not lead.sieve.strict):
            return
        if is_growing(request.url):
            self.drop(request, route, "growing path")
        if lead and (reason := lead.sieve.trap(lead)):
            self.drop(request, route, reason)
