"""One pass down a list, page by page."""

from collections.abc import Awaitable, Callable

from forumspider.failures import PageError
from forumspider.pages.document import Document
from forumspider.pages.moment import Moment
from forumspider.pages.records import Page
from forumspider.routes import Route
from forumspider.visits.changes import is_later, same_time
from forumspider.visits.context import Context
from forumspider.visits.fetching import Pager, is_missing
from forumspider.visits.order import Order
from forumspider.visits.sightings import Sighting

NO_ROWS = "the page shows no boards or threads"
_TOP_ROWS = 200

Absorb = Callable[[Document, Page], Awaitable[list[Sighting]]]
"""Takes a page's boards and threads into the store."""


class ListPass:
    def __init__(self, context: Context, first: Route, absorb: Absorb) -> None:
        self._context, self._absorb = context, absorb
        self._pager = Pager(context.fetcher, first)
        self._seen: set[int] = set()
        self._size = 0
        self._jumped = self._untimed = False
        self.page = Page("other", first.url)
        self.route = self.previous = first
        self.sightings: list[Sighting] = []
        """The current page's rows, but for those that an earlier page showed."""
        self.order = Order()
        self.pages = self.rows = 0
        self.top: list[list[str]] = []
        """The keys of the ordinary rows on its first pages."""
        self.dated = False
        """Its rows show the time of the last reply."""
        self.ended = False
        self.all_have_boards = True
        self.newest: Moment | None = None
        self._board_times: set[Moment] = set()
        self.noticed = 0
        """The latest visit that saw any of its rows change."""
        self.news = False
        self.current = True
        """No page was fetched ahead of its turn."""
        self.mirrored = True
        """A start page's list has shown every one of its threads."""
        self.shifted = False
        """A row came again on the next page: some thread has jumped to the top meanwhile."""
        self.repeated = False
        """It ended at a page of rows that it had seen."""
        self.blank: PageError | None = None
        """A full page's link led to no rows, which may be the end or a wall."""

    async def open(self) -> bool:
        """Read the first page. False if it is no list."""
        document = await self._context.fetcher.take(self.route)
        page = self._read(document)
        if page.type not in ("index", "thread_list"):
            return False
        await self._take(self.route, document, page)
        return True

    async def turn(self) -> bool:
        """Go to the next page. False at the end."""
        page = self.page
        full = len(page.threads) >= self._size
        try:
            async for route, document in self._pager.candidates(page.next):
                following = self._read(document)
                is_ours = document.url == route.url or following.key in (None, page.key)
                if following.type == "other" or (page.threads and not following.threads):
                    self.blank = PageError(route.url, NO_ROWS) if full else None
                elif is_ours and not self._seen >= _keys(following):
                    self.blank, self.repeated = None, False
                    await self._take(route, document, following)
                    return True
                else:
                    self.repeated = True
        except PageError as error:
            if not is_missing(error):
                raise
            self.blank = error if full else None
        self.ended = True
        return False

    async def jump(self, route: Route, visit: int) -> None:
        """Go on where a visit left off, if that page lies ahead and has rows that it saw."""
        if self._pager.has_tried(route):
            return
        try:
            document = await self._context.fetcher.take(route)
        except PageError as error:
            if is_missing(error):
                return
            raise
        page = self._read(document)
        rows = [row.key for row in page.threads if not row.pinned]
        found = await self._context.ledger.threads_by_key(rows[len(rows) // 2 :])
        ahead = [thread for key, thread in found.items() if hash(key) not in self._seen]
        if any(thread.noticed <= visit for thread in ahead):
            self.order.skip()
            self._jumped = True
            await self._take(route, document, page)
            self.previous = route

    def accounts_for(self, last_at: Moment | None) -> bool:
        """A thread's row, or a sub-board's, has shown a post as recent as this, or may have."""
        if self._untimed and not self.dated:
            return True
        in_sub_board = any(same_time(time, last_at) for time in self._board_times)
        return in_sub_board or not is_later(last_at, self.newest)

    def ends_unchanged(self, since_visit: int) -> bool:
        tail = self.order.tail
        return bool(tail) and all(not one.news and one.noticed <= since_visit for one in tail)

    def ends_before_span(self) -> bool:
        tail = self.order.tail
        return bool(tail) and all(self._context.span.is_before(one.time) for one in tail)

    def _read(self, document: Document) -> Page:
        self._context.report.list_pages += 1
        self.current &= not self._context.fetcher.was_kept(document)
        return self._context.read_list(document)

    async def _take(self, route: Route, document: Document, page: Page) -> None:
        last = {row.key for row in self.page.threads[-1:] if not row.pinned}
        self.shifted |= any(row.key in last for row in page.threads)
        sightings = await self._absorb(document, page)
        self.sightings = [one for one in sightings if hash(one.row.key) not in self._seen]
        self._seen |= _keys(page)
        self.order.add(self.sightings)
        if self.rows < _TOP_ROWS and not self._jumped:
            self.top.append([one.row.key for one in self.sightings if not one.row.pinned])
        for one in sightings:
            self.news |= one.news
            self.dated |= one.row.listing.last_at is not None
            self._untimed |= one.time is None
            self.all_have_boards &= one.has_board
            self.mirrored &= one.in_start_list or one.row.aside
            self.noticed = max(self.noticed, one.noticed)
            if self.newest is None or is_later(one.time, self.newest):
                self.newest = one.time
        listings = (row.listing for row in page.boards if row.listing)
        self._board_times.update(listing.last_at for listing in listings if listing.last_at)
        if self.pages:
            self._size = max(self._size, len(self.sightings))
        self.page, self.previous, self.route = page, self.route, route
        self.pages += 1
        self.rows += len(self.sightings)


def _keys(page: Page) -> set[int]:
    boards = {hash(("board", row.key)) for row in page.boards if row.listing}
    return boards | {hash(row.key) for row in page.threads}
