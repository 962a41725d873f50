"""Stored posts, for Python programs."""

import os
from collections.abc import Iterator
from contextlib import closing

from forumspider.corpus.filters import Bound, Names, select
from forumspider.corpus.posts import placed_posts
from forumspider.store import open_store
from forumspider.store.feed import FeedRecord
from forumspider.store.protocols import Store


def read_posts(
    store: str | None = None,
    *,
    site: Names = None,
    board: Names = None,
    author: str | None = None,
    since: Bound = None,
    until: Bound = None,
    deleted: bool = False,
    versions: bool = False,
) -> Iterator[FeedRecord]:
    """The records that `forumspider export` writes, one at a time, by thread and position.

    `store` is an address as in FORUM_STORE, which is its default. Raises `CrawlError`.
    """
    with _opened(store) as opened:
        selection = select(
            opened, site=site, board=board, author=author, since=since, until=until, deleted=deleted
        )
        for placed in placed_posts(opened, selection):
            yield placed.record_with_versions() if versions else placed.record()


def search_posts(
    words: str,
    store: str | None = None,
    *,
    limit: int = 10,
    site: Names = None,
    board: Names = None,
    author: str | None = None,
    since: Bound = None,
    until: Bound = None,
    deleted: bool = False,
) -> list[FeedRecord]:
    """The best matches first, each with a `score` and a `snippet`."""
    from forumspider.corpus.search import search

    with _opened(store) as opened:
        selection = select(
            opened, site=site, board=board, author=author, since=since, until=until, deleted=deleted
        )
        hits, _ = search(opened, words, selection, limit)
    return [hit.record() for hit in hits]


def _opened(address: str | None) -> closing[Store]:
    return closing(open_store(address or os.environ.get("FORUM_STORE"), create=False))
