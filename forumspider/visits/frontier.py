"""Which boards and threads a visit takes up, and in what order."""

from collections.abc import AsyncIterator, Sequence
from enum import Enum

from forumspider.pages.records import Post
from forumspider.store.records import BoardRecord, ThreadRecord


class Word(Enum):
    """What the pages read so far say of a board."""

    CHANGED = "changed"
    UNCHANGED = "unchanged"
    UNTOLD = "untold"
    """No row showed it, or its row cannot be trusted."""


class Frontier:
    """Board crawling's own choices: all that changed, as it is found. Subclass it for others.

    It chooses among what the site's address, `boards` and `since` let through.
    """

    reads_starts = True
    """Whether to begin with the start pages. A site's first visit always does."""
    records_run = True
    retries = True
    """Whether to try again the threads that failed on earlier visits. They stay owed if not."""
    rereads: Sequence[str] = ()
    """The keys of threads whose last page is to be read although their rows are unchanged."""
    selective = False
    """It passes over most threads, so the forum's counters do not tell the work ahead."""

    def opens(self, board: BoardRecord, word: Word) -> bool:
        """Asked at most once a visit. A changed board that is not opened stays owed."""
        return word is not Word.UNCHANGED

    def leaves(self, board: BoardRecord | None, rows: int) -> str | None:
        """Why a list is not to be read beyond so many rows. No board means a start page."""
        return None

    def admits(self, thread: ThreadRecord) -> bool:
        """Whether an owed thread may be taken up yet. If not, it waits in the store."""
        return True

    async def shortlist(self) -> AsyncIterator[Sequence[str]]:
        """Once the lists are read: the keys of owed threads that it now admits, best first."""
        batches: Sequence[Sequence[str]] = ()
        for keys in batches:
            yield keys

    def skips(self, thread: ThreadRecord, board: BoardRecord | None) -> str | None:
        """Why the thread is not to be fetched, as a short phrase. Asked just before it would be."""
        return None

    def rank(self, thread: ThreadRecord, board: BoardRecord | None) -> float:
        """Of the threads that are waiting, the lowest is read first."""
        return 0

    def learn(self, thread: ThreadRecord, posts: Sequence[Post]) -> None:
        """Shown each page of posts that is read."""
