"""Resolve links, and take absolute URLs apart without the cost of a full parse."""

import re

from ada_url import join_url

ROUTE_FRAGMENT = re.compile(r"^#(?:!|[\w-]*/)/?[\w%!]")
"""As in `#/topic/12`: a script shows another page for it, so it is part of the address."""


def resolve(base: str, href: str) -> str | None:
    """Where a browser would go, or None if that is not an http(s) URL."""
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


def without_fragment(url: str) -> str:
    bare = url.partition("#")[0]
    if len(bare) == len(url) or not ROUTE_FRAGMENT.match(fragment := url[len(bare) :]):
        return bare
    return f"{bare}#{fragment[1:].partition('#')[0]}"


def host_of(url: str) -> str:
    """Host and port. `www.` names the same site."""
    return url.partition("//")[2].partition("/")[0].removeprefix("www.")


def target_of(url: str) -> str:
    """Path and query, and a fragment that is a route."""
    target = "/" + url.partition("//")[2].partition("/")[2]
    return without_fragment(target) if "#" in target else target
