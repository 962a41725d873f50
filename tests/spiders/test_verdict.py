import pytest

from forumspider.failures import Outcome
from forumspider.spiders.verdict import Verdict
from forumspider.visits.report import Report


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        ([Outcome.COMPLETE, Outcome.COMPLETE], Outcome.COMPLETE),
        ([Outcome.COMPLETE, Outcome.BLOCKED], Outcome.PARTIAL),
        ([Outcome.BLOCKED, Outcome.BLOCKED], Outcome.BLOCKED),
    ],
)
def test_several_sites(outcomes, expected):
    verdict = Verdict()
    for outcome in outcomes:
        verdict.add(Report("forum.test", outcome=outcome))
    assert verdict.outcome is expected
    assert bool(verdict.message) == (expected is not Outcome.COMPLETE)
