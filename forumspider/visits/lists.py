"""One pass down a thread list: as far as it has changed, and no further."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from forumspider.failures import PageError
from forumspider.pages.document import Document
from forumspider.pages.moment import Moment
from forumspider.pages.records import Page
from forumspider.routes import Route
from forumspider.store.records import ListState
from forumspider.visits.changes import is_later, ordered_tail, rises
from forumspider.visits.context import Context
from forumspider.visits.fetching import Pager, is_missing
from forumspider.visits.sightings import Sighting

NO_ROWS = "the page shows no boards or threads"
_QUIET_ROWS = 2
"""A page must end in so many unchanged rows, as one may be a stub or known from elsewhere."""

Absorb = Callable[[Document, Page], Awaitable[list[Sighting]]]


class ListPass:
    """Pages down a list once. A row counts as changed until a pass has been finished since."""

    def __init__(self, context: Context, first: Route, absorb: Absorb) -> None:
        self._context, self._absorb = context, absorb
        self._pager = Pager(context.fetcher, first)
        self._seen: set[int] = set()
        self._page: Page | None = None
        self._size = 0
        self._last_time: Moment | None = None
        self._rises = 0
        self.route = self.previous = first
        self.sightings: list[Sighting] = []
        """The current page's rows, but for those that an earlier page showed."""
        self.pages = self.rows = 0
        self.newest: Moment | None = None
        self.news = False
        self.shifted = False
        """A row came again on the next page: some thread has jumped to the top meanwhile."""
        self.mirrored = True
        self.blank: PageError | None = None
        """A full page's link led to no rows, which may be the end or a wall."""

    @property
    def unsorted(self) -> bool:
        return self._rises * 50 > self.rows

    @property
    def shows_threads(self) -> bool:
        return bool(self._page and self._page.threads)

    @property
    def is_last(self) -> bool:
        return self._page is not None and not self._page.next

    async def open(self, route: Route) -> bool:
        """Begin, or go on, at a page. False if it is no list."""
        document = await self._context.fetcher.take(route)
        page = self._read(document)
        if page.type not in ("index", "thread_list"):
            return False
        self._last_time = None
        await self._take(route, document, page)
        return True

    async def turn(self) -> bool:
        """Go to the next page. False at the end."""
        assert self._page is not None
        page = self._page
        full = len(page.threads) >= self._size
        try:
            async for route, document in self._pager.candidates(page.next):
                following = self._read(document)
                if following.type == "other" or (page.threads and not following.threads):
                    self.blank = PageError(route.url, NO_ROWS) if full else None
                elif following.key in (None, page.key) and self._brings_more(following):
                    self.blank = None
                    await self._take(route, document, following)
                    return True
        except PageError as error:
            if not is_missing(error):
                raise
            self.blank = error if full else None
        return False

    def tail(self) -> list[Sighting]:
        """The ordinary rows at the page's end, if the page shows a list sorted by last reply."""
        rows = [one for one in self.sightings if not one.row.pinned]
        times = [one.time for one in rows]
        tail = rows[ordered_tail(times) :]
        if self.unsorted or len(tail) < _QUIET_ROWS or not any(one.time for one in tail):
            return []
        # Pinned rows with no mark can fill a page, but then they seldom fall in time.
        return tail[-_QUIET_ROWS:] if len(tail) * 2 >= len(rows) else []

    def ends_unchanged(self, since_visit: int) -> bool:
        tail = self.tail()
        return bool(tail) and all(not one.news and one.noticed <= since_visit for one in tail)

    def ends_before_span(self) -> bool:
        tail = self.tail()
        return bool(tail) and all(self._context.span.is_before(one.time) for one in tail)

    def _read(self, document: Document) -> Page:
        self._context.report.list_pages += 1
        return self._context.reader.read_list(document)

    def _brings_more(self, page: Page) -> bool:
        return any(key not in self._seen for key in _keys(page))

    async def _take(self, route: Route, document: Document, page: Page) -> None:
        seen = self._seen
        ordinary = [row for row in self._page.threads[-1:] if not row.pinned] if self._page else []
        self.shifted |= any(row.key == last.key for last in ordinary for row in page.threads)
        sightings = await self._absorb(document, page)
        self.news |= any(one.news for one in sightings)
        self.mirrored &= all(one.in_start_list for one in sightings)
        self.sightings = [one for one in sightings if hash(one.row.key) not in seen]
        seen.update(_keys(page))
        self._note_order()
        if self.pages:
            self._size = max(self._size, len(self.sightings))
        self._page, self.previous, self.route = page, self.route, route
        self.pages += 1
        self.rows += len(self.sightings)

    def _note_order(self) -> None:
        times = [one.time for one in self.sightings if one.time and not one.row.pinned]
        if self.pages:
            self._rises += rises([self._last_time, *times])
        self._last_time = times[-1] if times else self._last_time
        for one in self.sightings:
            if self.newest is None or is_later(one.time, self.newest):
                self.newest = one.time


def _keys(page: Page) -> list[int]:
    boards = [hash(("board", row.key)) for row in page.boards if row.listing]
    return boards + [hash(row.key) for row in page.threads]


class ListWalk:
    """Brings one list up to date, over as many passes as its shifting calls for."""

    def __init__(
        self,
        context: Context,
        first: Route,
        state: ListState,
        absorb: Absorb,
        save: Callable[[ListState], None],
    ) -> None:
        self._context, self._first, self._absorb, self._save = context, first, absorb, save
        self._visit = context.ledger.visit
        self._state = state
        if state.settled < context.sweep:
            self._state = replace(state, settled=0)
            if state.resume_visit < context.sweep:
                self._state = ListState()
        self.first_time = not self._state.settled
        self.main = ListPass(context, first, absorb)
        self.caught_up = False
        """It stopped at unchanged rows, or its last page ends in some."""

    async def begin(self) -> bool:
        return await self.main.open(self._first)

    async def go_on(self, expected: Moment | None, counted: bool, mirrors: bool) -> ListState:
        """`expected` is the last post's time by the board's row; `counted`, that its counts
        will show whether a row slipped by; `mirrors`, that a start page's list may have shown the
        same rows. Returns the state to store once the list is settled.
        """
        state, main = self._state, self.main
        cut = await self._descend(expected)
        unsorted = main.unsorted or (state.unsorted and not self.first_time and main.pages < 2)
        vouched = self.first_time and (counted or (main.mirrored and mirrors))
        if main.pages > 1 and main.rows and (main.shifted or not vouched):
            await self._look_again(0 if vouched else main.pages - 1, unsorted)
        cut = cut or (state.cut and self.caught_up)
        settled = self._visit if main.news or main.pages > 1 or not state.settled else state.settled
        return ListState(settled=max(settled, self._latest()), unsorted=unsorted, cut=cut)

    async def search(self, enough: Callable[[], bool]) -> None:
        """Page on past unchanged rows, for threads that the board's row counts."""
        while not enough() and not self.main.ends_before_span() and await self.main.turn():
            pass

    def _latest(self) -> int:
        return max((one.noticed for one in self.main.sightings), default=0)

    async def _descend(self, expected: Moment | None) -> bool:
        """True if it left off at `since`."""
        state, main = self._state, self.main
        while True:
            trusted = not state.unsorted and not is_later(expected, main.newest)
            self.caught_up = trusted and main.ends_unchanged(state.settled)
            if self.caught_up:
                return False
            if trusted and main.ends_before_span():
                return True
            if state.resume and main.ends_unchanged(state.resume_visit):
                await self._jump(state.resume, state.resume_visit)
                state = replace(state, resume=None)
            if not await main.turn():
                return False
            if state.resume is None or main.route == state.resume:
                state = replace(state, resume=None, unsorted=state.unsorted or main.unsorted)
                self._save(replace(state, resume=main.previous, resume_visit=self._visit))

    async def _jump(self, route: Route, visit: int) -> None:
        """Go on where an unfinished pass left off, if that page still shows a row that it saw."""
        probe = ListPass(self._context, route, self._absorb)
        try:
            document = await self._context.fetcher.peek(route)
        except PageError as error:
            if is_missing(error):
                return
            raise
        if await probe.open(route) and any(
            not one.news and not one.row.pinned and one.noticed <= visit
            for one in probe.sightings[len(probe.sightings) // 2 :]
        ):
            self._context.fetcher.keep(route, document)
            await self.main.open(route)

    async def _look_again(self, pages: int, unsorted: bool) -> None:
        """A reply moves its thread onto a page already read, and a removal the one below it."""
        for _ in range(2):
            again = ListPass(self._context, self._first, self._absorb)
            if not await again.open(self._first):
                raise PageError(self._first.url, NO_ROWS)
            while again.pages < pages or (not unsorted and _ends_in_news(again)):
                if not await again.turn():
                    break
            if not again.news or again.pages < 2:
                return


def _ends_in_news(walk: ListPass) -> bool:
    return any(one.news for one in walk.sightings[-1:])
