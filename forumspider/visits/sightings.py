"""Set the rows of a list against the stored threads, and note which are owed."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from forumspider.pages.moment import Moment
from forumspider.pages.records import Listing, ThreadRow
from forumspider.routes import Route
from forumspider.store.records import BoardRecord, ThreadRecord
from forumspider.visits.backlog import Backlog, Job
from forumspider.visits.changes import differs, is_later, thread_is_unchanged
from forumspider.visits.context import Context
from forumspider.visits.ids import FORMERLY, digest
from forumspider.visits.scope import BEFORE_SINCE


@dataclass(slots=True)
class Sighting:
    row: ThreadRow
    time: Moment | None
    """Of the thread's last post, by the row or else by the store."""
    noticed: int
    """The visit that saw the thread's latest change."""
    news: bool
    """The store did not have what this row states."""
    in_start_list: bool


class Sightings:
    def __init__(self, context: Context, backlog: Backlog) -> None:
        self._context, self._backlog, self._ledger = context, backlog, context.ledger

    async def note(
        self, rows: Sequence[ThreadRow], board: BoardRecord | None, *, hold: bool = False
    ) -> list[Sighting]:
        """`board` is None for a start page. With `hold`, a thread whose board is in doubt is
        left in the store until all the lists have been read.
        """
        keys = [row.key for row in rows]
        keys += [FORMERLY + key for key in keys if not key.isdecimal()]
        sightings, changed = [], []
        async with self._backlog.looking_up(keys) as found:
            for row in rows:
                known = found.get(row.key)
                before = known and replace(known)
                thread = known or self._born(row, found.get(FORMERLY + row.key))
                news = self._update(thread, row, board) or known is None
                if thread != before:
                    changed.append(thread)
                if not hold or thread.placed:
                    self._backlog.add(Job(thread, listed=True, untouched=known is None))
                time = row.listing.last_at or (None if thread.owed else thread.last_at)
                sightings.append(Sighting(row, time, thread.noticed, news, thread.in_start_list))
            await self._ledger.write(*changed)
        return sightings

    async def address(self, row: ThreadRow, board: BoardRecord | None = None) -> None:
        """Take up a thread that no list showed: it is known only by its address."""
        async with self._backlog.looking_up([row.key, FORMERLY + row.key]) as found:
            thread = found.get(row.key)
            if thread is None:
                thread = self._born(row, found.get(FORMERLY + row.key))
                with self._ledger.recounting(thread):
                    thread.board_id = board.id if board else None
            self._sweep(thread)
            thread.owed = True
            self._backlog.add(Job(thread, listed=True))
            await self._ledger.write(thread)

    def _born(self, row: ThreadRow, former: ThreadRecord | None) -> ThreadRecord:
        visit = self._ledger.visit
        return ThreadRecord(
            id=digest(row.key, former.id) if former else digest(row.key),
            keys=[row.key],
            board_id=None,
            title=row.title,
            url=row.url,
            route=row.route,
            born=visit,
            noticed=visit,
            swept=self._ledger.site.sweep,
        )

    def _update(self, thread: ThreadRecord, row: ThreadRow, board: BoardRecord | None) -> bool:
        """True if the row is news."""
        if thread.alias_of is not None:
            return False
        thread.in_start_list |= board is None
        news = False
        if self._place(thread, row, board):
            news = self._relist(thread, row)
        if board is not None and board.id != thread.board_id:
            news |= self._seen_elsewhere(thread, row.listing, board)
        if news:
            thread.noticed = self._ledger.visit
        self._sweep(thread)
        if thread.owed and self._context.span.is_before(thread.listed.last_at):
            thread.owed, thread.skipped = False, BEFORE_SINCE
        return news

    def _place(self, thread: ThreadRecord, row: ThreadRow, board: BoardRecord | None) -> bool:
        """Settle the thread's board as far as lists can. False if the row may be a mere stub."""
        tree = self._ledger.boards
        own = tree.get(thread.board_id)
        above = board is None or tree.is_within(own, board)
        if row.board and (thread.read is None or row.board.key in tree.by_key):
            home = tree.note(row.board)
        elif above:
            return True
        elif thread.placed or (own and (row.pinned or _is_stub(row.listing, thread.listed))):
            return False
        else:
            assert board is not None
            home = board
        if home is not own:
            with self._ledger.recounting(thread):
                thread.board_id = home.id
        thread.placed |= row.board is not None
        return True

    def _relist(self, thread: ThreadRecord, row: ThreadRow) -> bool:
        listed, new_parts = thread.listed, row.parts.keys() - thread.parts.keys()
        if thread.read is None:
            news = differs(listed, row.listing)
        else:
            news = differs(listed, row.listing) or self._is_unsure(thread, row.listing)
        if news or new_parts or thread.read is None:
            with self._ledger.recounting(thread):
                thread.listed = row.listing if news else _merged(listed, row.listing)
            thread.parts = row.parts or thread.parts
            thread.owed = thread.owed or news or bool(new_parts) or thread.skipped is None
            thread.strikes = 0
        if not _is_cut_short(row.title, thread.title):
            thread.title = row.title
        if row.url != thread.url and (news or row.url.partition("?")[0] not in thread.url):
            readdress(thread, row.url, row.route)
        return news or bool(new_parts)

    def _is_unsure(self, thread: ThreadRecord, listing: Listing) -> bool:
        if thread.noticed == self._ledger.visit or thread.read is None:
            return False
        return not thread_is_unchanged(thread.listed, listing, thread.read_at)

    def _seen_elsewhere(self, thread: ThreadRecord, listing: Listing, board: BoardRecord) -> bool:
        """A stub, a notice shown in all boards, a parent's list, or a move: its page will tell."""
        earlier = thread.elsewhere.get(board.id)
        if earlier is not None and not differs(earlier, listing):
            return False
        thread.elsewhere = {**thread.elsewhere, board.id: listing}
        above = self._ledger.boards.is_within(self._ledger.boards.get(thread.board_id), board)
        if thread.noticed == self._ledger.visit or (above and not board.paging.settled):
            return False
        if earlier is not None and above:
            return False
        thread.owed = True
        return True

    def _sweep(self, thread: ThreadRecord) -> None:
        if thread.swept < self._context.sweep and not self._backlog.holds(thread):
            sweep(thread, self._context.sweep)


def sweep(thread: ThreadRecord, number: int) -> None:
    """Make a thread owed from its first page on."""
    thread.swept, thread.owed, thread.whole, thread.marks = number, True, True, []


def readdress(thread: ThreadRecord, url: str, route: Route) -> None:
    """The routes of its later pages follow, where they extend the first page's."""
    old = thread.route.url
    thread.marks = [
        replace(mark, route=replace(mark.route, url=route.url + mark.route.url[len(old) :]))
        if mark.route.url.startswith(old)
        else mark
        for mark in thread.marks
    ]
    thread.url, thread.route = url, route


def _is_stub(row: Listing, listed: Listing) -> bool:
    if row.posts is None:
        return listed.posts is not None
    return is_later(listed.last_at, row.last_at) or row.posts <= 1 < (listed.posts or 0)


def _merged(old: Listing, new: Listing) -> Listing:
    return old if new.posts is None and old.posts is not None else new


def _is_cut_short(shown: str, title: str) -> bool:
    stem = shown.removesuffix("...").removesuffix("…").rstrip()
    return not shown or (stem != shown and title.startswith(stem))
