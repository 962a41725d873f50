"""Bring the start pages and the boards up to date, each by a walk down its list."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from forumspider.failures import Dropped, PageError
from forumspider.pages.document import Document
from forumspider.pages.records import Listing, Page
from forumspider.routes import Route
from forumspider.store.records import BoardRecord, ListState
from forumspider.urls import target_of
from forumspider.visits.backlog import Backlog
from forumspider.visits.changes import board_is_unchanged, is_later, stated_totals
from forumspider.visits.context import Context
from forumspider.visits.fetching import is_missing
from forumspider.visits.holding import Holding
from forumspider.visits.list_pass import NO_ROWS, ListPass
from forumspider.visits.list_walk import ListWalk
from forumspider.visits.order_check import OrderChecks
from forumspider.visits.progress import estimate
from forumspider.visits.report import Miss
from forumspider.visits.sightings import Sighting, Sightings
from forumspider.visits.survey import Survey


class ListUpdater:
    def __init__(
        self,
        context: Context,
        backlog: Backlog,
        sightings: Sightings,
        survey: Survey,
        on_shown: Callable[[BoardRecord], None],
    ) -> None:
        self._context, self._backlog, self._sightings = context, backlog, sightings
        self._survey, self._on_shown = survey, on_shown
        self._ledger, self._tree = context.ledger, context.ledger.boards
        self._holding = Holding(context)
        self.order_checks = OrderChecks(context.ledger)
        self.read_at_once: set[str] = set()
        """The ids of boards whose whole list was one page, from which no row can slip."""
        self.blanks: dict[str, tuple[BoardRecord, PageError, ListState]] = {}
        """Lists that ended in a page with no rows, to be judged by their counts."""

    async def update_start(self, route: Route) -> None:
        site, key = self._ledger.site, target_of(route.url)

        def save(state: ListState) -> None:
            site.lists = {**site.lists, key: state}

        if self._context.scope.narrowed:
            await self.explore(None, route)
            return
        state = site.lists.get(key, ListState())
        absorb = partial(self._absorb, None, by_start=state.by_start)
        walk = ListWalk(self._context, route, state, absorb, save)
        try:
            if not await walk.main.open():
                raise PageError(route.url, NO_ROWS)
            await walk.descend(None)
            await walk.look_again(vouched=len(self._tree) > 0)
            if walk.main.blank and not len(self._tree):
                await self._confirm_end(route, walk.main.blank)
        except PageError as error:
            self._context.report.failed.append(Miss(error.url, error.reason))
        else:
            save(walk.settled)
            self.order_checks.note(key, walk)
            self._survey.mirror_is_current |= self._stands_in_for_boards(walk)
        await self._ledger.write()

    def _stands_in_for_boards(self, walk: ListWalk) -> bool:
        mirrored = sum(board.threads for board in self._tree if board.mirrored)
        most = mirrored * 2 > sum(board.threads for board in self._tree)
        placed = self._holding.pages_name_boards is not False or walk.main.all_have_boards
        return walk.saw_every_change and most and placed

    async def explore(self, board: BoardRecord | None, route: Route) -> None:
        """Read only the boards on a list's pages."""

        async def absorb(document: Document, page: Page) -> list[Sighting]:
            return await self._absorb(board, document, replace(page, threads=[]))

        walk = ListPass(self._context, route, absorb)
        try:
            more = await walk.open()
            while more and not walk.page.threads:
                more = await walk.turn()
        except Dropped:
            pass
        except PageError as error:
            self._context.report.failed.append(Miss(error.url, error.reason))

    async def update_board(self, board: BoardRecord) -> None:
        row, walk = self._survey.rows.get(board.id), self._walk(board)
        main = walk.main
        try:
            if not await main.open():
                self._check_empty(board, row is not None)
                await self.settle(board, ListState(settled=self._ledger.visit), row)
                return
            # A row that sums up sub-boards may owe its time to one that has no row to show it.
            traceable = all(child.listed for child in self._tree.children(board))
            await walk.descend(row[0].last_at if row and traceable else None)
            counted = row is not None and stated_totals(row[0])[0] is not None
            await walk.look_again(vouched=counted or main.mirrored)
        except PageError as error:
            await self.fail(board, error)
            return
        self.order_checks.note(board, walk)
        if main.newest and not main.news and is_later(board.last_at, main.newest):
            self._tree.update(board, last_at=main.newest)  # That post was deleted or moved.
        if main.pages == 1 and main.current and not main.page.next:
            self.read_at_once.add(board.id)
        mirrored = main.mirrored and (walk.first_time or board.mirrored)
        self._tree.update(board, mirrored=mirrored and bool(main.page.threads))
        if main.blank:
            self.blanks[board.id] = board, main.blank, walk.settled
        else:
            await self.settle(board, walk.settled, row)

    def _check_empty(self, board: BoardRecord, shown: bool) -> None:
        """An empty board's page looks like a login wall. Only what else is known can tell."""
        stated = stated_totals(board.listed)
        if any(stated) or (board.threads and not (shown and 0 in stated)):
            raise PageError(board.route.url, NO_ROWS)

    async def search(self, board: BoardRecord, enough: Callable[[], bool]) -> bool:
        """Look through the whole list until `enough`. False if a page failed."""
        walk = self._walk(board)
        try:
            if await walk.main.open():
                await walk.search(enough)
        except PageError as error:
            await self.fail(board, error)
            return False
        return True

    async def judge_blank(self, board: BoardRecord, error: PageError, state: ListState) -> None:
        try:
            if stated_totals(board.listed)[0] is None:
                await self._confirm_end(board.route, error)
            elif self._tree.missing(board)[0] > board.unlisted[0]:
                raise error
        except PageError as failure:
            await self.fail(board, failure)
        else:
            await self.settle(board, state, self._survey.rows.get(board.id))

    async def settle(
        self, board: BoardRecord, state: ListState, row: tuple[Listing, datetime] | None
    ) -> None:
        """Its threads are owed in the store by now, so the board no longer need be."""
        self._tree.update(board, paging=state, owed=False, failure=None, strikes=0)
        self._tree.update(board, skipped=state.left)
        if row and not board_is_unchanged(board.read, row[0], board.read_at):
            self._tree.update(board, read=row[0], read_at=row[1])
        await self._ledger.write()
        self._context.report.boards += 1
        self._context.report.boards_read.append(board.id)

    async def fail(self, board: BoardRecord, error: PageError) -> None:
        if isinstance(error, Dropped):
            self._tree.update(board, owed=False, skipped=error.reason)
            await self._ledger.write()
            return
        named = board.id in self._survey.named
        strikes = 0 if named else board.strikes + 1
        self._tree.update(board, owed=True, failure=error.reason, strikes=strikes)
        if named or not is_missing(error):
            self._context.report.failed.append(Miss(error.url, error.reason))
        else:
            note = f"The board {board.name!r} is gone or hidden now; its posts are kept."
            self._context.report.notes.append(note)
        await self._ledger.write()

    def _walk(self, board: BoardRecord) -> ListWalk:
        def save(state: ListState) -> None:
            self._tree.update(board, paging=state, owed=True)

        absorb = partial(self._absorb, board, by_start=board.paging.by_start)
        return ListWalk(self._context, board.route, board.paging, absorb, save, board)

    async def _confirm_end(self, first: Route, blank: PageError) -> None:
        """A wall would stand before the first page too."""
        page = self._context.read_list(await self._context.fetcher.take(first))
        if not page.threads:
            raise blank

    async def _absorb(
        self, board: BoardRecord | None, document: Document, page: Page, by_start: bool = False
    ) -> list[Sighting]:
        shown = self._survey.note(page, board, self._context.time_of(document))
        if board is not None and not board.name and page.title:
            self._tree.update(board, name=page.title)
        sightings: list[Sighting] = []
        if page.threads:
            await self._backlog.room()
            hold = await self._holding.applies(board, page.threads)
            sightings = await self._sightings.note(
                page.threads, board, hold=hold, by_start=by_start
            )
        else:
            await self._ledger.write()
        for one in shown:
            self._on_shown(one)
        estimate(self._context, len(self._backlog))
        return sightings
