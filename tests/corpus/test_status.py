import json

import pytest

from forumspider.corpus.status import Counts, Reason, site_status
from forumspider.corpus.status_text import site_lines
from forumspider.pages.records import Listing
from tests.support.crawling import Crawler
from tests.support.records import FETCHED, board, post, put, run, site, thread


def read(id, posts, **fields):
    return thread(id, owed=False, post_count=posts, **fields)


def test_every_thread_is_in_one_state(store):
    put(
        store,
        *(site(), board(owed=False), run(outcome="complete")),
        read("t1", 3, shortfall=2, failure="short"),
        thread("t2", read=Listing(posts=1), listed=Listing(posts=9)),
        thread("t3"),
        thread("t4", failure="HTTP 500"),
        thread("t5", skipped="too old", board_id=None),
        *(post("p1"), post("p2"), post("p3", deleted_at=FETCHED)),
    )
    status = site_status(store, site())
    states = dict.fromkeys(("downloaded", "out_of_date", "queued", "failed", "skipped"), 1)
    assert status.counts == Counts(2, 1, left_out_posts=1, unreachable_posts=2, **states)
    assert [b.name for b in status.boards] == ["Board b1", "(no board)"]
    assert Reason("skipped", "too old", 1) in status.reasons
    assert "not complete, 2 posts; 3 threads to read" in next(site_lines(status, boards=True))


@pytest.mark.parametrize(
    ("stated", "missing"),
    [((1, 10), (0, 0)), ((6, 110), (0, 0)), ((7, 115), (1, 5)), ((2, 13), (1, 3))],
    ids=["own", "summed", "summed and more", "own and more"],
)
def test_what_is_out_of_reach_whether_or_not_sub_boards_are_counted_in(store, stated, missing):
    parent = board(owed=False, listed=Listing(counters=stated))
    child = board("a", parent_id="b1", owed=False, listed=Listing(threads=5, posts=100))
    put(store, parent, child, read("t1", 10), read("t2", 60, board_id="a"))
    boards = site_status(store, site()).boards
    estimates = [(b.counts.unreachable_threads, b.counts.unreachable_posts) for b in boards]
    assert estimates == [missing, (4, 40)]


@pytest.mark.parametrize(
    ("records", "verdict"),
    [
        ([run(outcome="complete"), board(owed=False)], ": complete, "),
        ([run(outcome="complete"), board(skipped="not asked for")], ": complete within its scope"),
        ([run(outcome="complete"), board(listed=Listing(posts=9))], "1 board list to read"),
        ([run(outcome="complete", stopped="page limit")], "not complete"),
        ([run(outcome="blocked")], "not complete"),
        ([run()], "not complete"),
        ([board("a", parent_id="b"), board("b", parent_id="a")], "2 board lists to read"),
    ],
)
def test_the_verdict(store, records, verdict):
    put(store, *records)
    status = site_status(store, site())
    assert verdict in next(site_lines(status, boards=False))
    assert status.counts.unreachable_posts == 0


def test_the_command(store, store_url, tmp_path):
    put(store, site(), board(name="A\x1b[2J"), read("t1", 1), post("p1"), run())
    crawler = Crawler(tmp_path, store_url)
    shown = crawler.forumspider("status").stdout
    assert "forum.example: not complete, 1 post" in shown and "\x1b" not in shown
    [status] = json.loads(crawler.forumspider("status", "--json").stdout)["sites"]
    assert status["boards"][0]["counts"]["downloaded"] == status["counts"]["posts"] == 1
