"""Set the rows of a list against the stored threads, and note which are owed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import astuple, replace

from forumspider.pages import titles
from forumspider.pages.moment import Moment
from forumspider.pages.records import Listing, ThreadRow
from forumspider.routes import Route
from forumspider.store.records import BoardRecord, ThreadRecord
from forumspider.visits.backlog import Backlog, Job
from forumspider.visits.changes import differs, is_later, ordered_tail, thread_is_unchanged
from forumspider.visits.context import Context
from forumspider.visits.ids import FORMERLY, digest
from forumspider.visits.scope import BEFORE_SINCE


@dataclass(slots=True)
class Sighting:
    row: ThreadRow
    time: Moment | None
    """Of the thread's last post, by the row or else by the store."""
    noticed: int = 0
    """The visit that saw the thread's latest change."""
    news: bool = False
    """The store did not have what this row states."""
    in_start_list: bool = False
    has_board: bool = False


class Sightings:
    def __init__(self, context: Context, backlog: Backlog) -> None:
        self._context, self._backlog, self._ledger = context, backlog, context.ledger

    async def note(
        self,
        rows: Sequence[ThreadRow],
        board: BoardRecord | None,
        *,
        hold: bool = False,
        by_start: bool = False,
    ) -> list[Sighting]:
        """`board` is None for a start page. With `hold`, a thread whose board is in doubt is
        left in the store until all the lists have been read.
        """
        rows = [row for row in rows if not self._ledger.forgotten.has_thread(row.key)]
        keys = [row.key for row in rows]
        keys += [FORMERLY + key for key in keys if not key.isdecimal()]
        async with self._backlog.looking_up(keys) as found:
            before = {key: replace(thread) for key, thread in found.items()}
            threads = [found.get(row.key) or self._born(row, found) for row in rows]
            sightings = [
                self._sight(thread, row, board, is_new=row.key not in found)
                for thread, row in zip(threads, rows, strict=True)
            ]
            for index in () if by_start else _possibly_bumped(sightings):
                self._doubt(threads[index])
            for thread, row in zip(threads, rows, strict=True):
                if not hold or thread.placed:
                    self._backlog.add(Job(thread, listed=True, untouched=row.key not in found))
            changed = (t for t, row in zip(threads, rows, strict=True) if t != before.get(row.key))
            await self._ledger.write(*changed)
        return sightings

    def _sight(
        self, thread: ThreadRecord, row: ThreadRow, board: BoardRecord | None, is_new: bool
    ) -> Sighting:
        news = self._update(thread, row, board) or is_new
        time = row.listing.last_at or (None if thread.owed else thread.last_at)
        has_board = thread.board_id is not None
        return Sighting(row, time, thread.noticed, news, thread.in_start_list, has_board)

    def _doubt(self, thread: ThreadRecord) -> None:
        if thread.read and thread.alias_of is None and thread.checked != self._ledger.visit:
            thread.owed = True

    async def address(self, row: ThreadRow, board: BoardRecord | None = None) -> None:
        """Take up a thread that no list showed: it is known only by its address."""
        if self._ledger.forgotten.has_thread(row.key):
            return
        async with self._backlog.looking_up([row.key, FORMERLY + row.key]) as found:
            thread = found.get(row.key)
            if thread is None:
                thread = self._born(row, found)
                with self._ledger.recounting(thread):
                    thread.board_id = board.id if board else None
            self._sweep(thread)
            thread.owed = True
            self._backlog.add(Job(thread, listed=True))
            await self._ledger.write(thread)

    def _born(self, row: ThreadRow, found: Mapping[str, ThreadRecord]) -> ThreadRecord:
        visit, former = self._ledger.visit, found.get(FORMERLY + row.key)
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
            news |= self._seen_elsewhere(thread, row, board)
        if news:
            thread.noticed = self._ledger.visit
        self._sweep(thread)
        times = thread.listed.last_at, row.listing.last_at
        if thread.owed and all(map(self._context.span.is_before, times)):
            thread.owed, thread.skipped = False, BEFORE_SINCE
        return news

    def _place(self, thread: ThreadRecord, row: ThreadRow, board: BoardRecord | None) -> bool:
        """Settle the thread's board as far as lists can. False if the row may be a mere stub."""
        tree = self._ledger.boards
        own = tree.get(thread.board_id)
        # On a reading of everything, a guess starts afresh: the thread may have moved up a level.
        afresh = not thread.placed and thread.swept < self._context.sweep
        if row.board is not None:
            home = tree.note(row.board)
        elif board is None or board is own or (tree.is_within(own, board) and not afresh):
            return True
        elif own is None:
            home = board
        elif tree.gathers_from(board, own):
            return True
        elif not thread.placed and self._claims(board, thread, row, afresh):
            home = board
            if thread.read is None and not tree.is_within(board, own):
                tree.note_overlap(board, own)
                thread.elsewhere = {**thread.elsewhere, own.id: thread.listed}
        else:
            return False
        if home is not own:
            thread.elsewhere = {key: one for key, one in thread.elsewhere.items() if key != home.id}
            self._ledger.move(thread, home.id)
        thread.placed |= row.board is not None
        return True

    def _claims(
        self, board: BoardRecord, thread: ThreadRecord, row: ThreadRow, afresh: bool
    ) -> bool:
        """Neither a stub, nor a notice that is pinned in every board."""
        if _is_stub(row.listing, thread.listed) and not (afresh and row.listing.posts):
            return False
        own = self._ledger.boards.get(thread.board_id)
        if not row.pinned or (own and self._ledger.boards.is_within(board, own)):
            return True
        return bool(board.paging.settled) and board.id not in thread.elsewhere

    def _relist(self, thread: ThreadRecord, row: ThreadRow) -> bool:
        listed, new_parts = thread.listed, row.parts.keys() - thread.parts.keys()
        news = bool(new_parts) or differs(listed, row.listing)
        news = news or (thread.read is not None and self._is_unsure(thread, row.listing))
        listing = row.listing if news else _merged(listed, row.listing)
        if listing != listed:
            with self._ledger.recounting(thread):
                thread.listed = listing
        if news or (thread.read is None and thread.skipped is None):
            thread.owed, thread.parts = True, row.parts or thread.parts
        _retitle(thread, row, news)
        return news

    def _is_unsure(self, thread: ThreadRecord, listing: Listing) -> bool:
        if self._ledger.visit in (thread.noticed, thread.checked):
            return False
        return not thread_is_unchanged(thread.listed, listing, thread.read_at)

    def _seen_elsewhere(self, thread: ThreadRecord, row: ThreadRow, board: BoardRecord) -> bool:
        """A stub, a notice shown in all boards, a parent's list, or a move: its page will tell."""
        tree = self._ledger.boards
        if tree.gathers_from(board, tree.get(thread.board_id)):
            return False
        earlier, listing = thread.elsewhere.get(board.id), row.listing
        if earlier is not None and not differs(earlier, listing):
            return False
        thread.elsewhere = {**thread.elsewhere, board.id: listing}
        if tree.is_within(tree.get(thread.board_id), board):
            # A parent's list that never showed it before may have been given it.
            moved = earlier is None and board.paging.settled and thread.born != self._ledger.visit
            if not moved:
                return False
        stub = _is_stub(listing, thread.listed) or _is_prefixed(row.title, thread.title)
        if stub and listing.posts is None:
            return False
        if not stub:
            _retitle(thread, row, news=True)
        just_seen = self._ledger.visit in (thread.noticed, thread.checked)
        if just_seen and (stub or not differs(thread.listed, listing)):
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


def _retitle(thread: ThreadRecord, row: ThreadRow, news: bool) -> None:
    """A URL that differs only in its query may just tell which list page it stood on."""
    is_cut = titles.is_cut_from(row.title, thread.title)
    # Only the thread's page tells a list's label from a new title.
    is_labelled = not news and titles.without_label(row.title) == thread.title
    if row.title and not (is_cut or is_labelled or titles.is_marked(row.title, thread.title)):
        renamed, thread.title = row.title != thread.title, row.title
        news |= renamed
    only_longer = row.url.startswith((f"{thread.url}&", f"{thread.url}?"))
    if (
        row.url != thread.url
        and not only_longer
        and (news or row.url.partition("?")[0] not in thread.url)
    ):
        readdress(thread, row.url, row.route)


def _possibly_bumped(sightings: Sequence[Sighting]) -> list[int]:
    """A count alone stays level when a reply replaces a deleted post. The row's place tells.

    That may be so of pinned rows, those above one that is new or newer, and the next two.
    """
    if not any(_only_counts(one.row) for one in sightings):
        return []
    bumped = [index + 1 for index, one in enumerate(sightings) if one.news or one.row.pinned]
    end = max([*bumped, ordered_tail([one.time for one in sightings])])
    return [index for index, one in enumerate(sightings[: end + 2]) if _only_counts(one.row)]


def _only_counts(row: ThreadRow) -> bool:
    """A thread of one post has no reply that another could replace."""
    listing = row.listing
    return (listing.posts or 0) > 1 and listing == Listing(listing.posts) and not row.parts


def _is_stub(row: Listing, listed: Listing) -> bool:
    """What a move leaves behind states no count, or what was so at the time."""
    if row.posts is None or listed.posts is None:
        return listed.posts is not None
    return is_later(listed.last_at, row.last_at) and row.posts < listed.posts


def _is_prefixed(shown: str, title: str) -> bool:
    return shown != title and shown.endswith(title)


def _merged(old: Listing, new: Listing) -> Listing:
    """Two rows that agree, one of which may state more."""
    return Listing(
        *(b if a is None else a for a, b in zip(astuple(old), astuple(new), strict=True))
    )
