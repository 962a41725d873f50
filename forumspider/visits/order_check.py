"""Whether a list with no times is sorted by last reply shows once its threads have been read."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from forumspider.pages.moment import Moment
from forumspider.store.records import BoardRecord, ListState, ThreadRecord
from forumspider.visits.changes import is_later
from forumspider.visits.ledger import Ledger
from forumspider.visits.list_walk import ListWalk
from forumspider.visits.order import Order
from forumspider.visits.reading import row_of
from forumspider.visits.sightings import Sighting

Owner = BoardRecord | str
"""A board, or the key of a start page's list."""


class OrderChecks:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._tops: list[tuple[Owner, list[list[str]], bool]] = []

    def note(self, owner: Owner, walk: ListWalk) -> None:
        """A list with times is kept too, while they may yet prove to be those of starts."""
        main = walk.main
        in_doubt = not main.dated or self._ledger.site.start_votes >= 0
        if (main.pages > 1 or not main.dated) and in_doubt and not walk.settled.checked:
            self._tops.append((owner, main.top, main.dated))

    async def run(self) -> None:
        for owner, pages, dated in self._tops:
            if not dated or self._ledger.site.rows_show_starts:
                await self._check(owner, pages)

    async def _check(self, owner: Owner, pages: list[list[str]]) -> None:
        """The list goes by the threads' starts or their last posts, whichever it offends less."""
        found = await self._ledger.threads_by_key([key for page in pages for key in page])
        read = {key: thread for key, thread in found.items() if _is_as_listed(thread)}
        order, starts, ends = Order(), [], []
        for page in pages:
            threads = [read[key] for key in page if key in read]
            order.add([Sighting(row_of(thread), thread.last_at) for thread in threads])
            for thread in threads:
                starts += [post.time for post in await self._ledger.some_posts(thread, 1, 1)]
                ends.append(thread.last_at)
        by_start = _rises(starts) < _rises(ends)
        if by_start or (_rises(ends) < _rises(starts) and not order.unsorted):
            self._record(owner, by_start, order.first_ordinary_page)

    def _record(self, owner: Owner, unsorted: bool, first: int) -> None:
        def checked(state: ListState) -> ListState:
            return replace(state, checked=True, unsorted=unsorted, first_ordinary_page=first)

        site = self._ledger.site
        if isinstance(owner, BoardRecord):
            self._ledger.boards.update(owner, paging=checked(owner.paging))
        else:
            site.lists = {**site.lists, owner: checked(site.lists[owner])}


def _is_as_listed(thread: ThreadRecord) -> bool:
    """It was read, and no reply had come since its row was."""
    stated = thread.listed.posts or thread.post_count
    return not thread.owed and thread.last_at is not None and thread.post_count <= stated


def _rises(times: Sequence[Moment | None]) -> int:
    return sum(is_later(below, above) for above, below in pairwise(times))
