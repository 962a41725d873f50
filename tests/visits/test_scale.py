"""What a visit costs as its forum grows, counted and not timed."""

import gc

from forumspider.store.records import PostRecord, ThreadRecord
from forumspider.visits import progress
from tests.support.forum import differences, generate
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite


def forum_of(threads):
    forum = generate(boards=1, depth=1, threads=threads, pinned=0, replies=(0, 1))
    long_thread = max(forum.threads.values(), key=lambda thread: thread.last.at)
    for _ in range(threads):
        forum.reply(long_thread)
    return forum, long_thread


def cost_of_update(crawled, threads):
    """Its requests, and the steps of SQLite's virtual machine."""
    forum, long_thread = forum_of(threads)
    site, bench = crawled(forum)
    oldest = min(forum.threads.values(), key=lambda thread: thread.last.at)
    posts = [forum.reply(long_thread), forum.reply(oldest), *forum.new_thread(oldest.board).posts]
    steps = []
    bench.store._database._connection.set_progress_handler(lambda: steps.append(1), 1)
    visit = bench.visit()
    assert not differences(site, visit.feed, posts)
    return len(visit.requests), len(steps)


def test_an_update_costs_no_more_in_a_larger_forum(crawled):
    small, large = cost_of_update(crawled, 100), cost_of_update(crawled, 1000)
    assert large[0] == small[0]
    assert large[1] < small[1] * 1.2


def test_the_work_ahead_is_not_added_up_for_each_of_many_boards(monkeypatch):
    sums = []
    monkeypatch.setattr(progress, "_stated", lambda *_: sums.append(1) or (0, 0))
    forum = generate(boards=1, depth=1, threads=1)
    for number in range(300):
        forum.new_thread(forum.add_board(f"Board {number}"))
    Bench(PlainSite(forum)).visit()
    assert 0 < len(sums) < 100


def test_a_first_visit_keeps_only_the_records_in_hand():
    site, kept = PlainSite(forum_of(1500)[0]), []

    def count_records(_):
        if len(site.log) % 300 == 0:
            gc.collect()
            kept.append(sum(type(one) in (PostRecord, ThreadRecord) for one in gc.get_objects()))

    site.fault = count_records
    Bench(site).visit()
    assert len(kept) > 4
    assert max(kept) - min(kept) < 400
