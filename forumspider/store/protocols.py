"""What a backend provides. Every method raises CrawlError(STORE_FAILURE) when it cannot work."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from forumspider.store.records import (
    Batch,
    BoardRecord,
    PostRecord,
    RunRecord,
    SiteRecord,
    ThreadRecord,
)


class CrawlState(Protocol):
    def write(self, batches: Sequence[Batch]) -> None:
        """Posts first, then threads, boards, sites and runs; the last of two equal ids wins."""

    def site(self, key: str) -> SiteRecord | None: ...

    def sites(self) -> Iterator[SiteRecord]: ...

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


class Store(CrawlState, Protocol):
    @property
    def location(self) -> str:
        """Where the store is, fit to show: no password."""

    @property
    def remote(self) -> bool:
        """Calls wait on a network, so they must run off the event loop. They are thread-safe."""

    def close(self) -> None: ...
