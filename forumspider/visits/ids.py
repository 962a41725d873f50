"""Ids and keys. They follow from what they name, so a resumed crawl makes the same ones."""

import re
from hashlib import blake2b
from urllib.parse import unquote, urlsplit

from forumspider.pages.records import Post

_DEFAULT_PAGE = re.compile(r"/(?:index|default)\.[a-z]{3,4}$", re.IGNORECASE)
_WORD = re.compile(r"\w{3,}")

OPENING = "opening "
"""Begins the key by which a thread is known from its first post. No URL holds a space."""
FORMERLY = "formerly "
"""Begins a key that a thread lost by being renamed, and that another may now take."""


def digest(*parts: object) -> str:
    text = "\x1f".join(map(str, parts))
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def site_key(address: str) -> str:
    """An address without its scheme, `www.`, default port, default page or last slash."""
    parts = urlsplit(address if "://" in address else f"//{address}")
    host = (parts.hostname or "").removeprefix("www.")
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    path = _DEFAULT_PAGE.sub("", parts.path).rstrip("/")
    return f"{host}{port}{path}?{parts.query}" if parts.query else f"{host}{port}{path}"


def post_mark(post: Post) -> str:
    """Tells a post from the others of its thread, on pages fetched at about the same time."""
    return post.native_id or digest(post.author, _fixed_time(post), post.body.text)


def opening_keys(post: Post) -> list[str]:
    """The first outlasts an edit where it can, since editing the opening post is how one renames.
    The second outlasts a change of reader, which may find other ids.
    """
    time, words = _fixed_time(post), _WORD.findall(post.body.text[:60])[:-1]
    text = "" if time or has_sitewide_id(post) else post.body.text
    by_id = digest(post.native_id, post.author, time, text)
    return [OPENING + by_id, OPENING + digest(post.author, time[:16], *words)]


def has_sitewide_id(opening: Post) -> bool:
    """Ids that count within the thread give its opening post 0 or 1."""
    return bool(opening.native_id) and bool(re.search(r"[2-9]|1\d", opening.native_id or ""))


def follows_title(key: str, title: str) -> bool:
    """The key may change when the thread is renamed."""
    if key.isdecimal():
        return len(key) == 13 and key.startswith("0")  # The browser made it from the title.
    key = unquote(key).casefold()
    words = _WORD.findall(title.casefold())
    return not any(map(str.isdigit, key)) or not words or any(word in key for word in words)


def _fixed_time(post: Post) -> str:
    time = post.time
    return "" if time is None or time.relative else time.at.replace(tzinfo=None).isoformat()
