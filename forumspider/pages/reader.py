"""What a visit needs in order to understand a site's pages."""

from typing import Protocol

from forumspider.pages.document import Document
from forumspider.pages.records import Page, ThreadRow
from forumspider.routes import Route


class Reader(Protocol):
    """A page that is not what was expected (an error, a login wall) has the type `other`."""

    @property
    def saved(self) -> str:
        """What to store with the site to get this reader back. It changes as the reader learns."""

    @property
    def home(self) -> str:
        """The address of the forum's front page."""

    @property
    def starts(self) -> list[Route]:
        """The list pages that a pass over the whole forum begins with."""

    def read_list(self, document: Document) -> Page:
        """An index, a thread list, or a page that is both."""

    def read_thread(self, document: Document, row: ThreadRow | None = None) -> Page: ...

    def reconsider(self, document: Document, row: ThreadRow) -> bool:
        """The thread fell short of its row's count. True if reading it again would find more."""

    def thread_key(self, url: str) -> str | None: ...

    def board_key(self, url: str) -> str | None: ...
