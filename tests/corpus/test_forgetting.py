from pathlib import Path

import pytest
from pymongo import MongoClient

from forumspider import search_posts
from forumspider.corpus.forgetting import allow_site, carry_out, plan
from forumspider.failures import CrawlError
from forumspider.pages.records import Listing, Quote
from forumspider.store.feed import feed_record
from forumspider.store.records import Batch, PostRecord, PostVersion
from tests.support.crawling import Crawler
from tests.support.forum import Server
from tests.support.forum.shapes import build
from tests.support.records import FETCHED, SITE, board, body, post, put, run, site, thread

SECRET = "I live at zanzibar street. My dog is called quixote and he barks."
QUOTED = Quote("Mallory Q", "My dog is called quixote and he barks.")
ROW = Listing(posts=5, last_author="Mallory Q")
RECORDS = [
    site(),
    run(),
    board(listed=ROW),
    thread(title="Neighbours", listed=ROW, read=ROW),
    thread("t2"),
    post("p1", SECRET, author="Mallory Q", versions=[PostVersion(body("xylophone"), FETCHED)]),
    post("p2", "Nice dog", quotes=[QUOTED, Quote("Cy", "Unrelated")]),
    post("p3", "Where?", quotes=[Quote(None, "at zanzibar")]),
    post(
        "p4", "Edited", versions=[PostVersion(body("Was", [Quote("Ada", "x", [QUOTED])]), FETCHED)]
    ),
    post("p5", "Ask @mallory q please", edit_note="Last edited by Mallory Q, today"),
    post("q1", "Elsewhere", thread_id="t2", quotes=[QUOTED]),
]
WORDS = ("zanzibar", "quixote", "xylophone")


def everything(store, url):
    """Each byte of the SQLite files, or each document."""
    if not store.remote:
        path = Path(store.location)
        return str([file.read_bytes() for file in path.parent.glob(f"{path.name}*")]).lower()
    with MongoClient(url) as client:
        database = client.get_database()
        return str([list(database[n].find()) for n in database.list_collection_names()]).lower()


def forget(store, *what):
    return carry_out(store, plan(store, *what))


@pytest.mark.parametrize(
    ("what", "gone", "left"),
    [
        (("author", "mallory q"), (*WORDS, "mallory"), "p2 p3 p4 p5 q1"),
        (("post", f"http://{SITE}/post/p1"), WORDS, "p2 p3 p4 p5 q1"),
        (("thread", f"https://{SITE}/thread/t1"), (*WORDS, "neighbours"), "q1"),
        (("site", SITE), (*WORDS, "mallory", "elsewhere", "board b1"), ""),
    ],
    ids=["author", "post", "thread", "site"],
)
def test_no_trace_is_left_and_none_comes_back(store, store_url, what, gone, left):
    put(store, *RECORDS)
    put(store, site("other"), post("p1", "Untouched"), site_id="other")
    assert search_posts("zanzibar", store_url)
    assert all(word in everything(store, store_url) for word in gone)
    forget(store, *what, SITE)
    for _ in range(2):
        assert [word for word in gone if word in everything(store, store_url)] == []
        assert [p.id for t in ("t1", "t2") for p in store.posts(SITE, t)] == left.split()
        put(store, *RECORDS)
    feed = [
        feed_record(SITE, None, thread(r.thread_id), r) for r in RECORDS if type(r) is PostRecord
    ]
    screened = store.forgotten(SITE).screen_feed(feed)
    assert [record["post_id"] for record in screened] == left.split()
    assert not any(word in str(screened).lower() for word in gone)
    assert search_posts("zanzibar", store_url) == []
    assert len(search_posts("untouched", store_url)) == 1


def test_what_others_wrote_stays(store):
    put(store, *RECORDS)
    swept = forget(store, "author", "Mallory Q")
    assert (swept.posts, swept.rewritten) == (1, 5)
    reply, _, edited, mention = store.posts(SITE, "t1")
    assert (reply.body.text, reply.body.quotes) == ("Nice dog", [Quote("Cy", "Unrelated")])
    assert "Unrelated" in reply.body.html
    assert [version.body.text for version in edited.versions] == ["Was"]
    assert mention.body.text == "Ask [forgotten] please"


def test_a_post_with_no_id_of_its_own_stays_forgotten_under_another(store):
    put(store, site(), post("p1", "Bump", native_id=None))
    forget(store, "post", "p1")
    later = post("p3", "Bump", native_id=None, at="2024-04-01T10:00:00")
    put(store, post("p2", "Bump", native_id=None), later)
    assert store.posts(SITE, "t1") == [later]


def test_a_renamed_thread_stays_forgotten(store):
    put(store, site(), thread(keys=["old-slug", "opening"]), post("p1", SECRET))
    forget(store, "thread", "t1")
    assert store.forgotten(SITE).has_thread("old-slug")
    put(store, post("x1", SECRET, thread_id="new"))
    put(store, thread("new", keys=["new-slug", "opening"]), post("x2", thread_id="new"))
    assert store.threads(SITE) == store.posts(SITE, "new") == []


def test_a_forgotten_site_is_refused_until_it_is_allowed(store):
    known = site("id", keys=[SITE, "old.example"])
    store.write([Batch(site_id="id", site=known, schedule="soon")])
    forget(store, "site", SITE)
    assert (list(store.sites()), store.schedule("id")) == ([], None)
    with pytest.raises(CrawlError, match="--undo"):
        store.site("old.example")
    allow_site(store, f"https://{SITE}/")
    assert store.site("old.example") is None
    put(store, known, site_id="id")
    assert store.site(SITE) == known


def test_a_name_must_fit_exactly_one_thing_but_may_be_repeated(store):
    put(store, *RECORDS)
    put(store, site("other"), post("p1"), site_id="other")
    for what, message in [
        (("author", "Ada"), "--site is needed"),
        (("author", "Malory Q", SITE), "has no author"),
        (("post", "p1"), "fits 2 posts"),
        (("thread", "t9"), "has no thread"),
    ]:
        with pytest.raises(CrawlError, match=message):
            plan(store, *what)
    assert [forget(store, "post", "p2").posts for _ in range(2)] == [1, 0]


def test_a_dry_run_changes_nothing(store, store_url, tmp_path):
    put(store, site(), post("p1"))
    shown = Crawler(tmp_path, store_url).forumspider("forget", "post", "p1", "--dry-run").stdout
    assert "Would remove 1 post" in shown
    assert store.posts(SITE, "t1") == [post("p1")]


def test_later_crawls_respect_it(store_url, tmp_path):
    crawler, forum = Crawler(tmp_path, store_url), build("tables", threads=6)
    with Server(forum) as server:
        records = crawler.crawl(server.url).records
        author = next(quote["author"] for record in records for quote in record["quotes"])
        gone = records[-1]["thread_url"]
        assert crawler.forumspider("forget", "author", author).code == 0
        assert crawler.forumspider("forget", "thread", gone).code == 0
        for each in forum.forum.threads.values():
            forum.forum.reply(each)
        again = crawler.crawl(server.url, full=1)
        assert again.code == 0, again
        assert again.records and not {r["post_id"] for r in again.records} & {
            r["post_id"] for r in records
        }
        for record in again.records + crawler.export("--versions", "--deleted").records:
            assert record["thread_url"] != gone
            assert author not in [record["author"], *(q["author"] for q in record["quotes"])]
        assert crawler.forumspider("forget", "site", server.url).code == 0
        refused = crawler.crawl(server.url)
        assert (refused.code, refused.records) == (2, [])
        assert "was forgotten" in refused.output
