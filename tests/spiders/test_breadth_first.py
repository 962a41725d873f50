import signal
from collections import Counter

import pytest

from tests.support.crawling import Crawler
from tests.support.forum import Response, Server, Site, differences, next_day
from tests.support.forum.shapes import build
from tests.support.json_forums import Discourse
from tests.support.overgrown import Overgrown, plain_page, small_forum

ONE_BY_ONE = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}


def walk(crawler, server, **options):
    return crawler.crawl(server.url, spider="breadth_first", **options)


def by_id(records):
    return {record["post_id"]: record | {"fetched_at": None} for record in records}


@pytest.mark.parametrize("shape", ["plain", "tables-without-post-ids", "threaded"])
def test_it_stores_what_board_forum_does_and_board_forum_can_update_it(tmp_path, shape):
    site = build(shape, threads=12)
    walker, reader = Crawler(tmp_path / "walk"), Crawler(tmp_path / "read")
    with Server(site) as server:
        walked = walk(walker, server)
        assert max(Counter(request.target for request in server.pages).values()) == 1
        assert server.strays, "it follows the links that lead to no posts, too"
        assert walked.code == 0 and not differences(site, walked.records, fields=())
        assert by_id(walked.records) == by_id(reader.crawl(server.url).records)
        new, costs = next_day(site.forum), []
        for crawler in (walker, reader):
            server.log.clear()
            assert not differences(site, crawler.crawl(server.url).records, new, fields=())
            costs.append(len(server.pages))
    assert costs[0] <= costs[1]


def tree(target):
    if target.startswith("/tree") and len(target) < 9:
        return plain_page(f"{target}a", f"{target}b", "/tree")
    return plain_page() if target.startswith(("/tree", "/declared", "/private")) else None


def test_it_goes_first_in_first_out_over_every_link_that_it_may_follow(crawler):
    links = (
        '<a href="/tree#top">x</a><link rel="next" href="/declared"><a href="/private/1">x</a>'
        '<a href="mailto:a@example.org">x</a><a href="/away">x</a>'
    )
    site = Overgrown(small_forum(), lambda _: f'{links}<a href="{other.url}">x</a>', tree)
    with Server(Site(small_forum()), "127.0.0.2") as other, Server(site) as server:
        away = Response(302, {"Location": other.url})
        server.fault = lambda request: away if request.target == "/away" else None
        result = walk(crawler, server, settings=ONE_BY_ONE)
    asked = [request.target for request in server.pages]
    branches = [target for target in asked if target.startswith("/tree")]
    assert len(branches) == 31 and branches == sorted(branches, key=lambda one: (len(one), one))
    assert result.code == 0 and "/declared" in asked and "/private/1" not in asked
    assert "/away" in asked and not other.log


def test_it_keeps_to_the_forums_folder(crawler):
    site = Site(small_forum(), folder="/forum/", neighbours={"Shop": "/shop/"})
    with Server(site) as server:
        assert not differences(site, walk(crawler, server).records)
    assert all(request.target.startswith("/forum/") for request in server.pages)


def test_it_stops_at_a_depth(crawler):
    site = Overgrown(small_forum(), lambda _: '<a href="/tree">x</a>', tree)
    with Server(site) as server:
        result = walk(crawler, server, settings={"DEPTH_LIMIT": 2})
    branches = {request.target for request in server.pages if request.target.startswith("/tree")}
    assert branches == {"/tree", "/treea", "/treeb"}
    assert result.code == 0 and result.records and "DEPTH_LIMIT" in result.output


@pytest.mark.parametrize("post_ids", [True, False])
@pytest.mark.parametrize("limit", [{"CLOSESPIDER_PAGECOUNT": 45}, {"DEPTH_LIMIT": 2}], ids=str)
def test_board_forum_finishes_what_a_limit_cut_short(crawler, limit, post_ids):
    site = Site(small_forum(), post_ids=post_ids, posts_per_page=3)
    with Server(site) as server:
        first = walk(crawler, server, settings=limit | ONE_BY_ONE)
        assert first.code == 0 and 0 < len(first.records) < len(site.forum.posts)
        rest = crawler.crawl(server.url)
    assert rest.code == 0 and not differences(site, first.records + rest.records)
    exported = crawler.export().records
    assert not differences(site, exported) and not any(one.get("deleted_at") for one in exported)
    for url in {record["thread_url"] for record in exported}:
        thread = sorted(
            (r for r in exported if r["thread_url"] == url), key=lambda r: r["position"]
        )
        times = [record["posted_at"] for record in thread]
        assert times == sorted(times)
        assert [record["position"] for record in thread] == list(range(1, len(thread) + 1))


def test_redirects_to_known_pages_count_towards_the_limit(crawler):
    links = "".join(f'<a href="/back/{number}">x</a>' for number in range(500))
    back = Response(302, {"Location": "/"})
    site = Overgrown(small_forum(), lambda _: links, lambda target: "/back/" in target and back)
    with Server(site) as server:
        result = walk(crawler, server, settings={"CLOSESPIDER_PAGECOUNT": 60} | ONE_BY_ONE)
    assert result.code == 0 and 55 < len(server.pages) < 75


def test_a_late_page_is_stored_though_the_one_before_it_never_came(crawler):
    site = Site(small_forum())
    thread = max(site.forum.threads.values(), key=lambda one: len(one.posts))
    gap = site.target("thread", thread, page=2)
    with Server(site) as server:
        assert walk(crawler, server, settings={"DEPTH_LIMIT": 1}).code == 0
        server.fault = lambda request: Response(500) if request.target == gap else None
        result = walk(crawler, server, settings={"RETRY_TIMES": 0})
        stored = [post for post in site.forum.posts.values() if post not in thread.posts[10:20]]
        assert result.code == 3 and not differences(site, crawler.export().records, stored)
        server.fault = None
        assert not differences(site, crawler.crawl(server.url).records, thread.posts[10:20])


def endless(target):
    return plain_page(f"/on/{int(target[4:]) + 1}") if target.startswith("/on/") else None


def test_a_time_limit_ends_an_endless_site_with_its_posts_stored(crawler):
    site = Overgrown(small_forum(), lambda _: '<a href="/on/1">x</a>', endless)
    with Server(site) as server:
        result = walk(crawler, server, settings={"CLOSESPIDER_TIMEOUT": 3})
        assert result.code == 0 and "CLOSESPIDER_TIMEOUT" in result.output
        assert not differences(site, result.records + crawler.crawl(server.url).records)


def test_an_interrupted_walk_keeps_what_it_has(crawler):
    site = Overgrown(small_forum(), lambda _: '<a href="/on/1">x</a>', endless)
    with Server(site) as server, crawler.crawling(server.url, spider="breadth_first") as running:

        def interrupt(request):
            if request.target == "/on/30":
                running.process.send_signal(signal.SIGINT)

        server.fault = interrupt
        result = running.wait()
    assert result.code == 3 and not differences(site, result.records)


def test_it_can_keep_an_archive(crawler):
    site = Site(small_forum())
    with Server(site) as server:
        result = walk(crawler, server, filters="on", archive=crawler.folder / "archive")
    assert result.code == 0 and not differences(site, result.records)
    assert list(crawler.folder.glob("archive/**/*.warc*"))


def test_any_page_of_the_forum_is_a_start_for_all_of_it(crawler):
    site = Site(small_forum())
    with Server(site) as server:
        address = server.url_of("board", site.forum.top[0]).removeprefix("http://")
        result = crawler.crawl(address, spider="breadth_first", filters="on")
    assert result.code == 0 and not differences(site, result.records)
    assert "covers only" not in result.output


def test_a_forum_that_is_read_by_its_api(crawler):
    site = Discourse(small_forum())
    with Server(site) as server:
        result = walk(crawler, server, filters="on")
    assert result.code == 0 and not differences(site, result.records, fields=())


@pytest.mark.parametrize("name", ["filters", "topic"])
def test_a_bad_argument_is_told_before_any_request(crawler, name):
    with Server(Site(small_forum())) as server:
        result = walk(crawler, server, **{name: "maybe"})
    assert result.code == 2 and name in result.output and not server.log
