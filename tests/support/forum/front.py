"""What the server and the in-process fetcher share: a request log, and a hook for faults."""

import time
from dataclasses import dataclass, field

from tests.support.forum.addresses import CONTENT, Place
from tests.support.forum.site import Response

HANG_UP = Response(0)
"""A fault that closes the connection with no answer."""


@dataclass
class Request:
    target: str
    place: Place | None
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict)
    """With lower-case names."""
    at: float = field(default_factory=time.monotonic)
    status: int | None = None
    body: bytes = b""


class Front:
    """`fault(request)` runs first. It may wait, change the forum or return a Response."""

    def __init__(self, site, origin, fault=None):
        self.site, self.origin, self.fault = site, origin, fault
        self.log: list[Request] = []

    @property
    def url(self):
        return self.origin + self.site.settings.folder

    @property
    def pages(self):
        """The log without robots.txt."""
        return [request for request in self.log if request.target != "/robots.txt"]

    @property
    def strays(self):
        """Targets that no crawl has reason to fetch: profiles, print views, forms and the like."""
        return [r.target for r in self.pages if not r.place or r.place.kind not in CONTENT]

    def url_of(self, kind, item=None, page=1):
        return self.origin + self.site.target(kind, item, page)

    def answer(self, target, method="GET", headers=None, body=b"") -> Response:
        request = Request(target, self.site.place(target), method, headers or {}, body=body)
        self.log.append(request)
        response = (self.fault and self.fault(request)) or self.site.respond(target)
        request.status = response.status
        return response._replace(headers={"Date": self.site.date, **response.headers})
