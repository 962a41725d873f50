"""What one visit carries with each of its requests."""

from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached
from w3lib.url import safe_url_string

from forumspider.routes import Route
from forumspider.urls.passwords import split_password

_META_KEY = "forum_guest"
_ROUTE_KEY = "forum_route"


@dataclass(eq=False)
class Guest:
    host: str
    """Of the address that the user gave: the only one that may be private."""
    addresses: list[IPv4Address | IPv6Address] | None = None
    vetted: dict[str, list[IPv4Address | IPv6Address]] = field(default_factory=dict)
    """The addresses of each host that it was let go to."""
    login: tuple[str, str] | None = field(default=None, repr=False)
    """For HTTP authentication, if the address held a name and password."""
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
    meta: dict[str, object] = {_META_KEY: guest, _ROUTE_KEY: route}
    if guest.login and (url := urlsplit(route.url)).hostname == guest.host:
        meta["http_user"], meta["http_pass"] = guest.login
        meta["http_auth_domain"] = url.netloc
    return Request(route.url, dont_filter=True, meta=meta)


def guest_at(address: str) -> Guest:
    """For a visit to the address that a user gave, with or without its scheme."""
    address, login = split_password(address.strip())
    url = safe_url_string(address if "://" in address else f"http://{address}")
    return Guest(urlsplit(url).hostname or "", login=login)


def guest_of(request: Request) -> Guest:
    """A request from elsewhere, such as `scrapy fetch`, is a guest of its own host."""
    guest: Guest | None = request.meta.get(_META_KEY)
    if guest is None:
        guest = request.meta[_META_KEY] = Guest(host_of(request))
    return guest


def route_of(request: Request) -> Route | None:
    """What was asked for, before any redirect. None for a request from elsewhere."""
    return request.meta.get(_ROUTE_KEY)


def host_of(request: Request) -> str:
    return urlparse_cached(request).hostname or ""
