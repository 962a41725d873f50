"""When to poll one site, and what to open. `watch` and `simulate` both run this."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import exp, inf, sqrt

from forumspider.scheduling import checks
from forumspider.scheduling.activity import BURST_SPAN, Activity
from forumspider.scheduling.allotment import Demand, allot
from forumspider.scheduling.polls import Findings, Policy, Poll, Terms
from forumspider.scheduling.rhythm import WEEK_HOURS
from forumspider.scheduling.state import BoardSchedule, SiteSchedule
from forumspider.scheduling.units import DAY, HOUR

HOME = ""
"""Stands for the home page among the board ids."""
LONGEST_TURNS = 12
"""A board's longest interval, in turns. A turn is what even polling takes to open every board."""
LONGEST_HOME_TURNS = 0.75
"""While it stands in for boards, the home page is read more often than even polling would."""
PEAK = 4
"""No page is polled faster than this many times the whole budget."""
PACE_WHEN_EMPTY, PACE_WHEN_FULL = 0.8, 1.7
"""Savings quicken the pace, which makes up for whatever the allotment misjudged."""
MOST_FOR_THREADS = 0.75
POLLS_A_PLAN = 20
"""For each board."""
LONGEST_BACKOFF = 6 * HOUR


class SiteScheduler:
    """Wait until `due`, ask for a `poll`, pay `purse` for each request, then `record` or `fail`."""

    def __init__(self, state: SiteSchedule, terms: Terms, now: float) -> None:
        self.state, self.terms, self.purse = state, terms, state.purse
        # Time spent stopped earns nothing, or a restart would begin with a rush.
        self.purse.at, self.purse.per_hour = now, terms.budget
        self._covered = frozenset[str]()
        self._plan(now)

    @property
    def due(self) -> float:
        return max(self._queue[0][0], self.purse.solvent_at, self.state.retry_at)

    @property
    def is_new(self) -> bool:
        """Nothing is known of the site yet, so it is due at once."""
        return self.state.polled_at is None and not self.state.boards

    @property
    def rate(self) -> float:
        """The site's usual posts a second."""
        return sum(board.activity.usual for board in self.state.boards.values())

    def set_terms(self, terms: Terms, now: float) -> None:
        self.purse.earn(now)
        self.terms, self.purse.per_hour = terms, terms.budget
        self._plan(now)

    def set_boards(self, keep: Iterable[str], new: Mapping[str, Activity], now: float) -> None:
        """Drop the boards that are not in `keep`, and take on `new` ones."""
        boards = {key: self.state.boards[key] for key in keep}
        self.state.boards = boards | {key: BoardSchedule(new[key], now) for key in new}
        self._plan(now)

    def poll(self, now: float) -> Poll:
        source = self._queue[0][1]
        reread = checks.thread_to_reread(self.state, now) if self.state.to_reread else None
        if source != HOME:
            return Poll(False, source, self._deferred, reread)
        return Poll(True, self._list_checks.due(now), self._deferred, reread)

    def record(self, poll: Poll, findings: Findings, now: float) -> None:
        state = self.state
        state.failures, state.failure, state.polled_at = 0, "", now
        self._polls_to_plan -= 1
        if any(findings.posts.values()):
            self._learn(poll, findings, now)
        if poll.reread is not None:
            checks.charge_reread(state, findings.reread_pages, now)
        for key in findings.posts:
            if key != poll.board:
                self._note_opened(key, now)
        # A board that failed to open has had its turn too, or it would hold up the others.
        self._note_opened(poll.board, now)
        if poll.home:
            state.home_read_at = now
            self._enqueue(HOME, now)
            self._note_reported(findings)
        if self._polls_to_plan <= 0:
            self._plan(now)

    def fail(self, poll: Poll, reason: str, now: float, at_least: float = 0.0) -> None:
        """The whole visit failed: leave the site alone for twice as long as last time."""
        state = self.state
        state.failures, state.failure = state.failures + 1, reason
        self._note_opened(poll.board, now)
        first_wait = max(2 * HOUR / self.terms.budget, at_least)
        state.retry_at = now + min(first_wait * 2 ** min(state.failures - 1, 30), LONGEST_BACKOFF)

    def _note_opened(self, key: str | None, now: float) -> None:
        if key and (board := self.state.boards.get(key)):
            board.opened_at = now
            if key in self._due:
                self._enqueue(key, now)

    def _note_reported(self, findings: Findings) -> None:
        if findings.home_pages and findings.home_pages != self.state.home_pages:
            self.state.home_pages, self._polls_to_plan = findings.home_pages, 0
        reported = findings.reported
        if reported is not None and reported is not self.state.reported:
            if reported != self.state.reported:
                self._polls_to_plan = 0
            self.state.reported = frozenset(reported)

    def _learn(self, poll: Poll, findings: Findings, now: float) -> None:
        for key, times in findings.posts.items():
            board = self.state.boards.get(key)
            if not times or board is None:
                continue
            self._learn_rate(key, board, times)
            if findings.reported is not None and key in findings.reported:
                doubted = key not in findings.changed
                if doubted != board.doubted:
                    board.doubted, self._polls_to_plan = doubted, 0
        if self.terms.policy is Policy.ADAPTIVE:
            checks.remember_threads(self.state, findings.threads, now)

    def _learn_rate(self, key: str, board: BoardSchedule, times: Sequence[float]) -> None:
        state, activity = self.state, board.activity
        for posted_at in sorted(times):
            activity.advance(posted_at)
            state.blend.learn(activity, self._rhythm[int(posted_at // HOUR) % WEEK_HOURS])
            activity.add(posted_at)
            state.rhythm.add(posted_at)
            if key in self._covered:
                self._home.add(posted_at, self._priority(key) ** 2)

    def _priority(self, key: str) -> float:
        return self.terms.priorities.get(key, 1.0)

    def _plan(self, now: float) -> None:
        """Share the budget out afresh, and put every page that is polled in the queue."""
        state, terms = self.state, self.terms
        self._polls_to_plan = POLLS_A_PLAN * (len(state.boards) + 1)
        state.rhythm.advance(now)
        self._rhythm = state.rhythm.factors()
        self._turn = max(len(state.boards), 1) * HOUR / terms.budget
        self._shortest = HOUR / terms.budget / PEAK
        # A limit that the budget cannot pay for would starve the busy boards.
        asked = max(terms.longest or inf, 2 * self._turn)
        self._longest = min(asked, LONGEST_TURNS * self._turn)
        self._allot()
        check_interval = min(asked, self._turn / checks.LIST_SHARE)
        self._list_checks = checks.ListChecks(state, self._covered, check_interval)
        self._fill_queue()

    def _allot(self) -> None:
        state = self.state
        demands = {key: self._demand(key, board) for key, board in state.boards.items()}
        self._scale, self._covered = 0.0, frozenset[str]()
        if demands and self.terms.policy is not Policy.EVEN:
            self._scale, self._covered = allot(
                demands, self._spendable(), self._longest, state.home_pages
            )
        self._deferred = state.reported - self._covered
        parts = [(state.boards[k].activity, self._priority(k) ** 2) for k in sorted(self._covered)]
        self._home = Activity.total(parts, state.home_read_at)
        own = [d.weight for key, d in demands.items() if key not in self._covered]
        self.weight = sum(own) + sqrt(self._home.usual)
        """The site's claim on a budget that it shares with others."""

    def _demand(self, key: str, board: BoardSchedule) -> Demand:
        board.activity.advance(self.state.home_read_at if key in self._covered else board.opened_at)
        rate = board.activity.usual
        reported = key in self.state.reported and self.terms.policy is Policy.ADAPTIVE
        return Demand(rate, sqrt(rate) * self._priority(key), reported, board.doubted)

    def _spendable(self) -> float:
        """Requests a second that are left for polling."""
        budget = self.terms.budget / HOUR
        threads = self.rate if self.terms.pays_for_threads else 0.0
        return budget - min(threads, MOST_FOR_THREADS * budget)

    def _fill_queue(self) -> None:
        state = self.state
        self._due = {
            key: self._next_time(key, board.opened_at)
            for key, board in state.boards.items()
            if board.doubted or key not in self._covered
        }
        if self.terms.policy is Policy.ADAPTIVE:
            self._due[HOME] = self._next_time(HOME, state.home_read_at)
        self._queue = [(due, key) for key, due in self._due.items()]
        heapify(self._queue)

    def _enqueue(self, key: str, now: float) -> None:
        due = self._due[key] = self._next_time(key, now)
        queue = self._queue
        heappush(queue, (due, key))
        while queue[0][0] != self._due[queue[0][1]]:
            heappop(queue)

    def _next_time(self, key: str, last: float) -> float:
        if self.terms.policy is Policy.EVEN:
            return last + self._turn
        if key != HOME:
            activity, longest = self.state.boards[key].activity, self._longest
            return self._when_worth_it(activity, self._priority(key), last, longest)
        if self.is_new:
            return last
        if not self._covered:
            return last + min(self._turn / checks.LIST_SHARE, DAY)  # Only to find new boards.
        pages = self.state.home_pages
        longest = max(LONGEST_HOME_TURNS * self._turn, 2 * pages * HOUR / self.terms.budget)
        return self._when_worth_it(self._home, 1 / sqrt(pages), last, longest)

    def _when_worth_it(
        self, activity: Activity, priority: float, last: float, longest: float
    ) -> float:
        """When the page's weight, summed hour by hour since `last`, reaches the scale."""
        activity.advance(last)
        blend = self.state.blend
        steady, burst = blend.steady_rate(activity), blend.burst * activity.burst
        pace = PACE_WHEN_EMPTY + (PACE_WHEN_FULL - PACE_WHEN_EMPTY) * self.purse.fill
        wanted, time, limit = self._scale / (pace * priority), last, last + longest
        while time < limit:
            hour = int(time // HOUR)
            step = (hour + 1) * HOUR - time
            weight = sqrt(steady * self._rhythm[hour % WEEK_HOURS] + burst)
            if weight * step >= wanted:
                return max(min(time + wanted / weight, limit), last + self._shortest)
            wanted -= weight * step
            time += step
            burst *= exp(-step / BURST_SPAN)
        return limit
