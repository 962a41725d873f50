"""What the parts of one visit share."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from forumspider.pages.document import Document
from forumspider.pages.reader import Reader
from forumspider.visits.fetching import Fetcher
from forumspider.visits.frontier import Frontier
from forumspider.visits.ledger import Ledger
from forumspider.visits.report import Report
from forumspider.visits.scope import Scope
from forumspider.visits.span import Span


@dataclass
class Context:
    reader: Reader
    fetcher: Fetcher
    ledger: Ledger
    scope: Scope
    span: Span
    frontier: Frontier
    report: Report
    now: Callable[[], datetime]
    width: int
    sweep: int = 0
    """`SiteRecord.sweep` if this visit reads everything again, else 0."""

    def time_of(self, document: Document) -> datetime:
        return document.fetched_at or self.now()
