"""Resolve links, and take absolute URLs apart without the cost of a full parse."""

from ada_url import join_url


def resolve(base: str, href: str) -> str | None:
    """Where a browser would go, or None if that is not an http(s) URL."""
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def host_of(url: str) -> str:
    """Host and port. `www.` names the same site."""
    return url.partition("//")[2].partition("/")[0].removeprefix("www.")


def target_of(url: str) -> str:
    """Path and query."""
    return "/" + url.partition("//")[2].partition("/")[2].partition("#")[0]
