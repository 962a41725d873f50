from collections import Counter
from itertools import pairwise

import pytest

from forumspider.scheduling.activity import Activity
from forumspider.scheduling.polls import Findings, Policy, Terms
from forumspider.scheduling.site import LONGEST_BACKOFF, LONGEST_TURNS, SiteScheduler
from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import DAY, HOUR
from tests.support.traces import START


def scheduler_for(rates, reported=(), **terms):
    terms = Terms(**{"budget": len(rates)} | terms)
    state = SiteSchedule.blank(terms.budget, START)
    state.reported = frozenset(reported)
    scheduler = SiteScheduler(state, terms, START)
    # As after months of watching, so that a few quiet days change little.
    known = {b: Activity(START, 0, r / DAY, 900 * r, 900 * DAY) for b, r in rates.items()}
    scheduler.set_boards((), known, START)
    return scheduler


def run(scheduler, until, posts=lambda board, now: [], changed=()):
    """Polls a forum whose home page always shows the boards in `changed` as changed."""
    polls = []
    while (now := max(scheduler.due, scheduler.purse.at)) < until:
        poll = scheduler.poll(now)
        shown = set(changed) - poll.deferred if poll.home else set()
        opened = {board: posts(board, now) for board in shown | {poll.board} - {None}}
        for _ in range(poll.home + len(opened) + bool(poll.reread)):
            scheduler.purse.pay(now)
        reported = scheduler.state.reported if poll.home else None
        threads = [f"{board}-{now}" for board in opened if opened[board]]
        scheduler.record(poll, Findings(opened, reported, set(changed), threads), now)
        polls.append((now, poll))
    return polls


def openings(polls):
    return Counter(poll.board for _, poll in polls)


def test_boards_are_polled_by_the_square_root_of_their_rate():
    counts = openings(run(scheduler_for({"a": 16, "b": 1}, budget=20), START + DAY))
    assert counts["a"] / counts["b"] == pytest.approx(4, rel=0.05)


def test_priority_multiplies_a_weight():
    scheduler = scheduler_for({"a": 2, "b": 2}, budget=20, priorities={"a": 3})
    counts = openings(run(scheduler, START + DAY))
    assert counts["a"] / counts["b"] == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize(("longest", "limit"), [(None, LONGEST_TURNS * HOUR), (3 * HOUR,) * 2])
def test_a_dead_board_has_a_longest_interval(longest, limit):
    scheduler = scheduler_for({"a": 900, "dead": 0}, longest=longest, policy=Policy.WEIGHTED)
    times = [now for now, poll in run(scheduler, START + 4 * DAY) if poll.board == "dead"]
    assert len(times) > 5
    assert max(later - earlier for earlier, later in pairwise(times)) <= limit + HOUR


def test_the_home_page_stands_in_for_boards_and_a_little_checks_on_it():
    rates = dict.fromkeys("abcdef", 2)
    polls = run(scheduler_for(rates, reported=rates), START + 7 * DAY)
    assert all(poll.home for _, poll in polls)
    checks = openings(polls)
    del checks[None]
    assert checks.keys() == rates.keys()
    assert checks.total() <= 0.05 * 6 * 7 * 24


def test_a_board_that_the_home_page_omits_is_polled_by_itself():
    polls = run(scheduler_for(dict.fromkeys("abc", 2), reported="ab", budget=20), START + DAY)
    assert {poll.board for _, poll in polls if not poll.home} == {"c"}


def test_a_very_busy_board_waits_for_its_own_turn():
    rates = {"busy": 2000, "a": 1, "b": 1, "c": 1}
    polls = run(scheduler_for(rates, reported=rates), START + DAY)
    assert {poll.board for _, poll in polls if not poll.home} == {"busy"}
    assert all(poll.deferred == {"busy"} for _, poll in polls)


def test_a_home_page_that_hides_posts_is_doubted_until_it_shows_one():
    scheduler = scheduler_for(dict.fromkeys("abc", 2), reported="abc", budget=30)

    def posts(board, now):
        return [now - 1] if board == "a" else []

    polls = run(scheduler, START + 6 * HOUR, posts)
    assert {poll.board for _, poll in polls if not poll.home} == {"a"}
    run(scheduler, START + 12 * HOUR, posts, changed="a")
    assert not scheduler.state.boards["a"].doubted


def test_threads_with_new_posts_are_read_again_within_their_share():
    scheduler = scheduler_for(dict.fromkeys("ab", 2), budget=60)
    polls = run(scheduler, START + DAY, lambda board, now: [now - 1])
    rereads = [poll.reread for _, poll in polls if poll.reread]
    assert 10 < len(rereads) == len(set(rereads)) <= 0.02 * 60 * 24


def test_failures_back_off_up_to_a_limit_and_one_success_ends_it():
    scheduler, waits = scheduler_for({"a": 2}, budget=60), []
    for _ in range(2000):
        now = scheduler.due
        scheduler.fail(scheduler.poll(now), "down", now)
        waits.append(scheduler.due - now)
    assert waits[:3] == pytest.approx([120, 240, 480])
    assert max(waits) == pytest.approx(LONGEST_BACKOFF)
    run(scheduler, scheduler.due + 1)
    assert scheduler.state.failures == 0


def test_a_stored_schedule_goes_on_where_it_was_and_earns_nothing_while_stopped():
    before = scheduler_for({"a": 9, "b": 1, "c": 3}, reported="bc", budget=12)
    run(before, START + DAY, lambda board, now: [now - 5] * (board == "a"))
    text = before.state.dump()
    assert SiteSchedule.load(text) == before.state
    after = SiteScheduler(SiteSchedule.load(text), before.terms, before.purse.at)
    assert after.due == pytest.approx(before.due, abs=120)
    later = SiteScheduler(SiteSchedule.load(text), before.terms, START + 30 * DAY)
    later.purse.earn(START + 30 * DAY)
    assert later.purse.credit == before.purse.credit


def test_a_new_site_is_due_at_once():
    scheduler = scheduler_for({}, budget=10)
    assert scheduler.due == START and scheduler.poll(START).home


def test_a_board_that_fails_the_visit_lets_the_next_one_go():
    scheduler = scheduler_for({"a": 2, "b": 2}, policy=Policy.WEIGHTED)
    first = scheduler.poll(scheduler.due)
    scheduler.fail(first, "forbidden", scheduler.due)
    assert scheduler.poll(scheduler.due).board != first.board
