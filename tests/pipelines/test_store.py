"""A store or a feed that fails in mid-crawl. A limit on file size stands in for a full disk."""

import resource

import pytest

from tests.support.forum import Server, Site, differences, generate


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
