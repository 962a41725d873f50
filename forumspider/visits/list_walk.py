"""Read a thread list as far as it has changed, and no further.

A row counts as changed until a walk down that list has been finished since. So neither an
interrupted walk, nor another list that showed the thread first, can end a later walk too soon.
"""

import math
from collections.abc import Callable

from msgspec.structs import replace

from forumspider.failures import PageError
from forumspider.pages.moment import Moment
from forumspider.routes import Route
from forumspider.store.records import BoardRecord, ListState
from forumspider.visits.changes import is_later
from forumspider.visits.context import Context
from forumspider.visits.ids import digest
from forumspider.visits.list_pass import NO_ROWS, Absorb, ListPass

_SECOND_LOOKS = 2
"""A busy list never holds still. What these miss stands at its top on the next visit."""


class ListWalk:
    """`save` is given the state from which an interrupted walk would go on."""

    def __init__(
        self,
        context: Context,
        first: Route,
        state: ListState,
        absorb: Absorb,
        save: Callable[[ListState], None],
        board: BoardRecord | None = None,
    ) -> None:
        self._context, self._first, self._absorb, self._save = context, first, absorb, save
        if state.settled < context.sweep:
            state = (
                replace(state, settled=0) if state.resume_visit >= context.sweep else ListState()
            )
        self._state, self._board = state, board
        self._cut = False
        self._left: str | None = None
        self._floor: Moment | None = None
        self.first_time = not state.settled
        self.main = ListPass(context, first, absorb)
        self.caught_up = False
        """It stopped at unchanged rows."""

    async def descend(self, expected: Moment | None) -> None:
        """Go on from the first page. `expected` is the last post's time by the board's row."""
        state, main = self._state, self.main
        times = [one.time for one in main.sightings if one.time and not one.row.pinned]
        self._floor = times[-1] if times else None
        while True:
            if self._may_stop(expected):
                self.caught_up = main.ends_unchanged(state.settled)
                self._cut = state.cut if self.caught_up else main.ends_before_span()
                if self.caught_up or self._cut:
                    self._left = state.left if self.caught_up else None
                    return
            if main.page.next and (why := self._context.frontier.leaves(self._board, main.rows)):
                self._cut, self._left = True, why
                return
            if state.resume and main.ends_unchanged(state.resume_visit):
                await main.jump(state.resume, state.resume_visit)
                state = replace(state, resume=None)
            if not await main.turn():
                return
            if state.resume in (None, main.route):
                state = replace(self._learned(), resume=None, settled=state.settled)
                visit = self._context.ledger.visit
                self._save(replace(state, resume=main.previous, resume_visit=visit))

    async def look_again(self, vouched: bool) -> None:
        """A reply moves its thread onto a page already read, and a removal the one below it.

        `vouched`: on a first reading, counts or another list will show a row that slipped by.
        """
        main, vouched = self.main, vouched and self.first_time
        if main.pages < 2 or not main.page.threads or (vouched and not main.shifted):
            return
        if (self._left and not self.caught_up) or self._holds_still():
            return
        for _ in range(_SECOND_LOOKS):
            again = ListPass(self._context, self._first, self._absorb)
            if not await again.open():
                raise PageError(self._first.url, NO_ROWS)
            while self._wants_more(again, 0 if vouched else main.pages - 1) and await again.turn():
                pass
            if not again.news or again.pages < 2:
                return

    async def search(self, enough: Callable[[], bool]) -> None:
        """Page on past unchanged rows, for threads that the board's row counts."""
        while not enough() and not self.main.ends_before_span() and await self.main.turn():
            pass

    @property
    def saw_every_change(self) -> bool:
        """A list that ends where it always did has let no old thread drop off."""
        last = self._state.last_row
        return self.caught_up or (last is not None and last == self._last_row())

    @property
    def settled(self) -> ListState:
        """A walk that found nothing leaves the state as it was, and so writes nothing."""
        main, visit = self.main, self._context.ledger.visit
        moved_on = self.first_time or main.pages > 1
        settled = visit if moved_on else max(self._state.settled, main.noticed)
        last = self._state.last_row or self._last_row()
        return replace(
            self._learned(), settled=settled, cut=self._cut, left=self._left, last_row=last
        )

    def _last_row(self) -> str | None:
        rows = [row for row in self.main.page.threads if not row.pinned]
        ended = self.main.ended and not self.main.blank
        return digest(rows[-1].key) if rows and ended and self._board is None else None

    def _holds_still(self) -> bool:
        """No reply moves a row, and one that slipped by is met by the next walk to its end."""
        main = self.main
        unsorted = self._state.unsorted or main.order.unsorted
        return (unsorted or not main.news) and main.ended and not (self.first_time or main.shifted)

    def _may_stop(self, expected: Moment | None) -> bool:
        state, main = self._state, self.main
        is_sorted = not state.unsorted and (main.dated or state.checked)
        if not is_sorted or main.pages < state.first_ordinary_page:
            return False
        # The first page's end gets older only when threads are removed, or rows are pinned.
        sunk = main.pages == 1 and is_later(state.floor, self._floor)
        return not sunk and main.accounts_for(expected)

    def _learned(self) -> ListState:
        state, order = self._state, self.main.order
        ended = self.main.pages > 1 and state.resume is None and not self.main.page.next
        same_floor = not is_later(state.floor, self._floor) and not self.main.news
        unsorted = order.unsorted or state.by_start or (state.unsorted and not ended)
        return ListState(
            unsorted=unsorted,
            checked=state.checked and unsorted == state.unsorted,
            last_row=state.last_row,
            first_ordinary_page=max(order.first_ordinary_page, state.first_ordinary_page),
            floor=state.floor if state.floor and same_floor else self._floor,
            cut=state.cut,
            left=state.left,
        )

    def _wants_more(self, again: ListPass, pages: float) -> bool:
        if again.news and self.main.repeated:
            pages = math.inf  # A whole page of rows may have been pushed down, and faked the end.
        ends_in_news = any(one.news for one in again.sightings[-1:])
        return again.pages < pages or (ends_in_news and not self.main.order.unsorted)
