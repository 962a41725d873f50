"""Forums that need scripts, read by the ordinary command in a real Chromium."""

import pytest

from forumspider.failures import Outcome
from tests.support.forum import Response, differences
from tests.support.scripted import (
    Endless,
    Frameset,
    MenuForum,
    Postback,
    ReactForum,
    ScriptLinks,
    small_site,
)

NO_BROWSER = {"FORUM_BROWSER": "/no/such/browser"}


def crawl_all(crawler, forum, address):
    result = crawler.crawl(address)
    assert result.code == 0, result
    assert not differences(forum.site, result.records)
    assert not forum.side_effects
    return result


@pytest.mark.parametrize("build", [ReactForum, Postback])
def test_one_url_for_the_whole_forum(crawler, build):
    forum = build(small_site())
    content = forum.site.forum
    with forum.serve() as server:
        first = crawl_all(crawler, forum, server.url)
        assert all(record["thread_url"].startswith(f"{server.url}#") for record in first.records)
        assert not [r.target for r in server.log if r.target.endswith((".png", ".woff2"))]

        # The reply moves its thread to another page of its list, and the session is a new one.
        oldest = min(content.threads.values(), key=lambda thread: thread.last.at)
        longest = max(content.threads.values(), key=lambda thread: len(thread.posts))
        new = [content.reply(oldest), content.reply(longest)]
        update = crawler.crawl(server.url)
    assert update.code == 0, update
    assert not differences(forum.site, update.records, new)
    assert not differences(forum.site, crawler.export().records)
    assert not forum.side_effects


@pytest.mark.parametrize(
    ("routing", "paging", "path"), [("history", "more", "talk/"), ("hash", "virtual", "#/talk/")]
)
def test_a_router_gives_threads_their_true_urls(crawler, routing, paging, path):
    forum = ReactForum(small_site(), routing, paging)
    with forum.serve() as server:
        result = crawl_all(crawler, forum, server.url)
    urls = {f"{server.url}{path}{number}" for number in forum.site.forum.threads}
    assert {record["thread_url"] for record in result.records} == urls


def test_endless_scrolling_below_a_plain_first_page(crawler):
    forum = Endless(small_site())
    with forum.serve() as server:
        crawl_all(crawler, forum, server.url)
        # The front page is whole without scripts, and that was remembered.
        quiet = crawler.crawl(server.url, settings=NO_BROWSER)
    assert (quiet.code, quiet.records) == (0, []), quiet


def test_script_links_new_windows_and_a_script_redirect(crawler):
    forum = ScriptLinks(small_site())
    with forum.serve() as server:
        crawl_all(crawler, forum, f"{server.url}enter")


def test_boards_in_a_pop_up_menu_and_posts_in_shadow_roots(crawler):
    forum = MenuForum(small_site(boards=3))
    with forum.serve() as server:
        crawl_all(crawler, forum, server.url)


def test_a_frameset_needs_no_browser(crawler):
    forum = Frameset(small_site())
    crawler.env |= NO_BROWSER
    with forum.serve() as server:
        crawl_all(crawler, forum, server.url)


def test_a_frameset_whose_links_call_on_it(crawler):
    forum = Frameset(small_site(), calls=True)
    with forum.serve() as server:
        crawl_all(crawler, forum, server.url)


def test_a_next_page_that_fails_stays_owed(crawler):
    forum = ReactForum(small_site(), "history", "scroll")
    with forum.serve() as server:
        longest = max(forum.site.forum.threads.values(), key=lambda thread: len(thread.posts))
        broken = f"/api/talk/{longest.id}/2"
        forum.fault = lambda request: Response(500) if request.target == broken else None
        first = crawler.crawl(server.url, settings={"RETRY_TIMES": 0})
        assert first.code == Outcome.PARTIAL, first
        forum.fault = None
        assert crawler.crawl(server.url).code == 0
    assert not differences(forum.site, crawler.export().records)


def test_inspect_renders_an_empty_shell(crawler):
    forum = ReactForum(small_site(), "history")
    thread = max(forum.site.forum.threads.values(), key=lambda thread: len(thread.posts))
    with forum.serve() as server:
        result = crawler.forumspider("inspect", f"{server.url}talk/{thread.id}", "--alone")
    assert result.code == 0, result
    assert thread.posts[1].name in result.stdout


def test_without_a_browser_the_command_that_gets_one_is_named(crawler):
    with ReactForum(small_site()).serve() as server:
        result = crawler.crawl(server.url, settings=NO_BROWSER)
    assert result.code == Outcome.BROWSER_MISSING
    assert "-m playwright install" in result.output
