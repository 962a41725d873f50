"""Tell which stored post, if any, each post on a page is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from forumspider.pages.moment import Moment
from forumspider.pages.records import Body, Post, Quote
from forumspider.store.records import PostRecord, SiteRecord
from forumspider.visits.changes import is_later, same_time

_END = 30


@dataclass(slots=True)
class Stored:
    """As much of a stored post as aligning needs, so that a long thread fits in memory."""

    id: str
    position: int
    native_id: str | None
    author: str | None
    time: Moment | None
    content: int
    details: int
    ends: tuple[int, int]
    deleted: bool
    edition: int
    matched: bool = False


def content_of(body: Body) -> int:
    """What an edit changes. A link's host and query may change with no edit."""
    links = (*body.links, *body.images, *body.attachments)
    targets = [link.url.partition("?")[0].rpartition("/")[2] for link in links]
    return hash((body.text, *map(_quoted, body.quotes), *targets))


def details_of(post: Post | PostRecord) -> int:
    """What may change with no edit, and is then just kept current."""
    time = post.time.at if post.time and not post.time.relative else None
    return hash((post.native_id, post.author, time, post.reply_to, post.reactions, post.edit_note))


def _quoted(quote: Quote) -> int:
    return hash((quote.text, *map(_quoted, quote.quotes)))


def _ends(body: Body) -> tuple[int, int]:
    return hash(body.text[:_END]), hash(body.text[-_END:])


class Alignment:
    """A thread's stored posts, each of which at most one post of a reading can match."""

    def __init__(self, site: SiteRecord) -> None:
        self._site = site
        self.stored: dict[str, Stored] = {}
        self._by_native_id: dict[str, Stored] = {}
        self._by_content: defaultdict[int, list[Stored]] = defaultdict(list)
        self._by_position: dict[int, Stored] = {}
        self.top = 0
        """The highest stored position."""
        self.latest: Moment | None = None

    def add(self, posts: Iterable[PostRecord]) -> None:
        for post in posts:
            if post.id in self.stored:
                continue
            stored = self.stored[post.id] = Stored(
                post.id,
                post.position,
                post.native_id,
                post.author,
                post.time,
                content_of(post.body),
                details_of(post),
                _ends(post.body),
                post.deleted_at is not None,
                post.edition,
            )
            if post.native_id:
                self._by_native_id[post.native_id] = stored
            self._by_content[stored.content].append(stored)
            if not stored.deleted:
                self._by_position[post.position] = stored
            self.top = max(self.top, post.position)
            if self.latest is None or is_later(post.time, self.latest):
                self.latest = post.time

    def with_native_id(self, native_id: str) -> Stored | None:
        return self._by_native_id.get(native_id)

    def has_unmatched(self, after: int, before: int) -> bool:
        between = map(self._by_position.get, range(after + 1, before))
        return any(stored and not stored.matched for stored in between)

    def match(self, posts: Sequence[Post], after: int) -> list[Stored | None]:
        """`after` is the stored position of the last post matched on the pages before."""
        matches: list[Stored | None] = []
        place = after
        for post in posts:
            matches.append(stored := self.find(post, place))
            if stored:
                stored.matched, place = True, stored.position
        for index, post in enumerate(posts):
            if matches[index] is None:
                below = next(filter(None, matches[index:]), None)
                matches[index] = self._edited(post, after, below)
            if stored := matches[index]:
                stored.matched, after = True, stored.position
        return matches

    def find(self, post: Post, after: int) -> Stored | None:
        """By its native id, or by its text together with its author and time."""
        stored = self._by_native_id.get(post.native_id or "")
        if stored and not stored.matched and self._id_holds(post, stored):
            return stored
        alike = [
            stored
            for stored in self._by_content.get(content_of(post.body), ())
            if self._may_be(post, stored) and self._agrees(post, stored, after)
        ]
        return min(alike, key=lambda one: (one.position <= after, one.deleted), default=None)

    def _id_holds(self, post: Post, stored: Stored) -> bool:
        """Another reader may give the same id another meaning."""
        if stored.edition == self._site.edition or stored.content == content_of(post.body):
            return True
        return post.author == stored.author or _share_a_time(post, stored)

    def _may_be(self, post: Post, stored: Stored) -> bool:
        both_have_ids = post.native_id and stored.native_id and stored.edition == self._site.edition
        return not stored.matched and not both_have_ids

    def _agrees(self, post: Post, stored: Stored, after: int) -> bool:
        author, time = post.author == stored.author, same_time(post.time, stored.time)
        if author and time:
            return True
        is_next = stored is self._following(after)
        if stored.edition != self._site.edition:
            return is_next
        # A member's name may change.
        return is_next and _share_a_time(post, stored) and len(post.body.text) > _END

    def _edited(self, post: Post, after: int, below: Stored | None) -> Stored | None:
        """The stored post between the same neighbours that this one is another text of."""
        end = below.position if below else min(self.top, after + 50) + 1
        between = [self._by_position.get(position) for position in range(after + 1, end)]
        gap = [stored for stored in between if stored and self._may_be(post, stored)]
        ends = _ends(post.body)
        for stored in gap:
            signs = (
                post.author == stored.author,
                _share_a_time(post, stored),
                ends[0] == stored.ends[0] or ends[1] == stored.ends[1],
                below is not None and len(gap) == 1,
            )
            if stored.edition != self._site.edition:
                plausible = signs[2] or same_time(post.time, stored.time)
                if plausible and sum(signs) + (stored is gap[0]) >= 2:
                    return stored
            elif signs[0] and same_time(post.time, stored.time) and any(signs[1:]):
                return stored
        return None

    def _following(self, after: int) -> Stored | None:
        places = range(after + 1, min(self.top, after + 50) + 1)
        return next(filter(None, map(self._by_position.get, places)), None)


def _share_a_time(post: Post, stored: Stored) -> bool:
    """Both have a time that is fine enough to tell posts apart, and it is the same."""
    times = post.time, stored.time
    return all(time and time.precision <= 60 for time in times) and same_time(*times)
