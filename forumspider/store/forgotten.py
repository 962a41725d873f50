"""What a site must no longer hold. Only digests are kept, never the names or the words."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import blake2b
from html import escape
from typing import TypeVar

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from forumspider.pages.records import Body, Listing, Quote
from forumspider.store.feed import FeedRecord
from forumspider.store.records import Batch, BoardRecord, PostRecord, PostVersion, ThreadRecord
from forumspider.store.rows import author_key

WHOLE_SITE = "site"

_SENTENCE_END = re.compile(r"[.!?。！？…\n]+")
_MENTION = re.compile(r"(?<![\w.])@(\w(?:[\w.-]*\w)?(?: \w(?:[\w.-]*\w)?){0,2})")
_DISTINCTIVE_LENGTH = 20

Listed = TypeVar("Listed", ThreadRecord, BoardRecord)


def _mark(kind: str, *parts: str) -> str:
    return f"{kind}:{blake2b(chr(0).join(parts).encode(), digest_size=12).hexdigest()}"


def author_mark(name: str) -> str:
    return _mark("author", author_key(name))


def request_mark(kind: str, name: str) -> str:
    """Lets the same `forget` run again, when what it names is no longer there to be found."""
    return _mark("request", kind, name)


def thread_marks(thread: ThreadRecord) -> set[str]:
    return {_mark("thread", thread.id), *(_mark("key", key) for key in thread.keys)}


def post_marks(post: PostRecord) -> set[str]:
    """By content too: with no native id, or in a renamed thread, it may return under a new id."""
    marks = {_mark("post", post.id)}
    time_text = post.time_text if post.time and not post.time.relative else None
    if time_text and len(post.body.text) >= _DISTINCTIVE_LENGTH:
        marks.add(_content_mark("", time_text, post.author, post.body))
    elif not post.native_id:
        marks.add(_content_mark(post.thread_id, time_text, post.author, post.body))
    return marks


def quote_marks(author: str | None, thread_id: str, text: str) -> Iterator[str]:
    """One for each sentence. A short one could be anybody's, so it counts only in its thread."""
    for part in _SENTENCE_END.split(text):
        if sentence := author_key(part):
            where = thread_id if len(sentence) < _DISTINCTIVE_LENGTH else ""
            yield _mark("quote", author_key(author or ""), where, sentence)


def _content_mark(thread_id: str, time_text: str | None, author: str | None, body: Body) -> str:
    return _mark("content", thread_id, time_text or "", author or "", body.text or body.html)


class _FeedPost(Struct, rename={"id": "post_id", "time_text": "posted_at_text"}):
    id: str
    time_text: str | None
    thread_id: str
    author: str | None
    edit_note: str | None


class Forgotten:
    """False when there is nothing to leave out, which is the usual case."""

    def __init__(self, marks: Iterable[str] = ()) -> None:
        self.marks = frozenset(marks)
        # Every post is held against the marks, so no digest is made of a kind that has none.
        self._kinds = {mark.partition(":")[0] for mark in self.marks}

    def __bool__(self) -> bool:
        return bool(self.marks)

    @property
    def whole_site(self) -> bool:
        return WHOLE_SITE in self.marks

    def has_thread(self, key: str) -> bool:
        return self._has("key", key)

    def has_author(self, name: str | None) -> bool:
        return name is not None and "author" in self._kinds and author_mark(name) in self.marks

    def post(self, post: PostRecord) -> PostRecord | None:
        """The post without what it quotes of the forgotten, or None if it is forgotten itself."""
        if not self.marks:
            return post
        if self._has_post(post, post.body):
            return None
        if not (post.versions or post.edit_note or post.body.quotes or "@" in post.body.text):
            return post
        history = self._history(post)
        return replace(
            post,
            body=history[-1].body,
            fetched_at=history[-1].fetched_at,
            versions=history[:-1],
            edit_note=self._note(post.edit_note),
        )

    def thread(self, thread: ThreadRecord) -> ThreadRecord | None:
        return self.unnamed(thread) if self.marks.isdisjoint(thread_marks(thread)) else None

    def unnamed(self, record: Listed) -> Listed:
        """A thread or board whose rows no longer name a forgotten last poster."""
        rows = {
            name: replace(row, last_author=None)
            for name in record.__struct_fields__
            if isinstance(row := getattr(record, name), Listing)
            and self.has_author(row.last_author)
        }
        return replace(record, **rows)

    def batch(self, batch: Batch) -> Batch:
        if not self.marks:
            return batch
        if self.whole_site:
            return Batch(site_id=batch.site_id)
        threads = {thread.id: self.thread(thread) for thread in batch.threads}
        posts = (post for post in batch.posts if threads.get(post.thread_id, True))
        return replace(
            batch,
            posts=[post for post in map(self.post, posts) if post],
            threads=[thread for thread in threads.values() if thread],
            boards=[self.unnamed(board) for board in batch.boards],
        )

    def screen_feed(self, records: Sequence[FeedRecord]) -> list[FeedRecord]:
        if not self.marks:
            return list(records)
        return [kept for kept in map(self._feed_record, records) if kept]

    def _feed_record(self, record: FeedRecord) -> FeedRecord | None:
        post, body = convert(record, _FeedPost), convert(record, Body)
        if self._has_post(post, body):
            return None
        clean = self._body(body, post.thread_id)
        parts = {name: to_builtins(getattr(clean, name)) for name in clean.__struct_fields__}
        return record | parts | {"edit_note": self._note(post.edit_note)}

    def _has_post(self, post: PostRecord | _FeedPost, body: Body) -> bool:
        thread_id, time_text = post.thread_id, post.time_text
        contexts = (("", time_text), (thread_id, time_text), (thread_id, None))
        marks = (_content_mark(*context, post.author, body) for context in contexts)
        return (
            self.whole_site
            or self.has_author(post.author)
            or self._has("post", post.id)
            or self._has("thread", thread_id)
            or ("content" in self._kinds and not self.marks.isdisjoint(marks))
        )

    def _has(self, kind: str, name: str) -> bool:
        return kind in self._kinds and _mark(kind, name) in self.marks

    def _history(self, post: PostRecord) -> list[PostVersion]:
        """Its versions and present content. Two that differ only in the forgotten become one."""
        history: list[PostVersion] = []
        for version in (*post.versions, PostVersion(post.body, post.fetched_at)):
            body = self._body(version.body, post.thread_id)
            if not history or history[-1].body != body:
                history.append(replace(version, body=body))
        return history

    def _body(self, body: Body, thread_id: str) -> Body:
        text, quotes = self._text(body.text), self._quotes(body.quotes, thread_id)
        if text == body.text and quotes == body.quotes:
            return body
        links = [link for link in body.links if not self.has_author(link.text.lstrip("@"))]
        # Engines mark quotes up in too many ways to be sure of cutting one out whole.
        return replace(body, text=text, quotes=quotes, links=links, html=_plain_html(text, quotes))

    def _quotes(self, quotes: list[Quote], thread_id: str) -> list[Quote]:
        return [
            replace(
                quote, text=self._text(quote.text), quotes=self._quotes(quote.quotes, thread_id)
            )
            for quote in quotes
            if not self.has_author(quote.author)
            and self.marks.isdisjoint(quote_marks(quote.author, thread_id, quote.text))
        ]

    def _text(self, text: str) -> str:
        return _MENTION.sub(self._mention, text) if "@" in text else text

    def _mention(self, match: re.Match[str]) -> str:
        words = match[1].split(" ")
        for length in range(len(words), 0, -1):
            if self.has_author(" ".join(words[:length])):
                return " ".join(["[forgotten]", *words[length:]])
        return match[0]

    def _note(self, note: str | None) -> str | None:
        """Drops a "Last edited by …" that names a forgotten author."""
        words = (note or "").split()
        names = (
            " ".join(words[start : start + length]).strip(",.;:()")
            for start in range(len(words))
            for length in (1, 2, 3)
        )
        return None if any(map(self.has_author, names)) else note


def _plain_html(text: str, quotes: list[Quote]) -> str:
    quoted = "".join(
        f"<blockquote><cite>{escape(quote.author or '')}</cite>"
        f"{_plain_html(quote.text, quote.quotes)}</blockquote>"
        for quote in quotes
    )
    return quoted + "<p>" + escape(text).replace("\n", "<br>") + "</p>"


class ForgottenCache:
    """Spares each write the loading of marks. `generation` rises whenever any mark changes."""

    def __init__(self, load: Callable[[str], Iterable[str]]) -> None:
        self._load = load
        self._cached: tuple[int, dict[str, Forgotten]] = (0, {})

    def get(self, scope: str, generation: int) -> Forgotten:
        if self._cached[0] != generation:
            self._cached = (generation, {})
        scopes = self._cached[1]
        if scope not in scopes:
            scopes[scope] = Forgotten(self._load(scope) if generation else ())
        return scopes[scope]
