"""The filters that search, export and the Python API share."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date, datetime, time

from forumspider.corpus.naming import find_boards, find_site
from forumspider.failures import BadArgument
from forumspider.store.protocols import CrawlState
from forumspider.store.queries import Selection

_PERIOD = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")

Names = str | Sequence[str] | None
Bound = str | date | None


def select(
    state: CrawlState,
    *,
    site: Names = None,
    board: Names = None,
    author: str | None = None,
    since: Bound = None,
    until: Bound = None,
    deleted: bool = False,
) -> Selection:
    sites = tuple(find_site(state, name).id for name in _several(site))
    boards: tuple[tuple[str, str], ...] = ()
    if board is not None:
        boards = find_boards(state, sites or [s.id for s in state.sites()], _several(board))
    first, last = _bound(since, end=False), _bound(until, end=True)
    if first and last and bool(first.tzinfo) == bool(last.tzinfo) and first > last:
        raise BadArgument("`since` is later than `until`: swap them.")
    return Selection(
        sites=sites, boards=boards, author=author, since=first, until=last, deleted=deleted
    )


def _several(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names or ()


def _bound(value: Bound, *, end: bool) -> datetime | None:
    """The first or the last moment of a year, a month or a day."""
    if value is None or isinstance(value, datetime):
        return value
    text = str(value).strip()
    try:
        if not (period := _PERIOD.fullmatch(text)):
            if ":" in text:
                return datetime.fromisoformat(text)
            return _bound(date.fromisoformat(text), end=end)
        year, month = int(period[1]), int(period[2] or (12 if end else 1))
        day = int(period[3] or (monthrange(year, month)[1] if end else 1))
        return datetime.combine(date(year, month, day), time.max if end else time.min)
    except ValueError:
        raise BadArgument(
            f"{text!r} is not a date with its year first: write 2024, 2024-03, 2024-03-05 "
            "or 2024-03-05T18:30."
        ) from None
