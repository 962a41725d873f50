import pytest

from forumspider.failures import CrawlError
from forumspider.scheduling.cold_start import FirstPage
from forumspider.scheduling.units import DAY
from forumspider.simulation.first_pages import Sample, samples
from forumspider.simulation.trace import Posting, Trace
from forumspider.simulation.training import train
from tests.support.traces import START, random_trace


def test_a_sample_shows_the_past_and_is_labelled_by_what_followed():
    days = [(0, "old"), (1, "new"), (2, "old"), (8, "old"), (9, "x"), (21, "x")]
    posts = [Posting(START + day * DAY, "b", thread) for day, thread in days]
    [sample] = samples("f", Trace(posts, {"old": "Red tea", "x": "Unseen"}))
    assert sample.page == FirstPage([2, 1], [5 * DAY, 6 * DAY], frozenset({"red", "tea"}))
    assert sample.rate == 2 / 14


def test_each_forum_is_left_out_in_turn_and_the_winner_is_used():
    forums = {name: random_trace([15, 2, 0.2], 200, seed=name) for name in "xyz"}
    model, scores = train([s for name, trace in forums.items() for s in samples(name, trace)])
    dated = [score for score in scores if score.kind == "dated"]
    assert [score.left_out for score in dated] == list("xyz")
    assert all(score.excess["svm"] < score.excess["fixed"] / 2 for score in dated)
    assert model.methods["dated"] != "fixed"


def test_words_count_where_nothing_else_tells():
    found = [
        Sample("forum", f"{word}{board}", FirstPage([3] * 20, [DAY] * 20, frozenset({word})), rate)
        for word, rate in (("chat", 20), ("archive", 0.05))
        for board in range(4)
        for _ in range(10)
    ]
    model, _ = train(found)
    rates = [model.rate(FirstPage([3] * 20, [], frozenset({w}))) * DAY for w in ("chat", "archive")]
    assert rates == pytest.approx([20, 0.05])


def test_too_little_history_is_refused():
    with pytest.raises(CrawlError, match="two boards"):
        train(list(samples("f", random_trace([5, 5], 10))))
