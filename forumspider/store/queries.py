"""Questions about what a store holds, apart from what a crawl needs to know."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Protocol

from msgspec import Struct

from forumspider.store.records import PostRecord, ThreadRecord
from forumspider.store.rows import ThreadState

RANKED_AT_MOST = 20_000
"""Of more matches than this, only the most recently stored are ranked."""

TITLE_WEIGHT = 3

Progress = Callable[[int, int], None]
"""Is told how many of how many are done."""


class Selection(Struct, frozen=True, kw_only=True):
    """Which posts are wanted. Every condition that is given must hold."""

    sites: tuple[str, ...] = ()
    boards: tuple[tuple[str, str], ...] = ()
    """Pairs of site id and board id."""
    author: str | None = None
    since: datetime | None = None
    """Inclusive, like `until`. With no offset, it is compared with the time as displayed."""
    until: datetime | None = None
    deleted: bool = False
    """Vanished posts too."""
    changes: tuple[int, int] | None = None
    """Last changed after the first number, and no later than the second."""


class Term(Struct, frozen=True):
    """Words that must follow one another, as `words.words` gives them."""

    words: tuple[str, ...]
    prefix: bool = False
    """The last one may go on."""


class Matches(Struct):
    best: list[tuple[str, PostRecord, float]]
    """Site id, post and score, best first."""
    ranked: int
    """How many matched, up to `RANKED_AT_MOST`."""


class Tally(Struct, frozen=True):
    """The threads of one board that are in one state for one reason."""

    board_id: str | None
    state: ThreadState
    reason: str | None
    threads: int
    posts: int
    """Stored, and not vanished."""
    deleted: int
    seen: int
    """Posts seen in them, stored or not."""
    unseen: int
    """Posts that their rows state beyond those seen in them."""


class Queries(Protocol):
    def posts(self, selection: Selection) -> Iterator[tuple[str, PostRecord]]:
        """Site ids and posts, by site, thread and position, in level memory."""

    def threads_by_id(self, site_id: str, ids: Sequence[str]) -> dict[str, ThreadRecord]: ...

    def tallies(self, site_id: str) -> list[Tally]: ...

    def owed_threads(self) -> dict[str, int]:
        """How many are queued, out of date or failed, by site id."""

    def identity(self) -> str:
        """Tells this store from others, whose change numbers mean something else."""

    def secret(self, proposed: str) -> str:
        """The store's key for pseudonyms: the first that was ever proposed."""

    def last_change(self) -> int:
        """A number that covers every write so far. No later change will be at or below it."""

    def search(
        self, terms: Sequence[Term], selection: Selection, limit: int, progress: Progress
    ) -> Matches:
        """Bring the index up to date, then rank by BM25. An opening post has its thread's title."""
