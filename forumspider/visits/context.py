"""What the parts of one visit share."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from forumspider.pages.document import Document
from forumspider.pages.reader import Reader
from forumspider.pages.records import Page, ThreadRow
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
    fullest_page: int = 0
    """The most posts that any page has shown in this visit."""

    def read_list(self, document: Document) -> Page:
        page = self.reader.read_list(document)
        self.ledger.site.reader = self.reader.saved
        if self.ledger.site.rows_show_starts:
            page = replace(page, threads=list(map(_undated, page.threads)))
        return page

    def read_thread(self, document: Document, row: ThreadRow | None = None) -> Page:
        page = self.reader.read_thread(document, row)
        self.fullest_page = max(self.fullest_page, len(page.posts))
        self._note_lesson()
        return page

    def reconsider(self, document: Document, row: ThreadRow) -> bool:
        found_more = self.reader.reconsider(document, row)
        self._note_lesson()
        return found_more

    def _note_lesson(self) -> None:
        """After it, the reader may extract the posts of earlier visits otherwise."""
        site = self.ledger.site
        if site.reader != self.reader.saved:
            site.reader = self.reader.saved
            site.edition += self.ledger.visit > 1

    def time_of(self, document: Document) -> datetime:
        return document.fetched_at or self.now()


def _undated(row: ThreadRow) -> ThreadRow:
    """Its time and name are those of the thread's start, and tell nothing of replies."""
    return replace(row, listing=replace(row.listing, last_at=None, last_author=None))
