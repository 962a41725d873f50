"""A forum that posts as its trace did, polled by the scheduler. Only this side knows the future."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from msgspec import Struct

from forumspider.scheduling.activity import Activity
from forumspider.scheduling.cold_start import PAGE_ROWS, UNKNOWN_RATE
from forumspider.scheduling.polls import Findings, Policy, Poll, Terms
from forumspider.scheduling.site import SiteScheduler
from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import DAY, HOUR
from forumspider.simulation.allowance import daily_budgets, less_the_tail
from forumspider.simulation.trace import Trace

LONGEST_TAIL_TURNS = 50
"""After the trace ends, a policy has this many rounds of even polling to find what is left."""


class Result(Struct):
    mean_delay_s: float
    median_delay_s: float
    p99_delay_s: float
    requests: int
    """Home and list pages, and threads read again for edits."""
    check_requests: int
    """Those of them that checked the home page's word or looked for edits."""
    thread_requests: int
    """Thread pages with new posts, one for each changed thread. They are outside the budget."""
    coverage: float
    peak_budget_per_hour: float
    """The most that any day was given."""
    visits: int
    useful_visit_share: float
    """The share of visits that found something."""


@dataclass
class Replay:
    """Plays one policy over a trace; `run` returns its figures."""

    trace: Trace
    policy: Policy
    budgets: Sequence[float]
    """Requests an hour, for each day from the trace's start. The last holds from then on."""
    delays: list[float] = field(default_factory=list)
    requests: int = 0
    check_requests: int = 0
    thread_requests: int = 0
    visits: int = 0
    useful_visits: int = 0

    def __post_init__(self) -> None:
        start, boards = self.trace.start, self.trace.boards
        self._boards = frozenset(boards)
        self._unseen: dict[str, list[tuple[float, str]]] = {}
        self._published = 0
        self._now = start
        state = SiteSchedule.blank(self.budgets[0], start)
        state.reported = self._boards
        self._scheduler = SiteScheduler(state, self._terms(0), start)
        guesses = {board: Activity.guessed(UNKNOWN_RATE, start) for board in boards}
        self._scheduler.set_boards((), guesses, start)

    def run(self) -> Result:
        for day in range(1, len(self.budgets)):
            dawn = self.trace.start + day * DAY
            self._poll_until(dawn)
            self._now = max(self._now, dawn)
            self._scheduler.set_terms(self._terms(day), self._now)
        turn = len(self._boards) * HOUR / self.budgets[-1]
        self._poll_until(self.trace.end + LONGEST_TAIL_TURNS * turn)
        return self._result()

    def _terms(self, day: int) -> Terms:
        return Terms(budget=self.budgets[day], policy=self.policy)

    def _poll_until(self, end: float) -> None:
        scheduler, posts = self._scheduler, len(self.trace.posts)
        while len(self.delays) < posts and (due := scheduler.due) <= end:
            if due > self._now:
                self._now = due
            poll = scheduler.poll(self._now)
            findings = self._visit(poll)
            scheduler.record(poll, findings, self._now)

    def _visit(self, poll: Poll) -> Findings:
        self.visits += 1
        self._publish()
        times: dict[str, list[float]] = {}
        threads: list[str] = []
        findings = Findings(times, threads=threads)
        if poll.home:
            self._request()
            findings.reported = self._boards
            if self._unseen:
                findings.changed = set(self._unseen)
                for board in sorted(findings.changed - poll.deferred):
                    times[board] = self._open(board, threads)
        if poll.board is not None and poll.board not in times:
            self.check_requests += poll.home
            times[poll.board] = self._open(poll.board, threads)
        if poll.reread is not None:
            self.check_requests += 1
            self._request()
        self.useful_visits += bool(threads)
        return findings

    def _publish(self) -> None:
        posts = self.trace.posts
        while self._published < len(posts) and posts[self._published].at <= self._now:
            at, board, thread = posts[self._published]
            self._unseen.setdefault(board, []).append((at, thread))
            self._published += 1

    def _open(self, board: str, threads: list[str]) -> list[float]:
        """Page through a board's list until it shows an unchanged thread."""
        self._request()
        unseen = self._unseen.pop(board, None)
        if unseen is None:
            return []
        changed = dict.fromkeys(thread for _, thread in unseen)
        for _ in range(len(changed) // PAGE_ROWS):
            self._request()
        threads.extend(changed)
        self.thread_requests += len(changed)
        self.delays.extend(self._now - at for at, _ in unseen)
        return [at for at, _ in unseen]

    def _request(self) -> None:
        self.requests += 1
        self._now = self._scheduler.purse.pay(self._now)

    def _result(self) -> Result:
        delays = sorted(self.delays) or [0.0]
        return Result(
            mean_delay_s=round(sum(delays) / len(delays), 2),
            median_delay_s=round(delays[len(delays) // 2], 2),
            p99_delay_s=round(delays[ceil(0.99 * len(delays)) - 1], 2),
            requests=self.requests,
            check_requests=self.check_requests,
            thread_requests=self.thread_requests,
            coverage=len(self.delays) / len(self.trace.posts),
            peak_budget_per_hour=round(max(self.budgets), 2),
            visits=self.visits,
            useful_visit_share=round(self.useful_visits / max(self.visits, 1), 4),
        )


def replay(trace: Trace, policy: Policy, budget: float, *, steady: bool = False) -> Replay:
    """`budget` is the mean over the trace's span; with `steady`, it holds for every day."""
    if policy is not Policy.EVEN:
        budget = less_the_tail(trace, budget)
    flat = steady or policy is not Policy.ADAPTIVE
    return Replay(trace, policy, [budget] if flat else daily_budgets(trace, budget))
