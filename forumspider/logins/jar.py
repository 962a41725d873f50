"""Cookies as Python's jar keeps them, and the site to which they may go."""

from http.cookiejar import Cookie, DefaultCookiePolicy
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from scrapy.http.cookies import CookieJar


def same_site(host: str, own: str) -> bool:
    """One name lies within the other, or they are siblings such as `forum.` and `api.`."""
    host, own = host.removeprefix("www."), own.removeprefix("www.")
    if host == own or _is_address(host) or _is_address(own):
        return host == own
    parent = own.partition(".")[2]
    # `co.uk` and its like are no site.
    has_parent = parent.count(".") > 1 or ("." in parent and len(parent.partition(".")[0]) > 3)
    return f".{host}".endswith(f".{parent if has_parent else own}")


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def make_cookie(
    domain: str,
    path: str,
    name: str,
    value: str,
    *,
    secure: bool = False,
    expires: int | None = None,
    http_only: bool = False,
) -> Cookie:
    """A leading dot in `domain` lets subdomains have it."""
    wide = domain.startswith(".")
    if "." not in domain.lstrip("."):
        domain, wide = f"{domain.lstrip('.')}.local", False  # The jar's name for `localhost`.
    return Cookie(
        *(0, name, value, None, False, domain, wide, wide, path or "/", True, secure, expires),
        *(expires is None, None, None, {"HttpOnly": ""} if http_only else {}),
    )


def plain_domain(cookie: Cookie) -> str:
    bare = cookie.domain.removesuffix(".local")
    return cookie.domain if "." in bare else bare


def is_http_only(cookie: Cookie) -> bool:
    return any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "Httponly", "HTTPOnly")))


class _OwnPorts(DefaultCookiePolicy):
    """Cookies know no ports, but another port of the same host is another site."""

    def __init__(self, ports: set[int | None]) -> None:
        super().__init__(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self._ports = ports

    def return_ok(self, cookie: Cookie, request: Any) -> bool:
        return port_of(request.get_full_url()) in self._ports and super().return_ok(cookie, request)


def port_of(url: str) -> int | None:
    port = urlsplit(url if "://" in url else f"//{url}").port
    return None if port in (80, 443) else port


def private_jar(*addresses: str) -> CookieJar:
    return CookieJar(_OwnPorts({port_of(address) for address in addresses}))
