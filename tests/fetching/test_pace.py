import random

import pytest

from forumspider.fetching.pace import Pace


def test_a_struggling_host_is_asked_more_slowly_until_it_recovers():
    pace = Pace(delay=1, concurrency=1)
    pace.failed()
    pace.failed()
    assert pace.gap() > 2
    for _ in range(9):
        pace.answered(latency=5)
    assert 4.9 < pace.gap() <= 5
    for _ in range(9):
        pace.answered(latency=0.1)
    assert pace.gap() == 1


def test_nothing_shortens_a_crawl_delay():
    assert Pace(delay=1, max_delay=60, crawl_delay=300).gap(rate=10) == 300


def test_refusals_of_requests_already_under_way_slow_it_once():
    once, often = Pace(delay=1), Pace(delay=1)
    once.refused(0, 10)
    for _ in range(8):
        often.refused(0, 10)
    assert often.gap() == once.gap() > 1


def test_the_pace_settles_under_a_limit_of_sixty_a_minute():
    pace, now, minutes, refusals = Pace(delay=1), 0.0, {}, 0
    for _ in range(600):
        now = max(now, pace.next_start(rate=20))
        pace.started(now)
        minutes[now // 60] = minutes.get(now // 60, 0) + 1
        if minutes[now // 60] > 60:
            refusals += 1
            pace.refused(now, 60 - now % 60, rate=20)
        else:
            pace.answered(0.01)
    assert refusals <= 3
    assert now < 15 * 60


def test_the_pace_finds_a_limit_that_the_pauses_understate():
    pace, now, last, refusals = Pace(delay=1), 0.0, -10, 0
    for _ in range(1000):
        now = max(now, pace.next_start())
        pace.started(now)
        if now - last < 5:
            refusals += 1
            pace.refused(now, 1)
        else:
            last = now
            pace.answered(0.1)
    assert refusals < 100


@pytest.mark.parametrize("share", [0.001, 0.04])
def test_refusals_at_any_pace_do_not_bring_a_long_crawl_to_a_halt(share):
    pace, now, chance = Pace(delay=1), 0.0, random.Random(1)
    for _ in range(20_000):
        now = max(now, pace.next_start())
        pace.started(now)
        pace.refused(now, 5) if chance.random() < share else pace.answered(0.1)
    assert 1.5 < now / 20_000 < pace.max_delay / 10
