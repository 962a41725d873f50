"""Bringing what is stored into line with what is forgotten."""

from collections.abc import Iterator

from msgspec import Struct

from forumspider.store.groups import in_groups
from forumspider.store.protocols import CrawlState, Store
from forumspider.store.queries import Selection
from forumspider.store.records import Batch, PostRecord, ThreadRecord

_POSTS_A_WRITE = 500


class Swept(Struct):
    posts: int = 0
    rewritten: int = 0
    """Other posts, which quoted or mentioned what is forgotten."""


def all_threads(state: CrawlState, site_id: str) -> Iterator[ThreadRecord]:
    after = ""
    while page := state.threads(site_id, after=after):
        yield from page
        after = page[-1].id


def all_posts(store: Store, site_id: str) -> Iterator[PostRecord]:
    return (post for _, post in store.queries.posts(Selection(sites=(site_id,), deleted=True)))


def sweep(store: Store, site_id: str) -> Swept:
    """Deletes last, so that after a crash the same `forget` still finds what it names."""
    forgotten = store.forgotten(site_id)
    if forgotten.whole_site:
        tallies = store.queries.tallies(site_id)
        store.erasure.delete_site(site_id)
        return Swept(sum(t.posts + t.deleted for t in tallies))
    gone_posts, touched = [], []
    for post in all_posts(store, site_id):
        kept = forgotten.post(post)
        if kept is None:
            gone_posts.append(post.id)
        elif kept != post:
            touched.append(post.id)
    # Writing a record again is enough, since every write leaves out what is forgotten.
    for ids in in_groups(touched, _POSTS_A_WRITE):
        posts = store.posts_by_id(site_id, ids)
        store.write([Batch(site_id=site_id, posts=list(posts.values()))])
    threads = [t for t in all_threads(store, site_id) if forgotten.thread(t) != t]
    boards = [board for board in store.boards(site_id) if forgotten.unnamed(board) != board]
    store.write([Batch(site_id=site_id, threads=threads, boards=boards)])
    gone_threads = [thread.id for thread in threads if forgotten.thread(thread) is None]
    store.erasure.delete_posts(site_id, gone_posts)
    store.erasure.delete_threads(site_id, gone_threads)
    return Swept(len(gone_posts), len(touched))
