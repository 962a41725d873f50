"""Figures laid out for a terminal."""

from collections.abc import Mapping, Sequence

from forumspider.console.table import table_lines
from forumspider.scheduling.polls import Policy
from forumspider.scheduling.units import MINUTE
from forumspider.simulation.replay import Result
from forumspider.simulation.training import METHODS, Score


def policy_table(results: Mapping[Policy, Result]) -> str:
    even = results[Policy.EVEN].mean_delay_s
    rows = [
        [
            policy,
            f"{result.mean_delay_s / MINUTE:,.1f} min",
            f"{1 - result.mean_delay_s / even:.1%}" if even and policy != Policy.EVEN else "",
            f"{result.p99_delay_s / MINUTE:,.1f} min",
            f"{result.requests:,}",
            f"{result.coverage:.3f}",
            f"{result.useful_visit_share:.1%}",
        ]
        for policy, result in results.items()
    ]
    head = ["Policy", "Mean delay", "Cut", "99th percentile", "Requests", "Coverage"]
    return "\n".join(table_lines([[*head, "Useful visits"], *rows]))


def score_table(scores: Sequence[Score]) -> str:
    rows = [
        [score.left_out, score.kind, f"{score.pages:,}"]
        + [f"{score.excess[method]:.1%}" if method in score.excess else "" for method in METHODS]
        for score in scores
    ]
    return "\n".join(table_lines([["Left out", "First page", "Pages", *METHODS], *rows]))
