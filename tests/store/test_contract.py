"""Crawl state, on both backends."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from msgspec import json
from msgspec.structs import replace

from forumspider.failures import CrawlError, Outcome
from forumspider.pages.moment import Moment
from forumspider.pages.records import Link, Listing, Quote
from forumspider.routes import Route, Step
from forumspider.store import open_store
from forumspider.store.records import Batch, PostVersion
from tests.support.records import FETCHED, SITE, board, body, post, put, run, site, thread


def test_an_empty_store_has_nothing(store):
    store.write([])
    assert store.site(SITE) is store.schedule(SITE) is None
    assert list(store.sites()) == store.boards(SITE) == store.threads(SITE) == []
    assert store.posts(SITE, "t1") == store.runs(SITE) == []
    assert store.posts_by_id(SITE, ["p1"]) == store.threads_by_key(SITE, []) == {}


def test_records_come_back_whole_after_reopening(store, store_url):
    listing = Listing(posts=3, last_at=Moment(FETCHED, 3600, "1 h ago", True), counters=(1, 2))
    records = [
        site(arguments={"a.b": "c", "$d": "e"}, reader="{}"),
        board(listed=listing, owed=False, route=Route("u", (Step("click", "a"),), "s")),
        thread(listed=listing, read=listing, board_id=None),
        post(
            "p1",
            body=body("你好 \0 🙂", [Quote("Bo", "q", [Quote(None, "r")])], links=[Link("u", "t")]),
            versions=[PostVersion(body("old"), datetime(2020, 1, 2, 3, 4, 5, 678901, UTC))],
            deleted_at=FETCHED,
        ),
        run(counts={"scrapy.errors/Timeout": 2}, finished_at=FETCHED),
    ]
    put(store, *records)
    with closing(open_store(store_url, create=False)) as again:
        lists = again.boards(SITE), again.threads(SITE), again.posts(SITE, "t1"), again.runs(SITE)
        assert [again.site(SITE), *(found for [found] in lists)] == records


@pytest.mark.parametrize(
    "at",
    [
        "2024-03-05T10:00:00",
        "2024-03-05T10:00:00+00:00",
        "2024-03-05T10:00:00+05:45",
        "2024-03-05T10:00:00.123456-08:00",
        "1960-01-01T00:00:00",
    ],
)
def test_a_time_keeps_its_offset_or_its_lack_of_one(store, at):
    put(store, post("p1", at=at))
    assert store.posts(SITE, "t1")[0].time.at.isoformat() == at


def test_the_last_of_two_equal_ids_wins(store):
    store.write(
        [
            Batch(
                site_id=SITE,
                posts=[post("p1", text)],
                threads=[thread(title=text)],
                site=site(reader=text),
            )
            for text in ("first", "last")
        ]
    )
    assert [p.body.text for p in store.posts(SITE, "t1")] == ["last"]
    assert [t.title for t in store.threads(SITE)] == ["last"]
    assert [s.reader for s in store.sites()] == ["last"]


def test_a_field_that_is_cleared_stays_cleared(store):
    put(store, thread(failure="timed out", owed=False), post("p1", deleted_at=FETCHED))
    put(store, thread(), post("p1"))
    assert store.threads(SITE, owed=True) == [thread()]
    assert store.posts(SITE, "t1") == [post("p1")]


def test_sites_share_no_records(store):
    put(store, post("b c", "one", position=1), site_id="a")
    put(store, post("c", "two", position=1), site_id="a b")
    assert [p.body.text for s in ("a", "a b") for p in store.posts(s, "t1")] == ["one", "two"]
    assert store.posts_by_id("a", ["c"]) == {}


def test_a_record_is_found_by_its_present_keys_only(store):
    put(store, site(keys=["old", "kept"]), thread(keys=["old", "kept"]), thread("t2"))
    put(store, site(keys=["kept", "new"]), thread(keys=["kept", "new"]))
    assert [key for key in ("old", "kept", "new") if store.site(key)] == ["kept", "new"]
    found = store.threads_by_key(SITE, ["old", "new", "thread/t2", "none"])
    assert {key: t.id for key, t in found.items()} == {"new": "t1", "thread/t2": "t2"}


def test_threads_are_paged_by_id(store):
    put(store, *(thread(f"t{n}", owed=n % 2 == 0) for n in (5, 3, 10, 4, 2, 6)))
    assert [t.id for t in store.threads(SITE, limit=3)] == ["t10", "t2", "t3"]
    assert [t.id for t in store.threads(SITE, after="t3")] == ["t4", "t5", "t6"]
    assert [t.id for t in store.threads(SITE, owed=True, after="t10", limit=2)] == ["t2", "t4"]


def test_posts_come_by_position(store):
    put(store, post("p10"), post("p2", deleted_at=FETCHED), post("p1"), post("p3", thread_id="t2"))
    assert [p.id for p in store.posts(SITE, "t1")] == ["p1", "p2", "p10"]
    assert [p.id for p in store.posts(SITE, "t1", first=2, limit=1)] == ["p2"]
    assert store.posts(SITE, "t1", limit=0) == []


def test_runs_come_newest_first(store):
    for hours in (1, 3, 2):
        put(store, run(f"r{hours}", started_at=FETCHED + timedelta(hours=hours)))
    assert [r.id for r in store.runs(SITE, limit=2)] == ["r3", "r2"]


def test_a_schedule_outlives_writes_of_its_site(store):
    store.write([Batch(site_id=SITE, schedule="old"), Batch(site_id=SITE, schedule="new")])
    put(store, site())
    assert store.schedule(SITE) == "new"


def test_many_sites_and_many_ids(store):
    names = [f"s{n:03}" for n in range(450)]
    store.write([Batch(site_id=name, site=site(name)) for name in names])
    assert [s.id for s in store.sites()] == names
    put(store, post("p39999"))
    assert store.posts_by_id(SITE, [f"p{n}" for n in range(40_000)]).keys() == {"p39999"}


def test_records_that_no_document_can_hold(store):
    quote = Quote(None, "innermost")
    for _ in range(120):
        quote = Quote("Bo", "again", [quote])
    large = post("p1", Random(1).randbytes(4_200_000).hex())
    posts = [large, post("p2", quotes=[quote]), post("p3", reactions=2**63)]
    counted = thread(listed=Listing(posts=2**63))
    put(store, counted, *posts)
    assert len(json.encode(large)) > 16 * 2**20
    assert store.posts(SITE, "t1") == posts
    assert store.threads_by_key(SITE, counted.keys) == {counted.keys[0]: counted}
    put(store, replace(large, body=body("short")))
    assert store.posts(SITE, "t1")[0].body.text == "short"


def test_threads_of_one_process_share_a_store(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: put(store, post(f"p{n}"), thread()), range(1, 21)))
    assert len(store.posts(SITE, "t1")) == 20


def test_many_can_create_one_store_at_once(store_url):
    def identity(_):
        with closing(open_store(store_url)) as store:
            return store.queries.identity()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(identity, range(4)))) == 1


def test_a_reader_does_not_create_a_store(store_url):
    for _ in range(2):
        with pytest.raises(CrawlError, match="There is no store at") as failure:
            open_store(store_url, create=False)
        assert failure.value.outcome is Outcome.STORE_FAILURE
