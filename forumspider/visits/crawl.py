"""Board crawling: the start pages, then each board that changed, then each thread that did."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from forumspider.pages.records import BoardRow, ThreadRow
from forumspider.store.records import BoardRecord, ThreadRecord
from forumspider.tasks import task_group
from forumspider.visits.backlog import Backlog, Job
from forumspider.visits.context import Context
from forumspider.visits.fetching import Stopped
from forumspider.visits.frontier import Word
from forumspider.visits.lists import ListUpdater
from forumspider.visits.report import Miss
from forumspider.visits.scope import OUTSIDE_BOARDS
from forumspider.visits.sightings import Sightings, sweep
from forumspider.visits.survey import Survey
from forumspider.visits.threads import STRIKES, ThreadUpdater

Work = Callable[[], Awaitable[object]]


class BoardCrawl:
    def __init__(self, context: Context) -> None:
        self._context, self._ledger, self._scope = context, context.ledger, context.scope
        self._tree = context.ledger.boards
        self._backlog = Backlog(context)
        self._sightings = Sightings(context, self._backlog)
        self._survey = Survey(context)
        self._threads = ThreadUpdater(context, self._backlog, self._sightings)
        self._lists = ListUpdater(
            context, self._backlog, self._sightings, self._survey, self._consider
        )
        self._list_work: asyncio.Queue[Work] = asyncio.Queue()
        self._decided: set[str] = set()
        self._opened: set[str] = set()
        self._walks = 0
        self._starting = True

    async def run(self, entry: BoardRow | ThreadRow | None) -> None:
        """Raises Stopped if it was told to stop, once the pages under way are stored."""
        async with task_group() as group:
            kinds = (self._work_on_threads, self._work_on_lists) * self._context.width
            workers = [group.create_task(kind()) for kind in kinds]
            with suppress(Stopped):
                await self._cover(entry)
            await self._list_work.join()
            await self._backlog.drained()
            for worker in workers:
                worker.cancel()
        self._context.fetcher.check()

    async def _cover(self, entry: BoardRow | ThreadRow | None) -> None:
        if isinstance(entry, ThreadRow):
            await self._sightings.address(entry)
            await self._backlog.drained()
            self._end_sweep(whole_forum=False)
            return
        if entry is not None:
            self._scope.root = self._tree.note(entry)
        elif self._context.frontier.reads_starts or not self._ledger.site.lists:
            starts = self._context.reader.starts
            await self._do(partial(self._lists.update_start, route) for route in starts)
        self._starting = False
        await self._find_wanted_boards()
        await self._take_up_rereads()
        await self._read_all_due()
        if await self._search_for_missing():
            await self._read_all_due()
        for blank in self._lists.blanks.values():
            await self._lists.judge_blank(*blank)
        await self._lists.order_checks.run()
        if self._context.sweep:
            await self._sweep_unlisted()
        self._close()

    async def _read_all_due(self) -> None:
        """A thread's page may name a board that no list did, so this goes round."""
        await self._open_boards()
        while True:
            await self._take_up_owed()
            while self._threads.rewound:
                self._decided.discard(self._threads.rewound.pop())
            if not await self._open_boards():
                return

    async def _open_boards(self) -> bool:
        """Those with rows first. The others wait for what their parents' pages say."""
        opened = self._walks
        for board in self._tree:
            if board.id in self._survey.rows:
                self._consider(board)
        await self._do([])
        while waiting := [board for board in self._tree if self._is_waiting(board)]:
            ids = {board.id for board in waiting}
            for board in waiting:
                if not any(one.id in ids for one in self._tree.lineage(board) if one is not board):
                    self._consider_unshown(board)
            await self._do([])
        return self._walks > opened

    def _is_waiting(self, board: BoardRecord) -> bool:
        given_up = board.strikes >= STRIKES and board.id not in self._survey.named
        return board.id not in self._decided and self._covers(board) and not given_up

    def _covers(self, board: BoardRecord) -> bool:
        return self._scope.reaches(board) and self._scope.wants(board)

    def _consider_unshown(self, board: BoardRecord) -> None:
        """Its parent's page shows its row, and those of its siblings, for one request."""
        parent = self._tree.get(board.parent_id)
        untold = self._survey.word(board) is Word.UNTOLD and self._context.frontier.reads_starts
        if untold and board.listed and parent and parent.id not in self._opened:
            self._opened.add(parent.id)
            self._list_work.put_nowait(partial(self._lists.explore, parent, parent.route))
        elif not (untold and parent and board.listed and not self._list_work.empty()):
            self._consider(board)

    def _consider(self, board: BoardRecord) -> None:
        if self._starting or not self._is_waiting(board):
            return
        self._decided.add(board.id)
        if self._context.frontier.opens(board, self._survey.word(board)):
            self._opened.add(board.id)
            self._walks += 1
            self._list_work.put_nowait(partial(self._lists.update_board, board))
        elif board.owed and self._survey.is_mirrored(board):
            state = replace(board.paging, settled=self._ledger.visit, resume=None)
            row = self._survey.rows.get(board.id)
            self._list_work.put_nowait(partial(self._lists.settle, board, state, row))

    async def _find_wanted_boards(self) -> None:
        """A board that `boards` names may be listed only on another board's page."""
        explored: set[str] = set()
        while self._scope.unfound():
            boards = [board for board in self._tree if board.id not in explored]
            if not boards:
                break
            likely = [board for board in boards if not board.listed or self._tree.children(board)]
            explored.update(board.id for board in likely or boards)
            self._starting = True
            await self._do(partial(self._lists.explore, one, one.route) for one in likely or boards)
            self._starting = False
        if not self._context.report.failed:
            self._scope.check()

    async def _take_up_rereads(self) -> None:
        if keys := self._context.frontier.rereads:
            async with self._backlog.looking_up(keys) as found:
                for thread in found.values():
                    thread.owed = thread.alias_of is None
                    self._backlog.add(Job(thread))

    async def _take_up_shortlist(self) -> bool:
        """True if there was one. Its threads may lead to others, for the next."""
        await self._backlog.drained()
        any_listed = False
        async for keys in self._context.frontier.shortlist():
            any_listed = True
            await self._backlog.room()
            self._context.fetcher.check()
            async with self._backlog.looking_up(keys) as found:
                for thread in found.values():
                    self._backlog.add(Job(thread, untouched=self._is_untouched(thread)))
        return any_listed

    async def _take_up_owed(self) -> None:
        """Threads that were held back, and what earlier visits left."""
        while await self._take_up_shortlist():
            pass
        after = ""
        while True:
            await self._backlog.room()
            self._context.fetcher.check()
            async with self._backlog.owed(after) as threads:
                for thread in threads:
                    if self._scope.reaches(self._tree.get(thread.board_id)):
                        self._backlog.add(Job(thread, untouched=self._is_untouched(thread)))
            if not threads:
                break
            after = threads[-1].id
        await self._backlog.drained()

    def _is_untouched(self, thread: ThreadRecord) -> bool:
        return thread.born == self._ledger.visit and len(thread.keys) == 1

    async def _search_for_missing(self) -> bool:
        """A board's row counts threads that no list has shown: moved in far down, or slipped by."""
        searched = False
        boards = [board for board in self._tree if board.id in self._survey.rows]
        for board in sorted(boards, key=lambda one: -len(list(self._tree.lineage(one)))):
            below = [board, *self._tree.descendants(board)]
            if not all(map(self._is_listed, below)):
                continue
            if not board.sums and self._tree.counts_sub_boards(board):
                self._tree.update(board, sums=True)
            if not self._is_accounted_for(board):
                searched = True
                await self._search(board, below)
        return searched

    def _is_listed(self, board: BoardRecord) -> bool:
        walked = not board.owed or board.id in self._lists.blanks
        return walked and self._covers(board) and not board.paging.cut

    def _is_accounted_for(self, board: BoardRecord) -> bool:
        missing = zip(self._tree.missing(board), board.unlisted, strict=True)
        return all(now <= before for now, before in missing)

    async def _search(self, board: BoardRecord, below: list[BoardRecord]) -> None:
        enough = partial(self._is_accounted_for, board)
        for one in below:
            # A sub-board with a row of its own has been accounted for.
            checked = one is not board and one.id in self._survey.rows
            read_whole = one.id in self._lists.read_at_once
            if not (checked or read_whole or enough() or await self._lists.search(one, enough)):
                return
        await self._backlog.drained()
        if any(one.id in self._lists.blanks for one in below):
            return
        missing = self._tree.missing(board)
        unlisted = max(missing[0], board.unlisted[0]), max(missing[1], board.unlisted[1])
        self._tree.update(board, unlisted=unlisted)
        # A few hidden threads are usual. Many mean that some page of the list was not found.
        if missing[0] > 2 + board.threads // 20:
            reason = f"the board counts {missing[0]} more threads than its list shows"
            self._context.report.short.append(Miss(board.url, reason))

    async def _sweep_unlisted(self) -> None:
        """Threads that no list shows any more have been deleted, or are only hidden from it."""
        number = self._context.sweep
        async for threads in self._ledger.every_thread():
            unlisted = [
                thread
                for thread in threads
                if thread.swept < number and thread.post_count and not thread.alias_of
                if self._scope.reaches(self._tree.get(thread.board_id))
            ]
            for thread in unlisted:
                sweep(thread, number)
            await self._ledger.write(*unlisted)
        await self._take_up_owed()

    def _close(self) -> None:
        for board in self._tree:
            if not self._scope.wants(board):
                self._tree.update(board, skipped=OUTSIDE_BOARDS)
        self._end_sweep(whole_forum=self._scope.root is None)

    def _end_sweep(self, whole_forum: bool) -> None:
        self._context.fetcher.check()
        site = self._ledger.site
        if self._context.sweep and (whole_forum or not site.must_sweep):
            site.sweeping = site.must_sweep = False

    async def _do(self, works: Iterable[Work]) -> None:
        """Wait for these, and for all the lists that they lead to."""
        for work in works:
            self._list_work.put_nowait(work)
        await self._list_work.join()
        self._context.fetcher.check()

    async def _work_on_lists(self) -> None:
        while True:
            work = await self._list_work.get()
            with suppress(Stopped):
                await work()
            self._list_work.task_done()

    async def _work_on_threads(self) -> None:
        while True:
            job = await self._backlog.next()
            with suppress(Stopped):
                await self._threads.update(job)
            self._backlog.done(job)
