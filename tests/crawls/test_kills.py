"""kill -9 at twenty random moments, and the store is that of an unbroken crawl."""

import random
import threading
import time

import pytest

from tests.support.crawling import Crawler
from tests.support.forum import Server, Site, differences, generate
from tests.support.stored import stored_posts, unlike

KILLS = 20
# Writes follow every page, as they do at a real pace, so that kills fall among them.
EAGER = {"CLOSESPIDER_ITEMCOUNT": 10**9}


@pytest.mark.parametrize("post_ids", [True, False])
def test_killed_at_random_moments(tmp_path, post_ids):
    chance = random.Random(post_ids)
    site = Site(generate(3, threads=240), post_ids=post_ids)
    whole, broken = Crawler(tmp_path / "whole"), Crawler(tmp_path / "broken")
    with Server(site) as server:
        assert whole.crawl(server.url).code == 0
        fed = []
        for _ in range(KILLS):
            result = kill(broken, server, chance.randint(1, 32), chance.uniform(0, 0.005))
            assert result.code == -9, result
            fed += result.records
        server.fault = None
        last = broken.crawl(server.url)
    assert last.code == 0, last
    assert fed, "no killed run had stored anything"
    assert len({record["post_id"] for record in fed + last.records}) == len(fed + last.records)
    stored = stored_posts(broken)
    assert not unlike(stored, stored_posts(whole))
    assert not differences(site, list(stored.values()))


def kill(crawler, server, requests, delay):
    """`delay` seconds after the crawl's nth request."""
    due, until = threading.Event(), len(server.log) + requests
    server.fault = lambda _: due.set() if len(server.log) >= until else None
    with crawler.crawling(server.url, settings=EAGER) as running:
        assert due.wait(60), "the crawl ended before its kill"
        time.sleep(delay)
        running.process.kill()
        return running.wait()
