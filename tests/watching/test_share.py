"""Real workers that share a store, and the commands that steer them."""

import json
import signal
from contextlib import closing

from forumspider.failures import Outcome
from forumspider.fleet.roster import Roster
from forumspider.store import open_store
from tests.support.forum import Response
from tests.support.many_forums import (
    faults_in,
    list_of,
    post_count,
    reigns,
    small_forums,
    stored_count,
    until,
)

OFTEN = 5 * 3600


def worker(crawler, name, **arguments):
    settings = {"USER_AGENT": name, "FORUM_WATCH_RESCAN": 0.5, "RETRY_TIMES": 0}
    return crawler.crawling(None, spider="watch", settings=settings, budget=OFTEN, **arguments)


def roster(crawler, question):
    with closing(open_store(crawler.store)) as store:
        return question(Roster(store))


def shares(crawler):
    return sorted(one.sites for one in roster(crawler, Roster.workers))


def reply(server):
    server.site.forum.reply(next(iter(server.site.forum.threads.values())))


def stop(running):
    running.process.send_signal(signal.SIGTERM)
    return running.wait()


def test_workers_share_a_list_and_hand_it_over(crawler, tmp_path):
    with small_forums(4, 89) as servers:

        def catch_up(*running):
            until(lambda: stored_count(crawler.store) == post_count(servers), *running)

        with worker(crawler, "first", sites=list_of(servers, tmp_path)) as first:
            catch_up(first)
            until(lambda: not roster(crawler, Roster.enrolments), first)
            with worker(crawler, "second") as second:
                until(lambda: shares(crawler) == [2, 2], first, second)
                assert stop(first).code == 0
                for server in servers:
                    reply(server)
                catch_up(second)
                assert all(reigns(server) == ["first", "second"] for server in servers)
                assert crawler.forumspider("status", "--check").code == 0

                borrower = crawler.crawl(servers[0].url, full=1, settings={"USER_AGENT": "crawl"})
                assert borrower.code == 0, borrower
                until(lambda: reigns(servers[0])[1:] == ["second", "crawl", "second"], second)
        check = crawler.forumspider("status", "--check")
    assert check.code == Outcome.PARTIAL and "1 dead worker" in check.stderr, check
    assert not faults_in(crawler.export().records, servers)


def test_sites_are_added_paused_dropped_and_resumed_with_their_posts_kept(crawler, tmp_path):
    def sites(*words):
        assert (result := crawler.forumspider("sites", *words)).code == 0, result

    with small_forums(4, 91) as (*servers, blocked), worker(crawler, "worker") as running:
        paused, dropped, watched = servers
        blocked.fault = lambda _: Response(403)
        sites("add", list_of(servers, tmp_path), blocked.url, "-a", "timezone=UTC")
        until(lambda: stored_count(crawler.store) == post_count(servers), running)
        until(lambda: shares(crawler) == [4], running)
        sites("pause", paused.url)
        sites("drop", dropped.host + f":{dropped.port}")
        until(lambda: shares(crawler) == [2], running)
        seen, stored = len(paused.log + dropped.log), stored_count(crawler.store)
        for server in servers:
            reply(server)
        until(lambda: stored_count(crawler.store) == stored + 1, running)

        shown = crawler.forumspider("status", "--workers").stdout
        assert "Workers: 1 running" in shown and "Paused: 1 site" in shown, shown
        assert f"{blocked.host}:{blocked.port}: Blocked" in shown and "1 dropped" in shown
        assert crawler.forumspider("status", "--check").code == 0
        stale = crawler.forumspider("status", "--check", "--stale", "0.001s", "--json")
        fleet = json.loads(stale.stdout)["fleet"]
        assert stale.code == Outcome.PARTIAL and fleet["backlog"]["first_visits"] == 1
        hosts = {site["site"].partition(":")[0] for site in fleet["sites"] if site["stale"]}
        assert blocked.host in hosts <= {blocked.host, watched.host}
        assert len(paused.log + dropped.log) == seen

        sites("resume", paused.url)
        sites("add", dropped.url)
        until(lambda: stored_count(crawler.store) == post_count(servers), running)
        sites("drop", blocked.url)
        assert "Failing" not in crawler.forumspider("status").stdout
        assert stop(running).code == 0
    assert not roster(crawler, Roster.workers)
    assert not faults_in(crawler.export().records, servers)
    assert crawler.forumspider("sites", "pause", "unknown.example").code == Outcome.BAD_ARGUMENT
