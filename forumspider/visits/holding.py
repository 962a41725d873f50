"""Whether a list's threads must wait for the other lists, which may show whose they are."""

from forumspider.failures import PageError
from forumspider.pages.records import ThreadRow
from forumspider.store.records import BoardRecord
from forumspider.visits.context import Context


class Holding:
    def __init__(self, context: Context) -> None:
        self._context, self._ledger, self._tree = context, context.ledger, context.ledger.boards
        self._start_lists_threads = False
        self.pages_name_boards: bool | None = None
        """Whether a thread's own page names its board. None until that has mattered."""

    async def applies(self, board: BoardRecord | None, rows: list[ThreadRow]) -> bool:
        """A narrower list may claim these threads, and their own pages would not tell."""
        self._start_lists_threads |= board is None
        may_be_tab = board is not None and board.listed is None and self._start_lists_threads
        narrower = self._tree.children(board) if board else len(self._tree)
        if not (narrower or may_be_tab) or all(row.board for row in rows):
            return False
        if self.pages_name_boards is None:
            self.pages_name_boards = await self._probe(rows)
        return not self.pages_name_boards

    async def _probe(self, rows: list[ThreadRow]) -> bool | None:
        known = await self._ledger.threads_by_key([row.key for row in rows])
        if read := [thread for thread in known.values() if thread.read]:
            return any(thread.placed for thread in read)
        if all(row.key in known and known[row.key].skipped for row in rows):
            return None
        if self._context.span.bounded:
            rows = [row for row in rows if not self._context.span.is_before(row.listing.last_at)]
        try:
            document = rows and await self._context.fetcher.peek(rows[0].route)
        except PageError:
            return None
        return self._context.read_thread(document).board is not None if document else None
