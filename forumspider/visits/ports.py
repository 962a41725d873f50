"""A visit's only ties to the world. It has no engine, store, network or clock of its own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol, TypeVar

from forumspider.pages.document import Fetch
from forumspider.store.feed import FeedRecord
from forumspider.store.protocols import CrawlState
from forumspider.store.records import Batch

T = TypeVar("T")


@dataclass(slots=True)
class PageItem:
    """One page's writes, and those of its posts that are new or changed, for the feed."""

    batch: Batch
    changed: list[FeedRecord] = field(default_factory=list)


class Memory(Protocol):
    async def recall(self, query: Callable[[CrawlState], T]) -> T:
        """Ask the store, once all that was recorded before is in it."""

    async def record(self, item: PageItem) -> None:
        """Queue an item. Items are stored in the order given; waits only when many are queued."""


@dataclass(frozen=True)
class Ports:
    fetch: Fetch
    memory: Memory
    now: Callable[[], datetime]
    set_rate: Callable[[float], None]
    """Tells the host's pace the site's `rate`, once the remembered arguments are known."""
    width: int = 8
    """How many fetches a visit may have under way."""
