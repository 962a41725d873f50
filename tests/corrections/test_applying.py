import asyncio
import json

import pytest

from forumspider.corrections.file import profile_text
from forumspider.engines.registry import shipped
from forumspider.failures import CrawlError, Outcome
from forumspider.opening import open_site
from forumspider.pages.records import Listing, ThreadRow
from forumspider.routes import Route
from tests.support.forum import Fetcher
from tests.support.forum.shapes import build
from tests.support.stock_themes import StockSite


def opened(fetch, **options):
    return asyncio.run(open_site(fetch.url, fetch, **options)).reader


@pytest.mark.parametrize(
    "shape",
    ["plain", "tables", "blog-home", "flat-home", "no-boards", "threaded", "own-opening-post"],
)
def test_a_learned_profile_can_be_passed_back(shape):
    fetch = Fetcher(build(shape))
    learned = opened(fetch).profile
    again = opened(fetch, profile=profile_text(learned)).profile
    assert (again.home, again.posts, again.threads) == (
        learned.home,
        learned.posts,
        learned.threads,
    )


def test_a_profile_with_no_home_is_placed():
    site = StockSite("phpbb")
    assert (
        site.open(site.thread, profile=profile_text(shipped("phpbb"))).reader.home == site.index.url
    )


def test_one_corrected_selector_is_enough():
    site = StockSite("phpbb")
    reader = site.open(profile='{"posts": [{"author": ".postprofile dd"}]}').reader
    assert reader.read_thread(site.thread).posts[0].author.startswith("Joined")
    assert reader.read_list(site.list).threads


@pytest.mark.parametrize(
    ("given", "place"),
    [
        ({"boards": [{"row": ".x"}]}, "boards[0].row: '.x'"),
        ({"threads": [{"link": ".x"}]}, "threads[0].link: '.x'"),
        ({"threads": [{"posts": ".x"}]}, "threads[0].posts: '.x'"),
        ({"thread_id": ["x=(1)"]}, "thread_id: 'x=(1)'"),
        ({"board_id": ["x=(1)"]}, "board_id: 'x=(1)'"),
        ({"root": "/x/"}, "root: '/x/'"),
        ({"posts": [{"record": ".x"}]}, "posts[0].record: '.x'"),
        ({"posts": [{"body": ".x"}]}, "posts[0].body: '.x'"),
        ({"posts": [{"author": ".x"}]}, "posts[0].author: '.x'"),
        ({"posts": [{"id": {"selector": "div", "attribute": "x"}}]}, "posts[0].id.attribute: 'x'"),
        ({"title": {"selector": "h2", "pattern": "(x)"}}, "title.pattern: '(x)'"),
    ],
)
def test_what_matches_nothing_is_named(given, place):
    with pytest.raises(CrawlError) as caught:
        StockSite("phpbb").open(profile=json.dumps(given))
    assert caught.value.outcome is Outcome.BAD_ARGUMENT
    assert f"matches nothing at {place}" in str(caught.value)


def test_a_selector_for_something_rare_earns_a_warning(caplog):
    StockSite("phpbb").open(profile='{"posts": [{"remove": [".advert"]}]}')
    assert "posts[0].remove[0], '.advert', matches nothing" in caplog.text


def test_another_sites_profile_does_not_lead_the_crawl_away():
    site = StockSite("phpbb")
    with pytest.raises(CrawlError, match="on another site"):
        site.open(profile='{"home": "http://elsewhere.test/"}')
    assert site.asked == {site.index.url}


@pytest.mark.parametrize("stored", [False, True])
def test_relearning_does_not_overrule_the_user(stored):
    site = build("plain")
    fetch = Fetcher(site)
    record = opened(fetch).profile.posts[0].record
    text = json.dumps({"posts": [{"record": f":is({record}):not(:is({record}) ~ *)"}]})
    reader = opened(fetch, profile=text)
    if stored:
        reader = opened(fetch, profile=text, saved=reader.saved)
    thread = next(t for t in site.forum.threads.values() if len(t.posts) > 2)
    page = fetch.get(fetch.url_of("thread", thread))
    row = ThreadRow("1", page.url, Route(page.url), thread.title, Listing(posts=len(thread.posts)))
    assert opened(fetch, saved=reader.saved).reconsider(page, row)
    assert not reader.reconsider(page, row)
    assert len(reader.read_thread(page, row).posts) == 1
