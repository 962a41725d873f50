"""Stored posts, each with the thread and the board that it is in."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from msgspec import Struct, to_builtins

from forumspider.pages.records import Quote
from forumspider.routes import Route
from forumspider.store.feed import FeedRecord, feed_record
from forumspider.store.groups import in_groups
from forumspider.store.protocols import Store
from forumspider.store.queries import Selection
from forumspider.store.records import PostRecord, ThreadRecord

_POSTS_A_LOOKUP = 250


class PlacedPost(Struct, gc=False):
    site_id: str
    board: str | None
    thread: ThreadRecord
    post: PostRecord

    def record(self) -> FeedRecord:
        return feed_record(self.site_id, self.board, self.thread, self.post)

    def record_with_versions(self) -> FeedRecord:
        versions = [
            {
                "fetched_at": version.fetched_at.isoformat(),
                "text": version.body.text,
                "quotes": to_builtins(version.body.quotes),
                "html": version.body.html,
            }
            for version in self.post.versions
        ]
        return self.record() | {"versions": versions}


def placed_posts(store: Store, selection: Selection) -> Iterator[PlacedPost]:
    """By site, thread and position, in level memory."""
    return place(store, store.queries.posts(selection))


def place(store: Store, posts: Iterable[tuple[str, PostRecord]]) -> Iterator[PlacedPost]:
    @lru_cache(maxsize=16)
    def board_names(site_id: str) -> dict[str | None, str]:
        return {board.id: board.name for board in store.boards(site_id)}

    for site_id, of_site in groupby(posts, itemgetter(0)):
        boards = board_names(site_id)
        for group in in_groups(map(itemgetter(1), of_site), _POSTS_A_LOOKUP):
            threads = store.queries.threads_by_id(site_id, list({p.thread_id for p in group}))
            for post in group:
                thread = threads.get(post.thread_id) or unstored_thread(post)
                yield PlacedPost(site_id, boards.get(thread.board_id), thread, post)


def all_quotes(quotes: Iterable[Quote]) -> Iterator[Quote]:
    """With the quotes within them."""
    for quote in quotes:
        yield quote
        yield from all_quotes(quote.quotes)


def unstored_thread(post: PostRecord) -> ThreadRecord:
    """Posts are written before their threads, and a reader may come in between."""
    url = post.url.partition("#")[0]
    return ThreadRecord(
        id=post.thread_id, keys=[], board_id=None, title="", url=url, route=Route(url)
    )
