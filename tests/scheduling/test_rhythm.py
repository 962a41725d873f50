import pytest

from forumspider.scheduling.rhythm import WEEK_HOURS, Rhythm
from forumspider.scheduling.units import DAY, HOUR
from tests.support.traces import START, random_trace


def learned(trace, days):
    rhythm = Rhythm.beginning(START)
    for post in trace.posts:
        rhythm.add(post.at)
    rhythm.advance(START + days * DAY)
    return rhythm


def factor(rhythm, hour):
    return rhythm.factors()[int(START // HOUR + hour) % WEEK_HOURS]


def test_working_hours_are_learned():
    rhythm = learned(random_trace([50], 56, hours=range(8, 16)), 56)
    assert factor(rhythm, 12) == pytest.approx(3, rel=0.15)
    assert 0 < factor(rhythm, 2) < 0.1


def test_days_not_yet_watched_are_not_called_quiet():
    assert factor(learned(random_trace([2000], 2), 2), 4 * 24 + 5) == pytest.approx(1, rel=0.2)


def test_a_rhythm_on_another_clock_is_shifted():
    ours = Rhythm.beginning(START)
    ours.absorb(learned(random_trace([50], 28, hours=range(10, 13)), 28), ahead=9)
    assert max(range(24), key=lambda hour: factor(ours, hour)) == 2
