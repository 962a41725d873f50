"""What one visit carries with each of its requests."""

from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address

from scrapy import Request
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached

from forumspider.routes import Route

_META_KEY = "forum_guest"


@dataclass(eq=False)
class Guest:
    host: str
    """Of the address that the user gave: the only one that may be private."""
    addresses: list[IPv4Address | IPv6Address] | None = None
    vetted: dict[str, list[IPv4Address | IPv6Address]] = field(default_factory=dict)
    """The addresses of each host that it was let go to."""
    rate: float | None = None
    jar: CookieJar = field(default_factory=CookieJar)
    answered: bool = False
    """Whether the site has served a page yet."""
    closes_pages: bool = False
    """Whether a page of the site has ended in `</html>`."""
    open_endings: set[bytes] = field(default_factory=set)
    """How its whole pages end that do not."""


def request_for(route: Route, guest: Guest) -> Request:
    """The one place where a route becomes a Request."""
    return Request(route.url, dont_filter=True, meta={_META_KEY: guest})


def guest_of(request: Request) -> Guest:
    """A request from elsewhere, such as `scrapy fetch`, is a guest of its own host."""
    guest: Guest | None = request.meta.get(_META_KEY)
    if guest is None:
        guest = request.meta[_META_KEY] = Guest(host_of(request))
    return guest


def host_of(request: Request) -> str:
    return urlparse_cached(request).hostname or ""
