import json

import pytest

from forumspider import search_posts
from forumspider.corpus.search import parse_query, snippet
from forumspider.failures import CrawlError
from tests.support.crawling import Crawler
from tests.support.records import FETCHED, board, post, put, site, thread

TEXTS = [
    "Welcome, all.",
    "The fuel pump failed again",
    "Pump up the tyres, then add fuel",
    "我们在北京大学读书，用Python编程",
    "北方的京剧",
    "Crème BRÛLÉE an der Straße",
    "हिन्दी भाषा ｶﾒﾗ 학교에서",
    'a OR b NEAR(c) "d" title:e',
]


def found(url, words, **filters):
    return [hit["post_id"] for hit in search_posts(words, url, **filters)]


def fill(store):
    posts = (post(f"p{n}", text, author=f"U{n}") for n, text in enumerate(TEXTS, 1))
    put(store, site(), board(), board("b2"), thread(title="Engine trouble"), *posts)


def test_what_matches(store, store_url):
    fill(store)
    expected = {
        "FUEL pump": "p2 p3",
        '"fuel pump"': "p2",
        "fuel-pump": "p2",
        "fail": "",
        "fail*": "p2",
        '"fuel pu"*': "p2",
        "北京": "p4",
        "京": "p4 p5",
        "北京 python": "p4",
        "北京大学读书": "p4",
        "京北": "",
        "creme brulee STRASSE": "p6",
        "भाषा カメラ 학교": "p7",
        "भाष": "",
        "engine welcome": "p1",
        "OR NEAR( title:e": "p8",
        'd"': "p8",
    }
    assert {words: " ".join(sorted(found(store_url, words))) for words in expected} == expected


def test_titles_and_repeats_rank_first(store, store_url):
    fill(store)
    put(store, thread("t2", title="Brakes"), post("q1", "They squeal in rain", thread_id="t2"))
    put(
        store,
        post("p20", "brakes " + "and so on " * 20),
        post("p21", "brakes and brakes and so on"),
    )
    assert found(store_url, "brakes") == ["q1", "p21", "p20"]
    assert found(store_url, "brakes", limit=1) == ["q1"]


def test_filters(store, store_url):
    fill(store)
    put(store, thread("t2", board_id="b2"), post("q1", "fuel", thread_id="t2", at="2020-01-01"))
    assert found(store_url, "fuel", author="u3") == ["p3"]
    assert found(store_url, "fuel", board="Board b2") == found(store_url, "fuel", until="2021")
    assert found(store_url, "fuel", board="Board b2") == ["q1"]


def test_the_index_follows_the_store(store, store_url):
    fill(store)
    assert len(found(store_url, "fuel")) == 2
    edited, gone = post("p2", "petrol"), post("p3", TEXTS[2], deleted_at=FETCHED)
    put(store, thread(title="Solved"), edited, gone, post("p9", "fuel"))
    assert found(store_url, "fuel") == ["p9"]
    assert sorted(found(store_url, "fuel", deleted=True)) == ["p3", "p9"]
    assert [found(store_url, word) for word in ("petrol", "solved", "engine")] == [
        ["p2"],
        ["p1"],
        [],
    ]


def test_a_snippet_shows_where_the_most_terms_meet():
    text = "Pump. " + "filler " * 100 + "the Fuel\n pump of 北京 " + "filler " * 100
    shown = snippet(text, parse_query("fuel pump 北京"))
    assert [shown.text[start:end] for start, end in shown.matches] == ["Fuel", "pump", "北京"]
    assert shown.text.startswith("…filler ") and shown.text.endswith(" filler…")


@pytest.mark.parametrize("words", ["", '"" * -', "字" * 201])
def test_queries_that_are_refused(words):
    with pytest.raises(CrawlError):
        parse_query(words)


def test_the_command(store, store_url, tmp_path):
    put(store, site(), thread(title="Bad\x1b[2J\ntitle"), post("p1", "fuel \x1b]0;x\x07 pump"))
    crawler = Crawler(tmp_path, store_url)
    result = crawler.forumspider("search", "pump", "fuel")
    assert "https://forum.example/post/p1" in result.stdout and "Ada, 2024-03-05" in result.stdout
    assert "\x1b" not in result.stdout
    assert result.stderr == "1 matching post.\n"
    assert json.loads(crawler.forumspider("search", "pump", "--json").stdout)["post_id"] == "p1"
