"""The three policies on one trace, at one budget."""

from array import array
from collections.abc import Sequence
from math import isfinite

from msgspec import json

from forumspider.console.text import counted, duration
from forumspider.failures import BadArgument
from forumspider.scheduling.polls import Policy
from forumspider.scheduling.units import DAY, HOUR
from forumspider.simulation.replay import Result, replay
from forumspider.simulation.tables import policy_table
from forumspider.simulation.trace import Trace

MOST_REQUESTS = 50_000_000
LONGEST_SPAN = 50 * 365 * DAY
SMALLEST_BUDGET = 0.01


class Comparison:
    def __init__(self, trace: Trace, budget: float | None = None, *, steady: bool = False) -> None:
        """By default the budget is one request an hour for each board."""
        self.trace, self.steady = trace, steady
        self.budget = len(trace.boards) if budget is None else budget
        self._check()
        self.results: dict[Policy, Result] = {}
        self.delays: dict[Policy, Sequence[float]] = {}
        for policy in Policy:
            played = replay(trace, policy, self.budget, steady=steady)
            self.results[policy] = played.run()
            self.delays[policy] = array("d", sorted(played.delays))

    def _check(self) -> None:
        if not isfinite(self.budget) or self.budget < SMALLEST_BUDGET:
            raise BadArgument(f"--budget must be {SMALLEST_BUDGET} requests an hour or more.")
        span = self.trace.end - self.trace.start
        if span > LONGEST_SPAN or self.budget * span / HOUR > MOST_REQUESTS:
            raise BadArgument(
                f"{duration(span)} at {self.budget:g} requests an hour is past the limit of 50 "
                f"years or {MOST_REQUESTS:,} requests: lower --budget, or look for a stray date."
            )

    def as_json(self) -> str:
        figures = {policy.value: result for policy, result in self.results.items()}
        return json.format(json.encode(figures)).decode()

    def as_text(self) -> str:
        trace, adaptive = self.trace, self.results[Policy.ADAPTIVE]
        lines = [
            f"{counted(len(trace.posts), 'post')} on {counted(len(trace.boards), 'board')} in "
            f"{duration(trace.end - trace.start)}, at {self.budget:g} requests an hour.",
            "",
            policy_table(self.results),
            "",
            f"At steady rates, polling boards could cut {trace.square_root_bound:.1%} at most.",
            f"Thread pages are not counted above: adaptive read {adaptive.thread_requests:,}.",
        ]
        if not self.steady:
            lines.append(
                "Its budget followed the forum's activity, up to "
                f"{adaptive.peak_budget_per_hour:g} an hour; --steady holds it level."
            )
        return "\n".join(lines)
