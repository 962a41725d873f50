"""What this visit's pages have said of the boards, and so which of them need opening."""

from datetime import datetime

from forumspider.pages.records import Listing, Page
from forumspider.store.records import BoardRecord
from forumspider.visits.changes import board_is_unchanged, differs, lags_behind, stated_totals
from forumspider.visits.context import Context
from forumspider.visits.frontier import Word


class Survey:
    def __init__(self, context: Context) -> None:
        self._context, self._tree = context, context.ledger.boards
        self.rows: dict[str, tuple[Listing, datetime]] = {}
        """The first row that showed each board in this visit, and when."""
        self.named: set[str] = set()
        self._vouching: set[str] = set()
        self.mirror_is_current = False
        """A start page's list of all threads has shown every change."""

    def note(self, page: Page, host: BoardRecord | None, at: datetime) -> list[BoardRecord]:
        """Take in the boards on a page of `host`. Returns those newly shown with a row."""
        tree, shown = self._tree, []
        boards = [(row, tree.note(row, in_passing=page.key is not None)) for row in page.boards]
        # A list that holds its own board is an index in a sidebar, not one of sub-boards.
        in_sidebar = any(board is host and row.listing for row, board in boards)
        for row, board in boards:
            self.named.add(board.id)
            if above := tree.by_key.get(row.parent or ""):
                # A row may name every board below it, and not only its children.
                if row.listing or not tree.is_within(board, above):
                    tree.adopt(above, board)
            elif host and row.listing and not in_sidebar and self._may_hold(host, board):
                tree.adopt(host, board)
            if row.listing is not None and board.id not in self.rows:
                self.rows[board.id] = row.listing, at
                shown.append(board)
        for board in shown:
            self._relist(board)
        return shown

    def _may_hold(self, host: BoardRecord, board: BoardRecord) -> bool:
        """If an earlier page showed it too: a category has no row, and a parent counts no less."""
        if board.id not in self.rows:
            return True
        if board.parent_id is not None:
            return False
        totals = stated_totals(host.listed)[1], stated_totals(board.listed)[1]
        return host.listed is None or (totals[0] or 0) >= (totals[1] or 0) > 0

    def _relist(self, board: BoardRecord) -> None:
        listing = self.rows[board.id][0]
        if board.listed is None or differs(board.listed, listing):
            self._tree.update(board, listed=listing)
        if board.sums and self._row_is_unchanged(board):
            self._vouching.add(board.id)
        if board.read is not None and differs(board.read, listing):
            self._tree.update(board, owed=True)
            # No row of their own will say so, should this visit end early.
            for below in self._tree.descendants(board):
                if below.listed is None:
                    self._tree.update(below, owed=True)

    def word(self, board: BoardRecord) -> Word:
        if not board.paging.settled or board.paging.settled < self._context.sweep:
            return Word.CHANGED
        if self.is_mirrored(board):
            return Word.UNCHANGED
        if board.owed:
            return Word.CHANGED
        if board.id in self.rows:
            return Word.UNCHANGED if self._row_is_unchanged(board) else Word.UNTOLD
        if self._is_summed_up(board) or self._is_category(board):
            return Word.UNCHANGED
        return Word.UNTOLD

    def is_mirrored(self, board: BoardRecord) -> bool:
        return self.mirror_is_current and board.mirrored and not board.failure

    def _row_is_unchanged(self, board: BoardRecord) -> bool:
        row = self.rows[board.id][0]
        trusted = not lags_behind(row, board.last_at)
        return trusted and board_is_unchanged(board.read, row, board.read_at)

    def _is_summed_up(self, board: BoardRecord) -> bool:
        """An ancestor's row, which counts it in, is what it was before this visit."""
        return any(above.id in self._vouching for above in self._tree.lineage(board))

    def _is_category(self, board: BoardRecord) -> bool:
        children = self._tree.children(board)
        bare = board.listed is None and not board.threads
        return bare and bool(children) and all(child.id in self.rows for child in children)
