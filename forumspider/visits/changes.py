"""What a list's rows tell: whether something changed, and whether the list is in order."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from forumspider.pages.moment import Moment
from forumspider.pages.records import Listing

_MINUTE, _DAY = 60, 86400
_POST_ID = re.compile(r"#\D*\d{3,}$")


def seconds_between(earlier: datetime, later: datetime) -> float:
    """If only one has a zone, they are compared as the clock showed them."""
    if (earlier.tzinfo is None) != (later.tzinfo is None):
        earlier, later = earlier.replace(tzinfo=None), later.replace(tzinfo=None)
    return (later - earlier).total_seconds()


def is_later(one: Moment | None, other: Moment | None) -> bool:
    """Surely later, for all that either may be imprecise."""
    if one is None or other is None:
        return False
    gap = seconds_between(other.at, one.at)
    if one.relative or other.relative:
        return gap > one.precision + other.precision
    return gap >= max(one.precision, other.precision)


def same_time(one: Moment | None, other: Moment | None) -> bool:
    return not is_later(one, other) and not is_later(other, one)


def differs(old: Listing, new: Listing) -> bool:
    """Only what both state is compared, since two lists may show one thread differently."""
    pairs = (
        (old.posts, new.posts),
        (old.threads, new.threads),
        (old.last_author, new.last_author),
        (_last_post(old), _last_post(new)),
        (old.counters or None, new.counters or None),
    )
    if any(was != now and was is not None and now is not None for was, now in pairs):
        return True
    return not same_time(old.last_at, new.last_at)


def _last_post(listing: Listing) -> str | None:
    """Where the link ends in the post's id, the rest may tell which list page the row was on."""
    named = _POST_ID.search(listing.last_link or "")
    return named[0] if named else listing.last_link


def thread_is_unchanged(old: Listing, new: Listing, read_at: datetime | None) -> bool:
    """The row shows that no reply came. One that cannot show it counts as changed."""
    if differs(old, new):
        return False
    if old.posts is not None and new.posts is not None:
        return True
    return _is_past(old.last_at, read_at) and _is_past(new.last_at, read_at)


def board_is_unchanged(old: Listing | None, new: Listing, read_at: datetime | None) -> bool:
    """Counts alone do not show it, since a deletion may hide a reply."""
    if old is None or differs(old, new):
        return False
    counted = bool(new.counters) or new.posts is not None
    if counted and not any((*new.counters, new.posts, new.threads)):
        return True
    if new.last_at is None:
        return counted and new.last_link is not None
    if counted and (new.last_link is not None or new.last_at.precision <= _MINUTE):
        return True
    return _is_past(new.last_at, read_at)


def lags_behind(row: Listing, last_at: Moment | None) -> bool:
    """Its time is not that of the last post, by more than a difference of zones could explain."""
    if row.last_at is None or last_at is None or not is_later(last_at, row.last_at):
        return False
    return seconds_between(row.last_at.at, last_at.at) > _DAY + row.last_at.precision


def _is_past(last_at: Moment | None, read_at: datetime | None) -> bool:
    """A post written after the reading could not be shown with this time."""
    if last_at is None or read_at is None:
        return False
    if last_at.at.tzinfo is None and last_at.precision <= _MINUTE:
        return True  # With no zone it cannot be set against the clock, but it is fine enough.
    return seconds_between(last_at.at, read_at) >= last_at.precision


def stated_totals(listing: Listing | None) -> tuple[int | None, int | None]:
    """A board's threads and posts. Of unnamed counters they are taken to be the largest two."""
    if listing is None:
        return None, None
    if listing.threads is None and listing.posts is None and len(listing.counters) > 1:
        if listing.last_at is None and listing.counters.count(0) > 1:
            return 0, 0  # What is left may be the board's own number.
        largest = sorted(set(listing.counters))[-2:]
        return largest[0], largest[-1]
    return listing.threads, listing.posts


def ordered_tail(times: Sequence[Moment | None]) -> int:
    """Where the rows begin that fall in time to the page's end. Those above may be pinned."""
    dated = [(index, time) for index, time in enumerate(times) if time]
    rises = [index for (_, above), (index, below) in pairwise(dated) if is_later(below, above)]
    return rises[-1] if rises else 0
