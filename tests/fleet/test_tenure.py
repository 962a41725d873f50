"""Real crawls that meet at one forum."""

import signal
import threading

import pytest

from forumspider.failures import Outcome
from tests.support.crawling import Crawler
from tests.support.forum import Response, Server, differences
from tests.support.many_forums import reigns, small_forums, small_site, until

AT_ONCE = {"FORUM_LEASE_WAIT": 0, "FORUM_LEASE_SECONDS": 3600}


@pytest.fixture
def server():
    with small_forums(1, 83) as [server]:
        yield server


def hold_up(server):
    """Answers nothing until the event is set."""
    go = threading.Event()
    server.fault = lambda _: go.wait(170) and None
    return go


def test_a_second_crawl_waits_its_turn_or_says_who_is_there(crawler, server, tmp_path):
    go, log = hold_up(server), tmp_path / "second.log"
    patient = {"USER_AGENT": "second", "LOG_FILE": log, "FORUM_LEASE_WAIT": 600}
    with crawler.crawling(server.url, settings={"USER_AGENT": "first"}) as first:
        until(lambda: server.log, first)
        refused = crawler.crawl(server.url, spider="breadth_first", settings=AT_ONCE)
        assert refused.code == Outcome.PARTIAL and f"pid {first.process.pid}" in refused.stderr
        with crawler.crawling(server.url, settings=patient) as second:
            until(lambda: log.exists() and "waiting" in log.read_text(), second)
            go.set()
            first, second = first.wait(), second.wait()
    assert (first.code, second.code, second.records) == (0, 0, []), (first, second)
    assert reigns(server) == ["first", "second"]
    assert not differences(server.site, first.records)


def test_another_address_of_a_held_forum_is_not_crawled(crawler):
    with Server(small_site(0)) as forum:
        go = threading.Event()

        def fault(request):
            if request.headers["host"].startswith("localhost"):
                return Response(301, {"Location": forum.origin + request.target})
            return request.headers["user-agent"] == "first" and go.wait(170) and None

        forum.fault = fault
        with crawler.crawling(forum.url, settings={"USER_AGENT": "first"}) as first:
            until(lambda: forum.log, first)
            second = crawler.crawl(f"http://localhost:{forum.port}/", settings=AT_ONCE)
            go.set()
    assert second.code == Outcome.PARTIAL and f"is reading {forum.host}" in second.stderr, second


def test_the_lease_of_a_killed_crawl_is_taken_at_once(tmp_path, store_url, server):
    crawler, go = Crawler(tmp_path, store_url), hold_up(server)
    with crawler.crawling(server.url, settings=AT_ONCE) as killed:
        until(lambda: server.log, killed)
        killed.process.kill()  # And not yet reaped, so that its pid still exists.
        go.set()
        result = crawler.crawl(server.url, settings=AT_ONCE)
    assert result.code == 0 and not differences(server.site, result.records), result


def test_a_crawl_that_lost_its_lease_fetches_and_writes_no_more(tmp_path, mongo_url, server):
    crawler = Crawler(tmp_path, mongo_url)
    slow = {"USER_AGENT": "first", "FORUM_LEASE_SECONDS": 2, "DOWNLOAD_DELAY": 1}
    with crawler.crawling(server.url, settings=slow) as first:

        def freeze(_):
            if len(server.log) >= 13:
                first.process.send_signal(signal.SIGSTOP)
                server.fault = None

        server.fault = freeze
        until(lambda: not server.fault, first)
        second = crawler.crawl(server.url, settings={"USER_AGENT": "second"})
        first.process.send_signal(signal.SIGCONT)
        first = first.wait()
    assert first.code == Outcome.PARTIAL and "taken over" in first.stderr, first
    assert second.code == 0 and reigns(server) == ["first", "second"]
    assert not differences(server.site, crawler.export().records)
