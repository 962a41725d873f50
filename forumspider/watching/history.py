"""What the store can tell of boards that the scheduler has not met: their rates and rhythm."""

from collections import defaultdict
from collections.abc import Set
from datetime import UTC, datetime
from functools import partial
from itertools import chain

from forumspider.pages.moment import Moment
from forumspider.scheduling.activity import Activity
from forumspider.scheduling.cold_start import PAGE_ROWS, ColdStart, FirstPage
from forumspider.scheduling.rhythm import Rhythm
from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import DAY
from forumspider.store.protocols import Store
from forumspider.store.queries import Selection
from forumspider.store.records import ThreadRecord
from forumspider.store.words import words
from forumspider.watching.polling import NO_BOARD
from forumspider.watching.ports import StoreMemory
from forumspider.watching.post_times import is_exact

WINDOW = 56 * DAY
ENOUGH_POSTS = 10
"""With fewer in the window, a board's first page tells more."""


class History:
    def __init__(self, memory: StoreMemory, site_id: str, now: float) -> None:
        self._memory, self._site_id, self._now = memory, site_id, now
        self._moments: dict[str, list[Moment]] = {}

    async def load(self) -> None:
        self._moments = await self._memory.recall(self._recent_moments)

    def teach_rhythm(self, state: SiteSchedule) -> None:
        exact = [moment for moment in chain(*self._moments.values()) if is_exact(moment)]
        if zoned := [moment.timestamp for moment in exact if moment.at.tzinfo]:
            state.rhythm.absorb(self._rhythm(zoned))
        elif exact:
            state.unzoned_rhythm = self._rhythm([moment.timestamp for moment in exact])

    async def activities(self, boards: Set[str], cold_start: ColdStart) -> dict[str, Activity]:
        known = {key for key in boards if len(self._moments.get(key, ())) >= ENOUGH_POSTS}
        pages = await self._first_pages(boards - known)
        return {key: self._activity(self._moments[key]) for key in known} | {
            key: Activity.guessed(cold_start.rate(page), self._now) for key, page in pages.items()
        }

    def _recent_moments(self, store: Store) -> dict[str, list[Moment]]:
        since = datetime.fromtimestamp(self._now - WINDOW, UTC).replace(tzinfo=None)
        by_thread = defaultdict(list)
        for _, post in store.queries.posts(Selection(sites=(self._site_id,), since=since)):
            if post.time:
                by_thread[post.thread_id].append(post.time)
        by_board: defaultdict[str, list[Moment]] = defaultdict(list)
        for thread in store.queries.threads_by_id(self._site_id, list(by_thread)).values():
            by_board[thread.board_id or NO_BOARD] += by_thread[thread.id]
        return by_board

    def _rhythm(self, times: list[float]) -> Rhythm:
        rhythm = Rhythm.beginning(min(times))
        for time in times:
            rhythm.add(time)
        rhythm.advance(self._now)
        return rhythm

    def _activity(self, moments: list[Moment]) -> Activity:
        times = sorted(min(moment.timestamp, self._now) for moment in moments)
        began = min(times[0], self._now - DAY)
        activity = Activity.guessed(len(times) / (self._now - began), began)
        for time in times:
            activity.add(time)
        activity.advance(self._now)
        return activity

    async def _first_pages(self, boards: Set[str]) -> dict[str, FirstPage]:
        rows: dict[str, list[ThreadRecord]] = {board: [] for board in boards}
        after = ""
        while rows and (threads := await self._memory.recall(partial(self._threads, after))):
            after = threads[-1].id
            for thread in threads:
                if thread.alias_of is None and (board := thread.board_id or NO_BOARD) in rows:
                    rows[board].append(thread)
            for shown in rows.values():
                shown.sort(key=self._age_for_order)
                del shown[PAGE_ROWS:]
        return {board: self._page(shown) for board, shown in rows.items()}

    def _threads(self, after: str, store: Store) -> list[ThreadRecord]:
        return store.threads(self._site_id, after=after)

    def _age(self, thread: ThreadRecord) -> float | None:
        last = thread.listed.last_at or thread.last_at
        return max(self._now - last.timestamp, 0.0) if last else None

    def _age_for_order(self, thread: ThreadRecord) -> tuple[bool, float]:
        age = self._age(thread)
        return age is None, age or 0.0

    def _page(self, threads: list[ThreadRecord]) -> FirstPage:
        return FirstPage(
            [thread.listed.posts or thread.post_count or 1 for thread in threads],
            [age for thread in threads if (age := self._age(thread)) is not None],
            frozenset(word for thread in threads for word in words(thread.title)),
        )
