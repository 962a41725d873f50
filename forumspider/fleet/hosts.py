"""What a lease covers, and what a single visit has to itself."""

from urllib.parse import urlsplit

from forumspider.visits.ids import site_key


def server_of(address: str) -> str:
    """Host and port. Two addresses there may turn out to be one forum, so they take turns."""
    return site_key(address).partition("/")[0].partition("?")[0]


def leased_host(address: str) -> str:
    """The name under which an address is leased. Its forums share one pace, whatever the port."""
    name = urlsplit(address if "://" in address else f"//{address}").hostname or ""
    return lease_name(name)


def lease_name(hostname: str) -> str:
    name = hostname.removeprefix("www.").rstrip(".")
    try:
        return name if name.isascii() else name.encode("idna").decode()
    except UnicodeError:
        return name
