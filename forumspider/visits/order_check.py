"""Whether a list with no times is sorted by last reply shows once its threads have been read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from forumspider.pages.moment import Moment
from forumspider.store.records import BoardRecord, ListState, ThreadRecord
from forumspider.visits.changes import is_later
from forumspider.visits.ledger import Ledger
from forumspider.visits.order import Order
from forumspider.visits.reading import row_of
from forumspider.visits.sightings import Sighting


@dataclass(slots=True)
class Sample:
    """The top of a list."""

    owner: BoardRecord | str
    """The board, or the key of a start page's list."""
    pages: list[list[str]]
    """The keys of each page's ordinary rows."""
    dated: bool


async def check_order(ledger: Ledger, sample: Sample) -> None:
    """The list goes by the threads' starts or by their last posts, whichever it offends less."""
    if sample.dated and not ledger.site.rows_show_starts:
        return
    found = await ledger.threads_by_key([key for page in sample.pages for key in page])
    read = {key: thread for key, thread in found.items() if _is_as_listed(thread)}
    order, starts, ends = Order(), [], []
    for page in sample.pages:
        threads = [read[key] for key in page if key in read]
        order.add([Sighting(row_of(thread), thread.last_at) for thread in threads])
        for thread in threads:
            starts += [post.time for post in await ledger.some_posts(thread, 1, 1)]
            ends.append(thread.last_at)
    by_start = _rises(starts) < _rises(ends)
    if by_start or (_rises(ends) < _rises(starts) and not order.unsorted):
        _note(ledger, sample.owner, by_start, order.first_ordinary_page)


def _is_as_listed(thread: ThreadRecord) -> bool:
    """It was read, and no reply had come since its row was."""
    stated = thread.listed.posts or thread.post_count
    return not thread.owed and thread.last_at is not None and thread.post_count <= stated


def _rises(times: Sequence[Moment | None]) -> int:
    return sum(is_later(below, above) for above, below in pairwise(times))


def _note(ledger: Ledger, owner: BoardRecord | str, unsorted: bool, first: int) -> None:
    def checked(state: ListState) -> ListState:
        return replace(state, checked=True, unsorted=unsorted, first_ordinary_page=first)

    if isinstance(owner, BoardRecord):
        ledger.boards.update(owner, paging=checked(owner.paging))
    else:
        ledger.site.lists = {**ledger.site.lists, owner: checked(ledger.site.lists[owner])}
