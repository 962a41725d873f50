"""`board_forum -a sites=FILE` as a real process."""

import signal
import threading

from forumspider.failures import Outcome
from tests.support.crawling import read_feed
from tests.support.forum import HANG_UP, Response
from tests.support.many_forums import (
    faults_in,
    list_of,
    post_count,
    reigns,
    small_forums,
    small_site,
    until,
)


def test_stalled_and_failing_sites_hold_up_no_other_and_each_outcome_is_listed(crawler, tmp_path):
    with small_forums(35, 85) as servers:
        *stalled, blocked, dead, good, also_good = servers
        go = threading.Event()
        for server in stalled:
            server.fault = lambda _: go.wait(170) and HANG_UP
        blocked.fault, dead.fault = lambda _: Response(403), lambda _: HANG_UP
        listing = list_of(servers, tmp_path)
        listing.write_text(listing.read_text() + "no address\n")
        settings = {"RETRY_TIMES": 0, "DOWNLOAD_TIMEOUT": 600}
        with crawler.crawling(None, sites=listing, settings=settings) as running:
            until(lambda: len(read_feed(running._feed)) == post_count([good, also_good]), running)
            go.set()
            result = running.wait()
    assert result.code == Outcome.PARTIAL and not faults_in(result.records, [good, also_good])
    table = result.stderr.partition("The outcome of each site:")[2].splitlines()
    for server, word in ((good, "complete"), (blocked, "blocked"), (dead, "unreachable")):
        assert any(line.split()[3:5] == [word, server.url] for line in table), table
    assert "36 sites: 32 unreachable, 2 complete" in result.stderr and "Line 36" in result.stderr


def test_copies_that_are_listed_together_stay_apart_and_an_update_is_quiet(crawler, tmp_path):
    with small_forums(2, 86) as servers:
        servers[1].site = small_site(0)
        options = {"sites": list_of(servers, tmp_path), "settings": {"FORUM_SITES_AT_ONCE": 1}}
        first = crawler.crawl(None, **options)
        assert first.code == 0 and not faults_in(first.records, servers), first
        for server in servers:
            server.log.clear()
        second = crawler.crawl(None, **options)
    assert (second.code, second.records) == (0, [])
    assert [len(server.pages) for server in servers] == [1, 1]


def test_two_crawls_share_a_list_and_one_finishes_it_when_the_other_dies(crawler, tmp_path):
    with small_forums(4, 87) as servers:
        listing, go = list_of(servers, tmp_path), threading.Event()
        doomed = {"USER_AGENT": "doomed", "FORUM_SITES_AT_ONCE": 1, "FORUM_LEASE_SECONDS": 3600}
        servers[0].fault = lambda _: len(servers[0].log) > 12 and go.wait(170) and None
        with crawler.crawling(None, sites=listing, settings=doomed) as first:
            until(lambda: len(servers[0].log) > 12, first)
            with crawler.crawling(None, sites=listing, settings={"USER_AGENT": "heir"}) as second:
                until(lambda: len(read_feed(second._feed)) == post_count(servers[1:]), second)
                assert reigns(servers[0]) == ["doomed"]
                first.process.kill()
                go.set()
                assert (result := second.wait()).code == 0, result
    assert not faults_in(crawler.export().records, servers)


def test_an_interrupted_list_says_what_is_left(crawler, tmp_path):
    with small_forums(3, 88) as servers:
        settings = {"FORUM_SITES_AT_ONCE": 1, "DOWNLOAD_DELAY": 60}
        with crawler.crawling(None, sites=list_of(servers, tmp_path), settings=settings) as running:
            until(lambda: servers[0].log, running)
            running.process.send_signal(signal.SIGTERM)
            result = running.wait()
    assert result.code == Outcome.PARTIAL and "2 not begun, 1 stopped early" in result.stderr, (
        result
    )
