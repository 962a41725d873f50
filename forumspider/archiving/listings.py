"""What all the archived copies of a site's lists say, of which the newest is believed."""

from collections import defaultdict

from msgspec.structs import replace

from forumspider.archiving.replay import Replay, load
from forumspider.pages.document import Document
from forumspider.pages.reader import Reader
from forumspider.pages.records import Page, ThreadRow


class Listings:
    """An update fetches only the top of a list, so its pages are of different ages."""

    def __init__(self, replay: Replay, reader: Reader) -> None:
        self.rows: defaultdict[str | None, dict[str, tuple[float, ThreadRow]]] = defaultdict(dict)
        """By the board's key and the thread's: the newest row, and its time."""
        self.addresses: defaultdict[str, set[str]] = defaultdict(set)
        """By the thread's key: every address that a row gave for it."""
        copies = {
            copy
            for route, copies in replay.history()
            if not reader.thread_key(route.url)
            for copy in copies
        }
        for copy in sorted(copies, key=lambda one: one.order):
            document = load(copy)
            page = reader.read_list(document)
            for row in page.threads:
                self.rows[page.key][row.key] = _time(document), row
                self.addresses[row.key].add(row.route.url)

    def without_stale_rows(self, page: Page, document: Document) -> Page:
        newest, at = self.rows.get(page.key, {}), _time(document)
        rows = (row for row in page.threads if newest.get(row.key, (at,))[0] <= at)
        page.threads = [self._as_last_seen(row, at) for row in rows]
        return page

    def _as_last_seen(self, row: ThreadRow, at: float) -> ThreadRow:
        """Where a start page lists all threads, updates never fetch the boards' own lists."""
        seen_at, last = self.rows.get(None, {}).get(row.key, (at, row))
        if seen_at <= at or last.listing.posts is None:
            return row
        return replace(last, pinned=row.pinned, board=last.board or row.board, aside=row.aside)


def _time(document: Document) -> float:
    return document.fetched_at.timestamp() if document.fetched_at else 0
