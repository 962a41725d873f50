"""What both backends derive from records in order to index them."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, Protocol, TypeVar
from unicodedata import normalize

from msgspec import json

from forumspider.store.records import PostRecord, ThreadRecord

Key = tuple[str, str]
"""Site id and record id."""

ThreadState = Literal["downloaded", "out_of_date", "queued", "failed", "skipped", "alias"]

_encode = json.Encoder().encode


def content_digest(post: PostRecord) -> bytes:
    """Differs once a post is edited or deleted, but not when it only shifts or gains a like."""
    time = post.time
    content = (
        post.thread_id,
        post.author,
        time.at if time and not time.relative else None,
        post.body,
        post.deleted_at is None,
    )
    return blake2b(_encode(content), digest_size=8).digest()


class Keyed(Protocol):
    id: str
    keys: list[str]


K = TypeVar("K", bound=Keyed)


def by_key(records: Iterable[K], keys: Iterable[str]) -> dict[str, K]:
    """Each record under those of the keys that it has. Of two with one key, the lower id wins."""
    wanted = set(keys)
    ordered = sorted(records, key=lambda record: record.id, reverse=True)
    return {key: record for record in ordered for key in record.keys if key in wanted}


def author_key(name: str) -> str:
    """A name as users type it: in any letter case, width or spacing."""
    return " ".join(normalize("NFKC", name).casefold().split())


def thread_state(thread: ThreadRecord) -> tuple[ThreadState, str | None]:
    """How far the thread is fetched and, where it is not, why."""
    if thread.alias_of is not None:
        return "alias", None
    if thread.skipped:
        return "skipped", thread.skipped
    if not thread.owed:
        return "downloaded", thread.failure
    if thread.failure:
        return "failed", thread.failure
    return ("out_of_date" if thread.read is not None else "queued"), None


def unseen_posts(thread: ThreadRecord) -> int:
    """How many more posts the thread's row states than were seen in it."""
    read = not thread.owed and not thread.skipped
    unseen = thread.shortfall if read else (thread.listed.posts or 0) - thread.post_count
    return min(max(unseen, 0), 2**31)
