"""Bring one owed thread up to date, and check it against the count that the forum states."""

from msgspec.structs import replace

from forumspider.failures import Dropped, PageError
from forumspider.pages import titles
from forumspider.pages.document import Document
from forumspider.pages.records import Listing, Page, ThreadRow
from forumspider.store.records import ListState, ThreadRecord
from forumspider.visits.backlog import FELL_SHORT, Backlog, Job
from forumspider.visits.changes import differs
from forumspider.visits.context import Context
from forumspider.visits.fetching import is_missing
from forumspider.visits.ids import OPENING, follows_title, opening_keys
from forumspider.visits.keeping import PostKeeper
from forumspider.visits.reading import NO_POSTS, Reading
from forumspider.visits.renames import Renames
from forumspider.visits.report import Miss
from forumspider.visits.scope import OUTSIDE_BOARDS
from forumspider.visits.sightings import Sightings

STRIKES = 3
"""After so many visits that did not find it, a thread or board waits until a list shows it."""
_FEWEST_VOTES = -5


class ThreadUpdater:
    def __init__(self, context: Context, backlog: Backlog, sightings: Sightings) -> None:
        self._context, self._backlog, self._sightings = context, backlog, sightings
        self._ledger, self._report = context.ledger, context.report
        self._renames = Renames(context, backlog)
        self.rewound: set[str] = set()
        """The ids of boards whose lists are to be read again."""

    async def update(self, job: Job) -> None:
        thread = job.thread
        self._context.fetcher.check()
        if thread.read is None and not thread.placed:
            self._ledger.move(thread, self._ledger.boards.narrowest(thread))
        if not thread.owed or await self._skipped(thread):
            return
        try:
            if reading := await self._read(job):
                await self._close(thread, await self._checked(thread, reading))
        except Dropped as drop:
            thread.owed, thread.skipped = False, drop.reason
            self._backlog.failed.add(thread.id)
            await self._ledger.write(thread)
        except PageError as error:
            await self._fail(job, error)

    async def _skipped(self, thread: ThreadRecord) -> bool:
        board = self._ledger.boards.get(thread.board_id)
        if board is not None and not self._context.scope.wants(board):
            thread.skipped = OUTSIDE_BOARDS
        else:
            thread.skipped = self._context.frontier.skips(thread, board)
        if thread.skipped is not None:
            thread.owed = False
            await self._ledger.write(thread)
        return thread.skipped is not None

    async def _read(self, job: Job) -> Reading | None:
        """None if the thread's page shows that it is not to be read under this record."""
        thread = job.thread
        reading = Reading(self._context, thread)
        if resumed := await reading.resume():
            route, document, page = resumed
        else:
            document, page = await self._first_page(thread, reading)
            route = thread.route
            if await self._redirected(thread, document, page):
                return None
            if thread.read is None and await self._renames.hand_over(thread, document, page):
                return None
            if not job.untouched:
                await reading.keeper.load()
            self._note_opening(thread, page)
        self._note_page(thread, page)
        if await self._skipped_by_page(thread, page):
            return None
        await reading.read_on(route, document, page)
        await reading.read_parts(page)
        return reading

    async def _first_page(self, thread: ThreadRecord, reading: Reading) -> tuple[Document, Page]:
        document = await self._context.fetcher.take(reading.row.route)
        page = self._context.read_thread(document, reading.row)
        if page.first:
            document = await self._context.fetcher.take(page.first)
            thread.route = reading.row.route = page.first
            page = self._context.read_thread(document, reading.row)
        if not page.posts and not page.withheld:
            raise PageError(reading.row.url, NO_POSTS)
        reading.first_document = document
        return document, page

    async def _redirected(self, thread: ThreadRecord, document: Document, page: Page) -> bool:
        """A stub, an old slug or a merged thread leads to a thread with another key."""
        if page.key is None or page.key in thread.keys or document.url == thread.route.url:
            return False
        target = ThreadRow(page.key, page.url, replace(thread.route, url=page.url), thread.title)
        thread.owed = False
        with self._ledger.recounting(thread):
            if thread.post_count or len(thread.keys) > 1:
                thread.read = thread.listed
            else:
                thread.alias_of = page.key
        self._context.fetcher.keep(target.route, document)
        await self._sightings.address(target, self._ledger.boards.get(thread.board_id))
        await self._ledger.write(thread)
        return True

    def _note_opening(self, thread: ThreadRecord, page: Page) -> None:
        others = [key for key in thread.keys if not key.startswith(OPENING)]
        thread.keys = others + (opening_keys(page.posts[0]) if page.posts else [])

    def _note_page(self, thread: ThreadRecord, page: Page) -> None:
        cut_short = titles.is_cut(thread.title)
        is_labelled = titles.without_label(thread.title) == page.title
        is_better = cut_short or is_labelled or titles.is_marked(thread.title, page.title or "")
        if page.title and (is_better or not thread.title or thread.listed == Listing()):
            thread.title = page.title
        if page.board is not None:
            thread.placed = True
            self._ledger.move(thread, self._ledger.boards.note(page.board).id)

    async def _skipped_by_page(self, thread: ThreadRecord, page: Page) -> bool:
        board = self._ledger.boards.get(thread.board_id)
        outside = page.board is not None and not self._context.scope.wants(board)
        return outside and await self._skipped(thread)

    async def _checked(self, thread: ThreadRecord, reading: Reading) -> Reading:
        """Read it once more, from the top, if that may find what its row says is missing."""
        short, first = reading.shortfall > thread.shortfall, reading.first_document
        if reading.cut_off is not None and (short or reading.stated is None):
            await self._check_end(thread, reading, reading.cut_off)
        reconsidered = short and first is not None and self._context.reconsider(first, reading.row)
        if reconsidered and first is not None:
            self._context.fetcher.keep(thread.route, first)
        elif not (
            reading.may_have_slipped or reading.may_be_behind or (short and reading.left_out)
        ):
            return reading
        await reading.flush()
        again = await self._read_again(thread, extracts_anew=reconsidered)
        if again.cut_off is not None and again.found < reading.found:
            await again.flush()
            raise again.cut_off
        # A resumed reading had no first page to show to the reader.
        top = again.first_document
        if first is None and top and again.shortfall and self._context.reconsider(top, again.row):
            await again.flush()
            self._context.fetcher.keep(thread.route, top)
            return await self._read_again(thread, extracts_anew=True)
        return again

    async def _check_end(self, thread: ThreadRecord, reading: Reading, error: PageError) -> None:
        """Raises unless the page that could not be read seems to lie past the thread's end."""
        await reading.flush()
        # So small a shortfall, so many times, is that of a count gone stale.
        if reading.shortfall > 2 or (reading.shortfall and thread.strikes < STRIKES):
            thread.strikes += 1
            raise error
        await self._first_page(thread, reading)  # A wall would stand before this page too.

    async def _read_again(self, thread: ThreadRecord, extracts_anew: bool) -> Reading:
        thread.whole = True
        reading = Reading(self._context, thread)
        document, page = await self._first_page(thread, reading)
        reading.keeper.extracts_anew = extracts_anew
        await reading.keeper.load()
        await reading.read_on(thread.route, document, page)
        await reading.read_parts(page)
        return reading

    async def _close(self, thread: ThreadRecord, reading: Reading) -> None:
        shortfall, listing = reading.shortfall, reading.row.listing
        doubtful = reading.cut_off is not None and reading.stated is None
        vanished = [] if doubtful else reading.keeper.vanished()
        # A post that the forum still counts may only be withheld from this reader.
        if vanished and shortfall <= thread.hidden and reading.read_at:
            await reading.flush()
            await reading.keeper.mark_deleted(vanished, reading.read_at)
        if not vanished and reading.stated is not None:
            thread.hidden = shortfall
        with self._ledger.recounting(thread):
            thread.post_count, thread.read = reading.found, listing
            thread.read_at, thread.last_at = reading.read_at, reading.last_at
        thread.checked = self._ledger.visit
        if not (site := self._ledger.site).rows_show_starts:
            site.start_votes = max(site.start_votes + reading.start_vote, _FEWEST_VOTES)
        # A list may have shown a newer row meanwhile.
        thread.owed = differs(listing, thread.listed) or (doubtful and not thread.strikes)
        thread.whole, thread.strikes, thread.shortfall = False, int(doubtful), shortfall
        if doubtful:
            self._backlog.failed.add(thread.id)
        thread.failure = FELL_SHORT if shortfall else None
        await reading.flush(last=True)
        self._report.threads += 1
        if shortfall:
            found = f"{reading.found} of the {reading.stated} posts that the forum states"
            self._report.short.append(Miss(thread.url, found))

    async def _fail(self, job: Job, error: PageError) -> None:
        thread = job.thread
        self._backlog.failed.add(thread.id)
        thread.failure = error.reason
        at_its_address = error.url in (thread.url, thread.route.url)
        gone = at_its_address and (is_missing(error) or error.reason == NO_POSTS)
        unlisted = not job.listed and thread.noticed != self._ledger.visit
        renamable = follows_title(thread.keys[0], thread.title)
        if gone and renamable and not thread.strikes and not (unlisted and thread.whole):
            self._rewind(thread)
            thread.strikes += not unlisted
        if unlisted and gone and (is_missing(error) or thread.whole):
            thread.strikes += 1
            thread.owed = thread.strikes < STRIKES
            if thread.whole and is_missing(error) and await self._is_deleted(thread):
                thread.owed = False
        else:
            self._report.failed.append(Miss(error.url, error.reason))
        await self._ledger.write(thread)

    def _rewind(self, thread: ThreadRecord) -> None:
        """It may have been renamed since it was listed, which only its list can tell."""

        def rewound(state: ListState) -> ListState:
            return replace(state, settled=min(state.settled, thread.noticed - 1), resume=None)

        site = self._ledger.site
        if board := self._ledger.boards.get(thread.board_id):
            paging = rewound(board.paging)
            self._ledger.boards.update(board, paging=paging, owed=True, mirrored=False)
            self.rewound.add(board.id)
        else:
            site.lists = {key: rewound(state) for key, state in site.lists.items()}

    async def _is_deleted(self, thread: ThreadRecord) -> bool:
        """It is not found, and the whole of its board was just read without showing it."""
        board, sweep = self._ledger.boards.get(thread.board_id), self._context.sweep
        lists = [board.paging] if board else list(self._ledger.site.lists.values())
        if not sweep or not any(state.settled >= sweep and not state.cut for state in lists):
            return False
        keeper = PostKeeper(self._ledger, thread, self._context.span, self._report)
        await keeper.load()
        await keeper.mark_deleted(keeper.vanished(), self._context.now())
        with self._ledger.recounting(thread):
            thread.post_count, thread.listed, thread.read = 0, Listing(posts=0), None
        thread.failure = "deleted from the forum"
        return True
