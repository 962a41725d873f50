"""A mailbox in which each thread is a conversation."""

from binascii import b2a_qp
from collections.abc import Iterable, Iterator
from email.charset import Charset
from email.header import Header
from email.utils import format_datetime, quote
from functools import lru_cache
from hashlib import blake2b
from itertools import groupby
from typing import BinaryIO

from msgspec.structs import replace
from w3lib.url import safe_url_string

from forumspider.corpus.posts import PlacedPost
from forumspider.exporting.formats import Rows
from forumspider.pages.records import Quote
from forumspider.store.protocols import CrawlState
from forumspider.store.records import PostRecord

_UTF8 = Charset("utf-8")
_LONGEST_PLAIN_HEADER = 900
_MIME = """\
MIME-Version: 1.0
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: quoted-printable
"""


def with_parents(state: CrawlState, posts: Iterable[PlacedPost]) -> Iterator[PlacedPost]:
    """A reply that names no post answers the opening one, which an earlier export may hold."""
    for (site_id, thread_id), thread in groupby(posts, lambda p: (p.site_id, p.thread.id)):
        opening = None
        for placed in thread:
            post = placed.post
            if opening is None:
                stored = state.posts(site_id, thread_id, limit=1) if post.position > 1 else []
                opening = _name(stored[0] if stored else post)
            if post.reply_to is None and _name(post) != opening:
                placed.post = replace(post, reply_to=opening)
            yield placed


def write_mbox(rows: Rows, file: BinaryIO) -> None:
    for placed in rows.posts:
        post = placed.post
        received = post.time.at if post.time else post.fetched_at
        head = "".join([f"{name}: {value}\n" for name, value in _headers(placed) if value])
        file.write(f"From forumspider {received.ctime()}\n{head}{_MIME}\n".encode("ascii"))
        # Encoding the F, unlike the usual ">From", gives every reader the text as it was written.
        body = b2a_qp(f"\n{_text(post)}\n".encode()).replace(b"\nFrom ", b"\n=46rom ")
        file.write(body.partition(b"\n")[2] + b"\n")


def _headers(placed: PlacedPost) -> list[tuple[str, str | None]]:
    post, title = placed.post, placed.thread.title
    parent = post.reply_to and _message_id(placed, post.reply_to)
    return [
        ("From", _sender(placed.site_id, post.author or "Unknown")),
        ("Date", format_datetime(post.time.at) if post.time else None),
        ("Subject", _header(f"Re: {title}" if parent else title)),
        ("Message-ID", _message_id(placed, _name(post))),
        ("In-Reply-To", parent),
        ("References", parent),
        ("Archived-At", post.url and f"<{_url(post.url)}>"),
        ("X-Forum-Site", _header(placed.site_id)),
        ("X-Forum-Board", _header(placed.board or "")),
        ("X-Forum-Post-Id", _header(post.id)),
        ("X-Forum-Deleted", format_datetime(post.deleted_at) if post.deleted_at else None),
    ]


def _name(post: PostRecord) -> str:
    """What `reply_to` calls the post."""
    return post.native_id or post.id


def _message_id(placed: PlacedPost, name: str) -> str:
    return f"<{_digest(placed.site_id, placed.thread.id, name)}@forumspider.invalid>"


@lru_cache(maxsize=256)
def _digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()


def _url(url: str) -> str:
    plain = url.isascii() and url.isprintable() and " " not in url and ">" not in url
    return url if plain else safe_url_string(url)


@lru_cache(maxsize=50_000)
def _sender(site_id: str, author: str) -> str:
    name = _header(author)
    shown = name if name.startswith("=?") else f'"{quote(name)}"'
    return f"{shown} <{_digest(site_id, author)}@forumspider.invalid>"


@lru_cache(maxsize=4096)
def _header(text: str) -> str:
    """On one line, and encoded unless a reader would take it just as it is."""
    line = " ".join(text.split())
    plain = line.isascii() and line.isprintable() and "=?" not in line
    return line if plain and len(line) < _LONGEST_PLAIN_HEADER else Header(line, _UTF8).encode()


def _text(post: PostRecord) -> str:
    body = post.body
    files = [f"Attachment: {link.text} <{link.url}>" for link in body.attachments]
    return "\n\n".join([*map(_quoted, body.quotes), body.text, *files]).replace("\r\n", "\n")


def _quoted(quote: Quote) -> str:
    lines = "\n".join([*map(_quoted, quote.quotes), quote.text]).split("\n")
    credit = [f"{quote.author} wrote:"] if quote.author else []
    return "\n".join([*credit, *(f"> {line}" for line in lines)])
