"""A visit's only ties to the world. It has no engine, store, network or clock of its own."""

from collections.abc import Awaitable, Callable, Container, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, Protocol, TypeVar

from forumspider.opening import Opening
from forumspider.pages.document import Document, Fetch
from forumspider.routes import Route
from forumspider.store.feed import FeedRecord
from forumspider.store.protocols import CrawlState
from forumspider.store.records import Batch, SiteRecord
from forumspider.topics.judging import Model
from forumspider.visits.options import Options
from forumspider.visits.report import Report

T = TypeVar("T")


@dataclass(slots=True)
class PageItem:
    """One page's writes, and those of its posts that are new or changed, for the feed."""

    batch: Batch
    changed: list[FeedRecord] = field(default_factory=list)


@dataclass(slots=True)
class Lookup(Generic[T]):
    """A query that few writes bear on, so that the others can stay queued and be batched."""

    ask: Callable[[CrawlState], T]
    is_outdated_by: Callable[[T, Sequence[Batch]], bool]

    def __call__(self, state: CrawlState) -> T:
        return self.ask(state)


class Memory(Protocol):
    async def recall(self, query: Callable[[CrawlState], T]) -> T:
        """The store's answer once all that was recorded before is in it."""

    async def record(self, item: PageItem) -> None:
        """Queue an item. Items are stored in the order given; waits only when many are queued."""


async def _already_ours(address: str) -> bool:
    return False


class Access(Protocol):
    """What stands behind `fetch`: a login, and the choice between plain pages and a browser."""

    def remember_in(self, site: SiteRecord) -> None:
        """Put into the record what later visits should know."""

    def begin(self, options: Options, saved: str | None) -> bool:
        """True if pages that were fetched before would now come otherwise."""

    async def open(
        self, opener: Callable[[], Awaitable[Opening]], forget: Callable[[], None], learns: bool
    ) -> Opening:
        """Calls `opener`, and again after `forget` if the pages must be fetched another way."""


class Archive(Protocol):
    """Keeps a site's pages as they came, and the files that they need."""

    def is_empty(self) -> bool: ...

    def keep(self, route: Route, document: Document) -> None: ...

    def note_missing(self, route: Route) -> None: ...

    async def fetch_files(self, report: Report, check: Callable[[], None], again: bool) -> None:
        """`check` raises once nothing more is to be fetched. `again` retries what was given up."""


@dataclass(frozen=True)
class Ports:
    fetch: Fetch
    memory: Memory
    now: Callable[[], datetime]
    set_rate: Callable[[float], None]
    """Tells the host's pace the site's `rate`, once the remembered arguments are known."""
    width: int = 8
    """How many fetches a visit may have under way."""
    access: Access | None = None
    archive: Callable[[SiteRecord, bool], Archive] | None = None
    """Opens the folder that a site's `archive` names. True means that something is forgotten."""
    claim: Callable[[str], Awaitable[bool]] = _already_ours
    """Waits until the visit has an address's forum to itself. True unless it had it already."""
    others: Container[str] = ()
    """The keys of addresses that were listed with this one, and so are not its former ones."""
    model: Model | None = None
    """Matches a topic by meaning. Without one, its words must do."""
