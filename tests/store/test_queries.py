"""Queries, on both backends."""

from datetime import datetime

import pytest

from forumspider.store.queries import Selection, Tally
from tests.support.records import FETCHED, SITE, post, put, thread


def ids(store, **conditions):
    return [found.id for _, found in store.queries.posts(Selection(**conditions))]


@pytest.fixture
def filled(store):
    put(
        store,
        thread(),
        thread("t2", board_id="b2"),
        post("p3", thread_id="t2", at=None, author=None),
        post("p2", author="ÉMILE  Z", at="2024-03-05T23:30:00-05:00"),
        post("p1", at="2024-03-05T00:00:00"),
        post("p4", deleted_at=FETCHED),
    )
    put(store, thread(board_id="b2"), post("q1", at="2024-03-06T00:00:00"), site_id="other")
    return store


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({}, "p1 p2 p3 q1"),
        ({"deleted": True}, "p1 p2 p4 p3 q1"),
        ({"sites": ("other",)}, "q1"),
        ({"boards": ((SITE, "b2"),)}, "p3"),
        ({"boards": ((SITE, "b1"), ("other", "b2")), "author": "ada"}, "p1 q1"),
        ({"author": "émile z"}, "p2"),
        ({"since": datetime(2024, 3, 5), "until": datetime(2024, 3, 5, 23, 30)}, "p1 p2"),
        ({"since": datetime(2024, 3, 6)}, "q1"),
        ({"since": datetime.fromisoformat("2024-03-06T05:30+01:00")}, "p2"),
    ],
)
def test_selections(filled, conditions, expected):
    assert ids(filled, **conditions) == expected.split()


def test_changes_are_additions_edits_deletions_and_renames(store):
    put(store, thread(), *(post(f"p{n}") for n in range(1, 6)))
    first = store.queries.last_change()
    assert len(ids(store, changes=(0, first))) == 5

    put(store, thread(owed=False), post("p2"), post("p3", reactions=4, position=9))
    assert ids(store, changes=(first, store.queries.last_change())) == []

    put(store, thread(title="New"), post("p4", "Edit"), post("p5", deleted_at=FETCHED), post("p6"))
    second = store.queries.last_change()
    put(store, post("p7"))
    assert ids(store, changes=(first, second), deleted=True) == ["p1", "p4", "p5", "p6"]
    assert ids(store, changes=(second, store.queries.last_change())) == ["p7"]


def test_tallies(store):
    put(
        store,
        thread(owed=False, post_count=3, shortfall=2),
        thread("t2", owed=False, post_count=1),
        thread("t3", failure="HTTP 500"),
        thread("t4", alias_of="thread/t1"),
        *(post("p1"), post("p2", deleted_at=FETCHED), post("p3", thread_id="t2")),
    )
    assert set(store.queries.tallies(SITE)) == {
        Tally("b1", "downloaded", None, threads=2, posts=2, deleted=1, seen=4, unseen=2),
        Tally("b1", "failed", "HTTP 500", threads=1, posts=0, deleted=0, seen=0, unseen=0),
    }


def test_the_first_secret_stays(store):
    assert [store.queries.secret(proposed) for proposed in "ab"] == ["a", "a"]
