"""What a backend provides. Every method raises CrawlError(STORE_FAILURE) when it cannot work."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Protocol

from forumspider.store.forgotten import Forgotten
from forumspider.store.leases import Lease, Leases
from forumspider.store.notes import Notes
from forumspider.store.queries import Queries
from forumspider.store.records import (
    Batch,
    BoardRecord,
    PostRecord,
    RunRecord,
    SiteRecord,
    ThreadRecord,
)


class CrawlState(Protocol):
    def write(self, batches: Sequence[Batch], leases: Mapping[str, Lease] | None = None) -> None:
        """Posts first, then threads, boards, sites and runs; the last of two equal ids wins.

        What was forgotten is left out. `leases` gives the lease held for each site id: a site
        whose host has passed to another holder keeps its state, and once all the other sites
        are written, `LeaseLost` names it.
        """

    def site(self, key: str) -> SiteRecord | None:
        """Raises CrawlError(BAD_ARGUMENT) for a site that was forgotten."""

    def sites(self) -> Iterator[SiteRecord]: ...

    def sites_with_titles(self, titles: Sequence[str], at_least: int) -> list[str]:
        """The ids of the sites in which so many threads have one of these titles."""

    def boards(self, site_id: str) -> list[BoardRecord]: ...

    def threads_by_key(self, site_id: str, keys: Sequence[str]) -> dict[str, ThreadRecord]:
        """Those that are stored, under each of the given keys that they have."""

    def threads(
        self, site_id: str, *, owed: bool = False, after: str = "", limit: int = 500
    ) -> list[ThreadRecord]:
        """One page of all the threads or of the owed ones, by rising id, after the given id."""

    def posts(
        self, site_id: str, thread_id: str, *, first: int = 1, limit: int | None = None
    ) -> list[PostRecord]:
        """A thread's posts by position from `first` on, vanished ones too."""

    def posts_by_id(self, site_id: str, ids: Sequence[str]) -> dict[str, PostRecord]: ...

    def runs(self, site_id: str, limit: int = 10) -> list[RunRecord]:
        """Newest first."""

    def schedule(self, site_id: str) -> str | None:
        """The last `Batch.schedule`."""

    def forgotten(self, site_id: str) -> Forgotten: ...


class Erasure(Protocol):
    """What `forget` is made of. A scope is a site's id or, for a forgotten site, its key too."""

    def marks(self) -> Iterator[tuple[str, str]]:
        """Every scope and mark."""

    def mark(self, scope: str, marks: Collection[str]) -> None: ...

    def unmark(self, scope: str, marks: Collection[str]) -> None: ...

    def delete_posts(self, site_id: str, ids: Sequence[str]) -> None: ...

    def delete_threads(self, site_id: str, ids: Sequence[str]) -> None: ...

    def delete_site(self, site_id: str) -> None:
        """With all that belongs to it, but for its marks."""

    def purge(self) -> None:
        """Remove what remains of deleted and overwritten records, in the search index too."""


class Store(CrawlState, Protocol):
    @property
    def location(self) -> str:
        """Where the store is, fit to show: no password."""

    @property
    def remote(self) -> bool:
        """Calls wait on a network, so they must run off the event loop. They are thread-safe."""

    @property
    def leases(self) -> Leases: ...

    @property
    def notes(self) -> Notes: ...

    @property
    def queries(self) -> Queries: ...

    @property
    def erasure(self) -> Erasure: ...

    def close(self) -> None: ...
