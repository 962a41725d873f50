"""For `compare`: stands before the cache, so that a cached page costs what a fetched one does."""

from scrapy import Request
from scrapy.http import Response

from forumspider.comparing.meter import Meter
from forumspider.fetching.guest import route_of


class MeteringMiddleware:
    meter: Meter
    """That of the crawl under way."""

    def process_request(self, request: Request) -> None:
        if (route := route_of(request)) and not is_for_robots(request):
            self.meter.charge(route)

    def process_response(self, request: Request, response: Response) -> Response:
        if not is_for_robots(request):
            self.meter.bytes += len(response.body)
        return response


def is_for_robots(request: Request) -> bool:
    return "dont_obey_robotstxt" in request.meta
