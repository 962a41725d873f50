import json
from datetime import UTC, datetime

import pytest
from itemadapter import ItemAdapter

from forumspider import parse_page
from forumspider.failures import CrawlError
from forumspider.parsing import choose_reading
from tests.support.forum import Fetcher
from tests.support.forum.shapes import build
from tests.support.stock_themes import THEMES, StockSite

URL = "http://forum.test/viewtopic.php?t=42"


def phpbb(*changes):
    return StockSite("phpbb-3.0", *changes).thread.text


@pytest.mark.parametrize("theme", THEMES)
def test_each_kind_of_page(theme):
    pages = [ItemAdapter(parse_page(p.text, p.url)).asdict() for p in StockSite(theme).pages]
    assert [page["type"] for page in pages] == ["index", "thread_list", "thread"]
    assert [board["title"] for board in pages[0]["boards"]] == ["Gardening"]
    assert [thread["title"] for thread in pages[1]["threads"]] == ["Pruning roses"]
    assert [post["author"] for post in pages[2]["posts"]] == ["Ann", "Bo"]


def test_learn_ignores_the_shipped_profiles():
    thread = StockSite("xenforo2").thread
    assert choose_reading(thread).profile.name == "xenforo2"
    assert choose_reading(thread, "learn").profile.name is None


def test_a_doubted_profile_is_kept_where_learning_does_no_better():
    reading = choose_reading(StockSite("xenforo2", ("message-name", "poster")).thread)
    assert "only 0 of 2 posts have an author" in reading.notes[0]
    assert [post.native_id for post in reading.page.posts] == ["100", "101"]


def test_a_theme_that_does_not_fit_is_learned_and_keeps_the_engines_extras():
    site = build("plain", threads=12)
    fetch = Fetcher(site)
    thread = next(one for one in site.forum.threads.values() if 2 < len(one.posts) < 10)
    page = fetch.get(fetch.url_of("thread", thread))
    likes = '<a class="reactionsBar-link"><bdi>Ann</bdi></a>'
    html = page.text.replace("<html", '<html id="XF"').replace("<button", f"{likes}<button")
    posts = parse_page(html, page.url).posts
    assert [post.author for post in posts] == [post.author.name for post in thread.posts]
    assert {post.reactions for post in posts} == {1}


def test_a_post_that_is_left_out_is_noticed():
    old = '<div class="content">When'
    reading = choose_reading(StockSite("phpbb", (old, old.replace("content", "words"))).thread)
    assert "looks like a post" in reading.notes[0]


def test_bytes_are_decoded_as_the_page_declares():
    html = '<meta charset="windows-1251">' + phpbb(("In early spring", "Ранней весной"))
    assert parse_page(html.encode("cp1251"), URL).posts[1].text == "Ранней весной."


@pytest.mark.parametrize(
    ("now", "wanted"),
    [
        (None, None),
        (datetime(2024, 3, 5, 12), "2024-03-05T09:00:00"),
        (datetime(2024, 3, 5, 12, tzinfo=UTC), "2024-03-05T09:00:00+00:00"),
    ],
)
def test_a_relative_time_has_an_offset_only_if_the_clock_has(now, wanted):
    html = phpbb(("Tue Mar 05, 2024 10:30 am", "3 hours ago"))
    assert parse_page(html, URL, now).posts[1].posted_at == wanted


@pytest.mark.parametrize("html", ["", b"\xff\x00", "<div>" * 100_000 + phpbb()], ids=len)
def test_no_page_at_all(html):
    assert parse_page(html, URL).type == "other"


def test_a_profile_corrects_one_selector():
    profile = json.dumps({"posts": [{"author": ".postprofile dd"}]})
    assert parse_page(phpbb(), URL, profile=profile).posts[0].author == "Joined: Jan 02, 2019"
    assert parse_page("<p>Please log in.", URL, profile=profile).type == "other"
    listing = StockSite("phpbb").list
    assert parse_page(listing.text, listing.url, profile=profile).type == "thread_list"


@pytest.mark.parametrize("key", ["record", "body", "author", "time"])
def test_a_selector_that_matches_nothing_is_named(key):
    with pytest.raises(CrawlError, match=rf"posts\[0\]\.{key}: '.nowhere'"):
        parse_page(phpbb(), URL, profile=json.dumps({"posts": [{key: ".nowhere"}]}))
