"""A store or a feed that fails in mid-crawl. A limit on file size stands in for a full disk."""

import json
import resource

import pytest

from tests.support.crawling import Crawler
from tests.support.forum import Server, Site, differences, generate
from tests.support.mongo import MongoServer


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_stops_the_crawl_and_loses_nothing(crawler):
    site = Site(generate(2, threads=120))
    with Server(site) as server:
        settings = {"CLOSESPIDER_ITEMCOUNT": 10**6}  # Makes it write page by page.
        with crawler.crawling(server.url, settings=settings) as running:
            resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, (600_000, 600_000))
            first = running.wait()
        assert first.code == 9, first
        assert "Traceback" not in first.output, first
        assert len(server.pages) < site.floor()
        second = crawler.crawl(server.url)
    assert second.code == 0, second
    assert not differences(site, first.records + second.records)


def test_a_feed_that_fills_up_stops_the_crawl(crawler):
    with Server(Site(generate(2, threads=12))) as server:
        words = ("-a", f"site={server.url}", "-a", "rate=1000", "-o", "/dev/full:jsonl")
        result = crawler.forumspider("crawl", "board_forum", *words)
    assert result.code == 9, result
    assert "Traceback" not in result.output, result
    assert "export" in result.stderr.splitlines()[-1]


def test_a_mongodb_that_dies_stops_the_crawl_and_loses_nothing(tmp_path):
    site = Site(generate(2, threads=40))
    with MongoServer(tmp_path / "mongo") as mongo, Server(site) as server:
        crawler = Crawler(tmp_path, f"{mongo.new_url()}?serverSelectionTimeoutMS=2000")
        server.fault = lambda _: mongo.kill() if len(server.pages) == 35 else None
        first = crawler.crawl(server.url)
        assert first.code == 9, first
        assert "Traceback" not in first.output, first
        mongo.start()
        second = crawler.crawl(server.url)
        assert second.code == 0, second
        assert not differences(site, crawler.export().records)


def test_a_lists_pages_do_not_each_force_a_write(crawler):
    site = Site(generate(2, boards=1, depth=1, threads=400, replies=(0,)))
    settings = {"ITEM_PIPELINES": json.dumps({"tests.pipelines.counting.Untimed": 0})}
    with Server(site) as server:
        result = crawler.crawl(server.url, settings=settings)
    assert not differences(site, result.records)
    lists = sum(request.place.kind != "thread" for request in server.pages)
    assert 0 < result.stdout.count("write") < lists / 3


def test_a_users_slow_pipeline_keeps_the_pages_in_order(crawler):
    pipelines = json.dumps({"tests.support.dawdling.DawdlingPipeline": 100})
    with Server(Site(generate(2, threads=20))) as server:
        first = crawler.crawl(server.url, settings={"ITEM_PIPELINES": pipelines})
        assert first.code == 0, first
        assert not differences(server.site, first.records)
        server.log.clear()
        assert crawler.crawl(server.url).records == []
        assert all(request.place.kind != "thread" for request in server.pages)
    order = [int(line) for line in first.stdout.split()]
    assert order == list(range(len(order))) != []
