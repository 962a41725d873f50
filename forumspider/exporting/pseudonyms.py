"""Posts with keyed pseudonyms in the place of names and ids."""

import hmac
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from forumspider.corpus.posts import PlacedPost, all_quotes
from forumspider.exporting.masking import Names, mask_contacts
from forumspider.pages.moment import Moment
from forumspider.pages.records import Body, Quote
from forumspider.routes import Route
from forumspider.store.protocols import Store
from forumspider.store.records import PostRecord, PostVersion, ThreadRecord
from forumspider.store.rows import author_key
from forumspider.store.sweep import all_posts

DROPPED_FIELDS = ("url", "thread_url", "html", "links", "images", "attachments", "edit_note")

_POSTS_A_PAGE = 2000


def pseudonymise(store: Store, secret: str, posts: Iterable[PlacedPost]) -> Iterator[PlacedPost]:
    """Records are built anew from what is known to be safe, so no new field can leak."""
    for site_id, of_site in groupby(posts, lambda placed: placed.site_id):
        site = _Site(store, secret, site_id)
        for _, of_thread in groupby(of_site, lambda placed: placed.thread.id):
            thread = None
            for placed in of_thread:
                thread = thread or site.enter(placed.thread)
                yield PlacedPost(site_id, placed.board, thread, site.post(placed.post, thread))


class _Site:
    def __init__(self, store: Store, secret: str, site_id: str) -> None:
        self._store, self._id = store, site_id
        self._key = hmac.digest(secret.encode(), site_id.encode(), "sha256")
        self._person = lru_cache(maxsize=50_000)(lambda name: self._code("user", author_key(name)))
        self._names = Names(_people(all_posts(store, site_id)), self._person)
        self._present: set[str] = set()

    def enter(self, thread: ThreadRecord) -> ThreadRecord:
        """The posts that follow are this thread's."""
        self._present, first = set(), 1
        while posts := self._store.posts(self._id, thread.id, first=first, limit=_POSTS_A_PAGE):
            self._present.update(map(author_key, _people(posts)))
            first = posts[-1].position + 1
        return ThreadRecord(
            id=self._code("thread", thread.id),
            keys=[],
            board_id=None,
            title=self._text(thread.title),
            url="",
            route=Route(""),
        )

    def post(self, post: PostRecord, thread: ThreadRecord) -> PostRecord:
        return PostRecord(
            id=self._code("post", post.thread_id, post.native_id or post.id),
            thread_id=thread.id,
            position=post.position,
            url="",
            author=post.author and self._person(post.author),
            time=post.time and Moment(post.time.at, post.time.precision),
            time_text=post.time_text and self._names.replace(post.time_text, self._present),
            body=self._body(post.body),
            reply_to=post.reply_to and self._code("post", post.thread_id, post.reply_to),
            reactions=post.reactions,
            fetched_at=post.fetched_at,
            deleted_at=post.deleted_at,
            versions=[PostVersion(self._body(old.body), old.fetched_at) for old in post.versions],
        )

    def _body(self, body: Body) -> Body:
        files = [link.text for link in (*body.attachments, *body.images) if "." in link.text]
        return Body(self._text(body.text, files), "", self._quotes(body.quotes, files))

    def _quotes(self, quotes: list[Quote], files: list[str]) -> list[Quote]:
        return [
            Quote(
                quote.author and self._person(quote.author),
                self._text(quote.text, files),
                self._quotes(quote.quotes, files),
            )
            for quote in quotes
        ]

    def _text(self, text: str, files: Iterable[str] = ()) -> str:
        for name in files:
            text = text.replace(name, "[attachment]")
        return self._names.replace(mask_contacts(text), self._present)

    def _code(self, kind: str, *parts: str) -> str:
        digest = hmac.digest(self._key, "\0".join((kind, *parts)).encode(), "sha256")
        return f"{kind}-{digest[: 6 if kind == 'user' else 8].hex()}"


def _people(posts: Iterable[PostRecord]) -> set[str]:
    names = set()
    for post in posts:
        names.add(post.author)
        if post.body.quotes:
            names.update(quote.author for quote in all_quotes(post.body.quotes))
    return set(filter(None, names))
