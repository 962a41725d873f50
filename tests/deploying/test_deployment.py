"""`forumspider deploy` against real scrapyd nodes."""

import os
import signal
import threading
from contextlib import closing

import pytest

from forumspider.failures import Outcome
from forumspider.fleet.roster import Roster
from forumspider.store import open_store
from tests.support.crawling import Crawler
from tests.support.many_forums import (
    faults_in,
    list_of,
    reigns,
    small_forums,
    until,
)
from tests.support.scrapyd import LOGIN, Scrapyd, configure, copy_checkout


def deploy(crawler, *words):
    return crawler.forumspider("deploy", "--trial", "1", *words)


def test_two_nodes_crawl_forty_forums_and_one_is_killed(tmp_path, mongo_url):
    one, two = (Scrapyd(tmp_path / name, FORUM_STORE=mongo_url) for name in ("one", "two"))
    settings = {"FORUM_LEASE_SECONDS": 20, "DOWNLOAD_DELAY": 0.2, "AUTOTHROTTLE_ENABLED": 0}
    sections = (node.section({**settings, "USER_AGENT": node.name}) for node in (one, two))
    crawler = Crawler(copy_checkout(tmp_path / "checkout", *sections), mongo_url)
    with one, two, small_forums(40, 82) as servers:
        assert (result := deploy(crawler)).code == 0, result
        until(lambda: "2 running" in crawler.forumspider("status", "--workers").stdout)
        killed = threading.Event()

        def is_midway(server):
            return reigns(server)[-1:] == ["one"] and len(server.pages) > 13

        for server in servers:
            # So that the kill finds the node in the middle of its forums, however fast it is.
            server.fault = lambda _, server=server: is_midway(server) and killed.wait(170) and None
        assert crawler.forumspider("sites", "add", list_of(servers, tmp_path)).code == 0
        until(lambda: sum(map(is_midway, servers)) >= 3)
        one.kill()
        orphans = list(filter(is_midway, servers))
        killed.set()
        with closing(open_store(mongo_url)) as store:
            until(lambda: not Roster(store).enrolments(), seconds=900, pause=2)
        assert orphans and all(reigns(server)[-2:] == ["one", "two"] for server in orphans)
        check = crawler.forumspider("status", "--check")
        assert check.code == Outcome.PARTIAL and "1 running, 1 dead" in check.stdout, check
        with closing(open_store(mongo_url)) as store:
            claims = {lease.host: lease.token for lease in store.leases.held()}
        # Had both nodes been at a host together, their requests would alternate.
        assert all(len(reigns(server)) <= claims[server.host] <= 4 for server in servers)
        assert not faults_in(crawler.export().records, servers)

        assert "one: http://127.0.0.1" in (partly := deploy(crawler)).stdout, partly
        assert partly.code == Outcome.PARTIAL and "two: 1 worker" in partly.stdout
        with one:
            assert deploy(crawler).code == 0
            until(lambda: crawler.forumspider("status", "--check").code == 0)


def test_missing_workers_are_started_and_outdated_ones_replaced_one_by_one(tmp_path):
    store = f"sqlite:///{tmp_path / 'forums.db'}"
    with Scrapyd(tmp_path / "node", FORUM_STORE=store) as node:
        checkout = copy_checkout(tmp_path / "checkout", node.section(workers=2))
        crawler = Crawler(checkout, store)

        def steps(result):
            assert result.code == 0, result
            return [line.split()[1] for line in result.stdout.splitlines()[:-1]]

        assert steps(deploy(crawler)) == ["uploaded", "started", "started"]
        first = node.running()
        assert steps(deploy(crawler)) == [] and node.running() == first

        os.kill(first.popitem()[1], signal.SIGKILL)
        until(lambda: node.running() == first)
        assert steps(deploy(crawler)) == ["started"]

        before = node.running()
        with (checkout / "forumspider" / "settings.py").open("a") as settings:
            settings.write("RETRY_TIMES = 4\n")
        assert steps(deploy(crawler)) == ["uploaded", "started", "stopped", "started", "stopped"]
        assert len(good := node.running()) == 2 and good.keys().isdisjoint(before)

        configure(checkout, node.section(workers=2, arguments="budget=none"))
        failed = crawler.forumspider("deploy", "--trial", "90")
        assert failed.code == Outcome.PARTIAL and "ended at once" in failed.stdout, failed
        assert node.running() == good

        configure(checkout, node.section(workers=0))
        assert steps(deploy(crawler)) == ["stopped", "stopped"]

        configure(checkout, node.section(password="wrong"))
        assert "refuses this login" in deploy(crawler).stdout
        configure(checkout, node.section(password="$NEVER_SET"))
        assert "environment variable" in deploy(crawler).stdout
        assert LOGIN[1] not in node.logs()


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ("", "names no node"),
        ("[deploy:a]\nworkers = 1", "needs a url"),
        ("[deploy:a]\nurl = http://127.0.0.1:1\nworkers = some", "workers = some"),
        ("[deploy:a]\nurl = http://127.0.0.1:1\narguments = bugdet=1", "no argument of watch"),
        ("[deploy:a]\nurl = http://127.0.0.1:1\npassword = 100%hush", "write % as %%"),
        (
            "[deploy:a]\nurl = http://127.0.0.1:1\n"
            "settings = FORUM_STORE=mongodb://me:hush@127.0.0.1:1/forums",
            "scrapyd's environment",
        ),
    ],
)
def test_mistakes_in_the_configuration_are_named(crawler, section, cause):
    configure(crawler.folder, section)
    result = deploy(crawler)
    assert result.code == Outcome.BAD_ARGUMENT and cause in result.stderr, result
    assert "hush" not in result.output
