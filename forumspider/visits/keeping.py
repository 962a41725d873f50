"""Turn a thread's pages into post records: new, edited, unchanged or vanished."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import filterfalse

from msgspec.structs import replace

from forumspider.pages.records import Post
from forumspider.store.records import PostRecord, PostVersion, ThreadRecord
from forumspider.visits.alignment import Alignment, Stored, content_of, details_of
from forumspider.visits.changes import is_later
from forumspider.visits.ids import digest, post_mark
from forumspider.visits.ledger import Ledger
from forumspider.visits.report import Report
from forumspider.visits.span import Span

_CHUNK = 500


@dataclass(slots=True)
class Kept:
    posts: list[PostRecord] = field(default_factory=list)
    """To be written."""
    feed: list[PostRecord] = field(default_factory=list)
    """Those that are new or edited."""
    trimmed: bool = False
    """Some post lay outside the span."""


class PostKeeper:
    """One reading of one thread. Its pages come in order, from any of them on."""

    def __init__(self, ledger: Ledger, thread: ThreadRecord, span: Span, report: Report) -> None:
        self._ledger, self._thread, self._span, self._report = ledger, thread, span, report
        self.alignment = Alignment(ledger.site)
        self.position = 0
        """That of the last post taken."""
        self.extracts_anew = False
        """The reader has just changed its mind, so a different text may be no edit."""
        self.has_gap = False
        """A stored post was missing above one that was found."""
        self._loaded_from = 0
        self._added: set[str] = set()
        self._began = 0
        self._matched = 0

    async def load(self, first: int = 1) -> None:
        """Recall the stored posts from a position on."""
        self._loaded_from = min(first, self._loaded_from or first)
        async for posts in self._ledger.posts(self._thread, first):
            self.alignment.add(post for post in posts if post.id not in self._added)

    def begin(self, after: int) -> None:
        self.position = self._began = self._matched = after

    async def without_earlier(self, posts: list[Post]) -> list[Post]:
        """Leave out those stored from before the page at which this reading began."""
        if not self._began:
            return posts
        if self._loaded_from > 1 and (unsure := list(filterfalse(self._lies_ahead, posts))):
            await self._recall_earlier(unsure)
        found = (self.alignment.find(post, self._matched) for post in posts)
        return [
            post
            for post, stored in zip(posts, found, strict=True)
            if stored is None or stored.position > self._began
        ]

    async def _recall_earlier(self, posts: list[Post]) -> None:
        """Their ids spare the reading of a long thread, unless the reader may have changed them."""
        stored = self.alignment.stored.values()
        ids_hold = stored and all(one.id == self._id_for(one.native_id) for one in stored)
        if ids_hold and all(post.native_id for post in posts):
            ids = {self._id_for(post.native_id) for post in posts} - self._added
            self.alignment.add((await self._ledger.posts_by_id(sorted(ids))).values())
        else:
            await self.load()

    def _id_for(self, native_id: str | None) -> str:
        return f"{self._thread.id}-{native_id}"

    def _lies_ahead(self, post: Post) -> bool:
        alignment = self.alignment
        return is_later(post.time, alignment.latest) or bool(alignment.find(post, self._matched))

    async def keep(self, posts: Sequence[Post], url: str, fetched_at: datetime) -> Kept:
        """Nothing is written: the caller does that, with the state that the page justifies."""
        kept = Kept()
        if self._ledger.forgotten:
            posts = [self._screened(post, url, fetched_at) for post in posts]
        matches: Sequence[Stored | None] = [None] * len(posts)
        if self.alignment.stored:
            matches = self.alignment.match(posts, self._matched)
        stale: list[tuple[Post, str, int]] = []
        for index, (post, stored) in enumerate(zip(posts, matches, strict=True)):
            if stored is None:
                self.position = self._place(post, any(matches[index:]))
                self._add(kept, post, url, fetched_at)
                continue
            self.has_gap |= self.alignment.has_unmatched(self._matched, stored.position)
            self._matched = stored.position
            self.position = max(stored.position, self.position + 1)
            if stored.position != self.position or self._is_stale(post, stored):
                stale.append((post, stored.id, self.position))
        records = await self._ledger.posts_by_id([post_id for _, post_id, _ in stale])
        for post, post_id, position in stale:
            if record := records.get(post_id):
                self._revise(kept, post, replace(record, position=position), fetched_at)
        return kept

    def pass_over(self, native_id: str) -> bool:
        """Count a stored post as present without reading it. False if it is not stored."""
        stored = self.alignment.with_native_id(native_id)
        if stored is None or stored.deleted:
            return False
        stored.matched, self.position = True, max(self.position, stored.position)
        return True

    def vanished(self) -> list[str]:
        """The ids of stored posts that the pages read should have shown, and did not."""
        return [
            stored.id
            for stored in self.alignment.stored.values()
            if not stored.matched and not stored.deleted and stored.position > self._began
        ]

    async def mark_deleted(self, ids: Sequence[str], at: datetime) -> None:
        for start in range(0, len(ids), _CHUNK):
            records = await self._ledger.posts_by_id(ids[start : start + _CHUNK])
            await self._ledger.write(
                posts=[replace(one, deleted_at=at) for one in records.values()]
            )
            self._report.deleted_posts += len(records)

    def _place(self, post: Post, stored_follow: bool) -> int:
        """A reply goes after the vanished posts; a post that belongs earlier goes in between."""
        alignment = self.alignment
        if self.position >= alignment.top or stored_follow or is_later(alignment.latest, post.time):
            return self.position + 1
        return alignment.top + 1

    def _add(self, kept: Kept, post: Post, url: str, fetched_at: datetime) -> None:
        if self._span.bounded and not self._span.holds(post.time):
            kept.trimmed = True
            return
        if record := self._ledger.forgotten.post(self._record(post, url, fetched_at)):
            if self._loaded_from > 1:
                self._added.add(record.id)
            kept.posts.append(record)
            kept.feed.append(record)
            self._report.new_posts += 1
            self._report.undated_posts += post.time is None

    def _screened(self, post: Post, url: str, fetched_at: datetime) -> Post:
        """Without what it quotes of the forgotten, which is how it is stored."""
        record = self._ledger.forgotten.post(self._record(post, url, fetched_at))
        return replace(post, body=record.body, edit_note=record.edit_note) if record else post

    def _record(self, post: Post, url: str, fetched_at: datetime) -> PostRecord:
        post_id = self._id_for(post.native_id)
        if not post.native_id or post_id in self.alignment.stored:
            post_id = f"{self._thread.id}.{digest(post_mark(post), self.position)}"
        return PostRecord(
            id=post_id,
            thread_id=self._thread.id,
            position=self.position,
            native_id=post.native_id,
            url=post.url or url,
            author=post.author,
            time=post.time,
            time_text=post.time_text,
            body=post.body,
            reply_to=post.reply_to,
            reactions=post.reactions,
            edit_note=post.edit_note,
            fetched_at=fetched_at,
            edition=self._ledger.site.edition,
        )

    def _is_stale(self, post: Post, stored: Stored) -> bool:
        return (
            stored.deleted
            or stored.edition != self._ledger.site.edition
            or stored.content != content_of(post.body)
            or stored.details != details_of(post)
        )

    def _revise(self, kept: Kept, post: Post, record: PostRecord, fetched_at: datetime) -> None:
        if self._is_edit(post, record):
            record.versions = [*record.versions, PostVersion(record.body, record.fetched_at)]
            record.fetched_at = fetched_at
            kept.feed.append(record)
            self._report.changed_posts += 1
        if post.time and not (post.time.relative and record.time):
            # Of two relative times, the one read first is the finer.
            record.time, record.time_text = post.time, post.time_text
        record.body, record.author, record.url = post.body, post.author, post.url or record.url
        record.native_id, record.reply_to = post.native_id, post.reply_to
        record.reactions, record.edit_note = post.reactions, post.edit_note
        record.deleted_at, record.edition = None, self._ledger.site.edition
        kept.posts.append(record)

    def _is_edit(self, post: Post, record: PostRecord) -> bool:
        if content_of(post.body) == content_of(record.body):
            return False
        # The same markup gives another text once a signature is learned, or the reader improved.
        is_same_markup = bool(post.body.html) and post.body.html == record.body.html
        if is_same_markup and post.body.attachments == record.body.attachments:
            return False
        if record.edition == self._ledger.site.edition and not self.extracts_anew:
            return True
        if post.edit_note and not record.edit_note:
            return True
        # Another reader draws the body's bounds elsewhere, but finds the same words within them.
        old, new = set(record.body.text.split()), set(post.body.text.split())
        return not (old <= new or new <= old)
