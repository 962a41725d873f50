"""A budget for a trace's whole span, dealt out over its days.

Under an overall budget `watch` gives each forum a share by its weight, so a forum gets less in its
quiet years and more in its busy ones. Here the trace's days stand in for those forums. A day's
weight comes from earlier posts alone. The one thing taken from the whole trace is the constant that
makes the shares add up to the budget.
"""

from math import inf, sqrt

from forumspider.scheduling.activity import Activity
from forumspider.scheduling.budget import OVERDRAFT, share_out
from forumspider.scheduling.cold_start import UNKNOWN_RATE
from forumspider.scheduling.units import DAY, HOUR
from forumspider.simulation.trace import Trace

TAIL_TURNS = 3
MOST_FOR_THE_TAIL = 0.05


def less_the_tail(trace: Trace, budget: float) -> float:
    """Sets aside what it may cost to find the last posts once the span has ended."""
    total = budget * (trace.end - trace.start) / HOUR
    tail = TAIL_TURNS * len(trace.boards) + OVERDRAFT
    return budget * (1 - min(tail / (total + tail), MOST_FOR_THE_TAIL))


def daily_budgets(trace: Trace, budget: float) -> list[float]:
    """Requests an hour for each day. The first and the unfinished last get the mean."""
    days = int((trace.end - trace.start) // DAY)
    if days < 2:
        return [budget]
    activity = Activity.guessed(UNKNOWN_RATE * len(trace.boards), trace.start)
    weights, seen = [], 0
    for day in range(1, days):
        dawn = trace.start + day * DAY
        while trace.posts[seen].at < dawn:
            activity.add(trace.posts[seen].at)
            seen += 1
        activity.advance(dawn)
        weights.append(sqrt(activity.usual))
    return [budget, *share_out(budget * len(weights), weights, [inf] * len(weights)), budget]
