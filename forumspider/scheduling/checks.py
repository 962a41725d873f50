"""The part of the budget that checks the home page's word and looks for edits."""

from collections.abc import Iterable, Set

from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import DAY, HOUR

LIST_SHARE = 0.03
REREAD_SHARE = 0.015
REMEMBERED_THREADS = 20
EDITS_END = 2 * DAY
"""A thread is no longer recent this long after its last post."""
SETTLING_REQUESTS = 10
"""A thread is left for as long as this many requests take to earn, to give edits time."""


class ListChecks:
    """Opens each board that is left to the home page once in `interval`, changed or not."""

    def __init__(self, state: SiteSchedule, covered: Set[str], interval: float) -> None:
        self._boards, self._covered, self._interval = state.boards, sorted(covered), interval
        self._none_before = 0.0

    def due(self, now: float) -> str | None:
        if now < self._none_before or not self._covered:
            return None
        oldest = min(self._covered, key=lambda key: self._boards[key].opened_at)
        self._none_before = self._boards[oldest].opened_at + self._interval
        return oldest if now >= self._none_before else None


def remember_threads(state: SiteSchedule, threads: Iterable[str], now: float) -> None:
    waiting = state.to_reread
    for thread in threads:
        waiting.pop(thread, None)
        waiting[thread] = now
        if len(waiting) > REMEMBERED_THREADS:
            del waiting[next(iter(waiting))]


def thread_to_reread(state: SiteSchedule, now: float) -> str | None:
    if now < state.reread_at:
        return None
    for thread, changed_at in list(state.to_reread.items()):
        if now - changed_at < SETTLING_REQUESTS * HOUR / state.purse.per_hour:
            break
        del state.to_reread[thread]
        if now - changed_at < EDITS_END:
            return thread
    return None


def charge_reread(state: SiteSchedule, pages: int, now: float) -> None:
    state.reread_at = now + max(pages, 1) * HOUR / (REREAD_SHARE * state.purse.per_hour)
