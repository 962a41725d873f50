"""`scrapy crawl watch` as a real process, against forums that post while it runs."""

import signal
import time
from contextlib import closing

import pytest

from forumspider.failures import Outcome
from forumspider.scheduling.budget import OVERDRAFT
from forumspider.scheduling.state import SiteSchedule
from forumspider.store import open_store
from tests.support.crawling import Crawler, read_feed
from tests.support.forum import Response, Server, Site, differences, generate
from tests.support.many_forums import until

A_SECOND = 10
BUDGET = A_SECOND * 3600


def small_site(seed=1, **options):
    return Site(generate(seed, boards=3, depth=1, threads=12, replies=(0, 2, 4)), **options)


def watching(crawler, site=None, **arguments):
    return crawler.crawling(site, spider="watch", **arguments)


def fed(running, count):
    until(lambda: len(read_feed(running._feed)) >= count, running)


def polled(running, server, count=5):
    seen = len(server.pages)
    until(lambda: len(server.pages) >= seen + count, running)


def stop(running):
    running.process.send_signal(signal.SIGTERM)
    return running.wait()


def post_a_few(forum):
    threads = list(forum.threads.values())
    opening = forum.new_thread(forum.open_boards[-1]).posts[0]
    return [opening, forum.reply(threads[0]), forum.reply(threads[-1]), forum.reply(threads[-1])]


def schedules(crawler):
    with closing(open_store(crawler.store)) as store:
        texts = [store.schedule(site.id) for site in list(store.sites())]
    return [SiteSchedule.load(text) for text in texts if text]


def test_each_post_is_found_once_within_the_budget_and_across_a_restart(tmp_path, store_url):
    crawler, site = Crawler(tmp_path, store_url), small_site()
    with Server(site) as server:
        with watching(crawler, server.url, budget=BUDGET) as running:
            fed(running, len(site.forum.posts))
            polled(running, server)
            began, crawled = time.monotonic(), len(server.pages)
            for _ in range(2):
                post_a_few(site.forum)
                fed(running, len(site.forum.posts))
            first = stop(running)
        [before] = schedules(crawler)
        missed = post_a_few(site.forum)
        with watching(crawler) as running:
            fed(running, len(missed))
            live = post_a_few(site.forum)
            fed(running, len(missed + live))
            polled(running, server, 20)
            second = stop(running)
        seconds = time.monotonic() - began
    assert (first.code, second.code) == (0, 0), (first, second)
    assert not differences(site, first.records + second.records, fields=())
    assert not differences(site, second.records, missed + live)
    assert len(server.pages) - crawled <= A_SECOND * seconds + OVERDRAFT
    [after] = schedules(crawler)
    assert after.arguments == {"budget": str(BUDGET)}
    assert after.boards.keys() == before.boards.keys() == after.reported
    assert "Reading" not in second.stderr


def test_a_quiet_forum_is_asked_for_little_but_its_home_page(crawler):
    with Server(small_site()) as server:
        crawler.crawl(server.url)
        server.log.clear()
        with watching(crawler, budget=4 * BUDGET) as running:
            until(lambda: len({request.target for request in server.pages}) == 4, running)
            polled(running, server, 40)
            assert stop(running).records == []
    # The first visit is an update, which opens no board.
    checks = sum(request.target != "/" for request in server.pages)
    assert checks <= 0.05 * 4 * A_SECOND * (server.pages[-1].at - server.pages[0].at)


@pytest.mark.parametrize("home", ["menu", "latest", "boardless"])
def test_home_pages_that_do_not_list_boards(crawler, home):
    site = small_site(home=home)
    if home == "boardless":
        site = Site(generate(1, boards=1, depth=1, threads=12, replies=(0, 2, 4)), home=home)
    with Server(site) as server, watching(crawler, server.url, budget=BUDGET) as running:
        fed(running, len(site.forum.posts))
        polled(running, server)
        post_a_few(site.forum)
        fed(running, len(site.forum.posts))
        assert not differences(site, stop(running).records, fields=())


def test_a_stale_home_page_an_edit_and_a_new_board_are_all_caught(crawler):
    site = small_site()
    forum = site.forum
    with Server(site) as server, watching(crawler, server.url, budget=4 * BUDGET) as running:
        fed(running, len(forum.posts))
        polled(running, server)
        cached = site.respond("/")
        server.fault = lambda request: cached if request.target == "/" else None
        post = forum.reply(next(iter(forum.threads.values())))
        fed(running, len(forum.posts))
        forum.edit(post)
        fed(running, len(forum.posts) + 1)
        server.fault = None
        forum.new_thread(forum.add_board(), replies=1)
        fed(running, len(forum.posts) + 1)
        stop(running)
    assert not differences(site, crawler.export().records)
    assert len(schedules(crawler)[0].boards) == len(forum.boards)


def test_a_failing_site_backs_off_and_holds_up_no_other(crawler):
    good, bad = small_site(1), small_site(2)
    settings = {"RETRY_TIMES": 0, "FORUM_WATCH_RESCAN": 0.3}
    with Server(good, "127.0.0.71") as working, Server(bad, "127.0.0.72") as failing:
        crawler.crawl(failing.url)
        failing.log.clear()
        failing.fault = lambda request: Response(500) if request.target != "/robots.txt" else None
        with watching(crawler, budget=BUDGET, settings=settings) as running:
            polled(running, failing, 1)
            crawler.crawl(working.url)
            polled(running, working, 10)
            posts = post_a_few(good.forum)
            fed(running, len(posts))
            polled(running, working, 20)
            assert len(failing.pages) < 12
            result = stop(running)
    assert result.code == 0 and "Next try in" in result.stderr
    assert not differences(good, result.records, posts)
    assert sorted(bool(schedule.failure) for schedule in schedules(crawler)) == [False, True]


@pytest.mark.parametrize("home", ["boards", "menu"])
def test_a_broken_thread_is_not_asked_for_at_every_poll(crawler, home):
    site = small_site(home=home)
    thread = next(iter(site.forum.threads.values()))
    broken = site.target("thread", thread)
    with Server(site) as server:
        crawler.crawl(server.url)
        server.log.clear()
        server.fault = lambda request: Response(500) if request.target == broken else None
        site.forum.reply(thread)
        with watching(crawler, budget=2 * BUDGET, settings={"RETRY_TIMES": 0}) as running:
            polled(running, server, 30)
            stop(running)
    assert 1 <= sum(request.target == broken for request in server.pages) <= 3


def test_an_overall_budget_holds_for_all_sites_together(crawler):
    with Server(small_site(1), "127.0.0.73") as one, Server(small_site(2), "127.0.0.74") as two:
        for server in (one, two):
            crawler.crawl(server.url)
            server.log.clear()
        began = time.monotonic()
        with watching(crawler, budget=100 * BUDGET, total_budget=BUDGET) as running:
            for server in (one, two):
                polled(running, server, 12)
            stop(running)
    assert len(one.pages + two.pages) <= A_SECOND * (time.monotonic() - began) + OVERDRAFT


def test_a_lone_address_that_is_no_forum_ends_the_watch(crawler):
    page = Response(200, {"Content-Type": "text/html"}, b"<h1>Hello</h1><p>Just a page.</p>")
    with Server(small_site(), fault=lambda request: page) as server:
        assert crawler.crawl(server.url, spider="watch").code == Outcome.NOT_A_FORUM
