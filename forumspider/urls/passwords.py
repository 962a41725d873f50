"""The user and password that an address may hold."""

from urllib.parse import unquote, urlsplit


def split_password(address: str) -> tuple[str, tuple[str, str] | None]:
    parts = urlsplit(address if "://" in address else f"//{address}")
    if parts.username is None:
        return address, None
    bare = address.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)
    return bare, (unquote(parts.username), unquote(parts.password or ""))
