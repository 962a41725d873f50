"""A store for one crawl of a comparison."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from forumspider.breadth.hauls import site_mark
from forumspider.store import open_store
from forumspider.store.protocols import CrawlState
from forumspider.visits.ports import PageItem

T = TypeVar("T")

_BATCH = 200


class ScratchMemory:
    def __init__(self, path: Path) -> None:
        self.store = open_store(f"sqlite:///{path}")
        self.posts: set[int] = set()
        """The marks of all that were stored."""
        self._queue: list[PageItem] = []

    async def recall(self, query: Callable[[CrawlState], T]) -> T:
        self._flush()
        return query(self.store)

    async def record(self, item: PageItem) -> None:
        self.posts.update(map(site_mark, item.batch.posts))
        self._queue.append(item)
        if len(self._queue) >= _BATCH:
            self._flush()

    def _flush(self) -> None:
        if self._queue:
            self.store.write([item.batch for item in self._queue])
            self._queue = []
