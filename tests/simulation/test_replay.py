import pytest

from forumspider.scheduling.polls import Policy
from forumspider.scheduling.units import DAY, HOUR
from forumspider.simulation.allowance import daily_budgets
from forumspider.simulation.comparison import Comparison
from forumspider.simulation.replay import Replay, replay
from forumspider.simulation.trace import Posting, Trace
from forumspider.simulation.trace_file import read_trace
from tests.support.traces import REAL, START, needs_traces, random_posts, random_trace

UNEVEN = [20, 5, 2, 1, 1, 0.5, 0.2, 0.1]


def cuts(trace, **options):
    results = Comparison(trace, **options).results
    even = results[Policy.EVEN]
    assert all(result.coverage == 1 for result in results.values())
    assert all(result.requests <= even.requests for result in results.values())
    return {
        p: 1 - result.mean_delay_s / even.mean_delay_s for p, result in results.items()
    }, results


@needs_traces
@pytest.mark.parametrize("path", REAL, ids=lambda path: path.stem)
def test_real_traces(path):
    trace = read_trace(path)
    cut, results = cuts(trace)
    assert cut["adaptive"] >= 0.84
    assert results["adaptive"].p99_delay_s <= results["even"].p99_delay_s
    assert cut["weighted"] >= 0.85 * trace.square_root_bound


def test_even_polling_matches_theory():
    trace = random_trace(UNEVEN, 60)
    result = replay(trace, Policy.EVEN, 8).run()
    assert result.mean_delay_s == pytest.approx(HOUR / 2, rel=0.04)
    assert result.requests == pytest.approx(8 * (trace.end - trace.start) / HOUR, abs=16)


@pytest.mark.parametrize("steady", [False, True])
def test_steady_rates(steady):
    trace = random_trace(UNEVEN, 90)
    cut, results = cuts(trace, steady=steady)
    assert cut["weighted"] >= 0.85 * trace.square_root_bound
    assert cut["adaptive"] >= 0.84
    assert 0 < results["adaptive"].check_requests <= 0.05 * results["even"].requests


def test_the_daily_rhythm_beats_the_bound_for_steady_rates():
    trace = random_trace([5] * 4, 90, hours=range(9, 17))
    assert cuts(trace)[0]["weighted"] > trace.square_root_bound + 0.3


@pytest.mark.parametrize("rates", [[500, 200, 50, 10, 5, 1, 1, 1], [60, 40, 30, 10, 5, 5]])
def test_the_home_page_does_no_harm_where_most_boards_have_always_changed(rates):
    cut, _ = cuts(random_trace(rates, 40))
    assert cut["adaptive"] >= cut["weighted"] - 0.02


def test_a_board_that_wakes_is_noticed():
    old = random_posts({"a": 30, "b": 5, "c": 5, "woken": 0.05}, 90)
    trace = Trace([*old, *random_posts({"woken": 200}, 90, first_day=80)])
    assert cuts(trace)[0]["weighted"] > 0.2


def test_a_policy_does_not_see_the_future():
    past = list(random_posts({"a": 20, "b": 3}, 10))
    delays = []
    for rate in (1, 300):
        future = random_posts({"b": rate}, 20, first_day=12)
        played = Replay(Trace([*past, *future]), Policy.ADAPTIVE, [6])
        played.run()
        delays.append(played.delays[: len(past)])
    assert delays[0] == delays[1]


def test_daily_budgets_add_up_and_follow_earlier_posts_only():
    trace = Trace([*random_posts({"a": 1}, 50), *random_posts({"a": 40}, 100, first_day=50)])
    budgets = daily_budgets(trace, 6)
    assert sum(budgets) == pytest.approx(6 * len(budgets))
    assert max(budgets[10:48]) < 6 < budgets[70]


def test_a_long_list_of_changes_costs_more_pages():
    flood = [Posting(START, "a", str(thread)) for thread in range(60)]
    result = replay(Trace(flood), Policy.EVEN, 1).run()
    assert (result.requests, result.thread_requests, result.visits) == (3, 60, 1)


def test_a_single_post_and_a_long_silence_are_covered():
    for times in ([START], [START, START + 400 * DAY]):
        results = Comparison(Trace(Posting(at, "a", "1") for at in times)).results
        assert [result.coverage for result in results.values()] == [1, 1, 1]
