"""Whether a list is sorted by last reply, so that an update may stop at unchanged rows."""

from collections.abc import Sequence
from itertools import pairwise

from forumspider.visits.changes import is_later, ordered_tail
from forumspider.visits.sightings import Sighting

_PAGES_OF_PINS = 3
_QUIET_ROWS = 2
"""A page must end in so many unchanged rows, as one may be a stub or known from elsewhere."""


class Order:
    """The evidence of one pass. Pinned rows with no mark show only as times out of order."""

    def __init__(self) -> None:
        self.first_ordinary_page = 1
        """The pages before it may hold nothing but pinned rows."""
        self.tail: list[Sighting] = []
        """The last page's last ordinary rows, if that page looks sorted."""
        self._last: list[Sighting] = []
        self._pages = self._rows = 0
        self._rises = self._early_rises = 0
        self._numbered = self._bumped = 0

    @property
    def unsorted(self) -> bool:
        """A stray row proves nothing, unless the threads also stand in the order of their start."""
        by_start = self._numbered > 1 and not self._bumped
        return self._rises * 50 > self._rows or (by_start and self._rises + self._early_rises > 0)

    def skip(self) -> None:
        """The next page does not follow on from the last."""
        self._last = []

    def add(self, sightings: Sequence[Sighting]) -> None:
        rows = [one for one in sightings if not one.row.pinned]
        self._pages += 1
        self._rows += len(rows)
        for above, below in pairwise([*self._last, *(one for one in rows if one.time)]):
            self._compare(above, below)
        self._last = [one for one in rows if one.time][-1:] or self._last
        tail = rows[ordered_tail([one.time for one in rows]) :]
        sorted_ = len(tail) >= max(_QUIET_ROWS, len(rows) / 2) and any(one.time for one in tail)
        self.tail = tail[-_QUIET_ROWS:] if sorted_ and not self.unsorted else []

    def _compare(self, above: Sighting, below: Sighting) -> None:
        if above.row.key.isdecimal() and below.row.key.isdecimal():
            self._numbered += 1
            self._bumped += int(above.row.key) < int(below.row.key)
        if is_later(below.time, above.time):
            self._early_rises += self._pages == 1
            self._rises += self._pages > 1
            if self._pages <= _PAGES_OF_PINS:
                self.first_ordinary_page = self._pages
