import json
from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.crawling import QUICK, Crawler
from tests.support.forum import Response, Server, Site
from tests.support.overgrown import small_forum


def compare(crawler, url, *words):
    return crawler.forumspider("compare", url, "-o", "report.html", *QUICK, *words)


def figures(crawler):
    return json.loads((crawler.folder / "report.json").read_text("utf-8"))


def test_the_figures_are_those_of_three_real_crawls_at_the_cost_of_one(crawler, tmp_path):
    site = Site(small_forum())
    with Server(site) as server:
        result = compare(crawler, server.url)
        asked = Counter(request.target for request in server.log)
        alone = []
        for spider in ("breadth_first", "board_forum"):
            server.log.clear()
            Crawler(tmp_path / spider).crawl(server.url, spider=spider)
            size = sum(len(site.respond(request.target).body) for request in server.pages)
            alone.append((len(server.pages), size))
    comparison = figures(crawler)
    plain, filtered, boards = comparison["runs"]
    assert result.code == 0 and "Board crawling" in result.stdout
    assert set(asked.values()) == {1} and comparison["downloads"] == len(asked) - 1
    assert [(run["requests"], run["bytes"]) for run in (plain, boards)] == alone
    assert boards["requests"] <= filtered["requests"] < plain["requests"]
    assert boards["useful"] > plain["useful"] and plain["noisy"] and plain["duplicate"]
    for run in comparison["runs"]:
        assert run["finished"] and run["coverage"] == 1 and run["posts"] == len(site.forum.posts)
        assert run["useful"] + run["duplicate"] + run["noisy"] == pytest.approx(1, abs=0.001)
        assert run["curve"][-1] == [run["requests"], run["posts"]]
    assert not (crawler.folder / "forum.db").exists()
    page = LexborHTMLParser((crawler.folder / "report.html").read_text("utf-8"))
    assert len(page.css("svg polyline")) == 3 and not page.css("script, link, [src]")


def test_one_budget_holds_for_all(crawler):
    with Server(Site(small_forum())) as server:
        result = compare(crawler, server.url.replace("//", "//ann:secret@"), "--budget", 30)
    plain, _, boards = runs = figures(crawler)["runs"]
    assert result.code == 0 and all(run["requests"] <= 30 for run in runs)
    assert plain["requests"] == 30 and not plain["finished"] and plain["posts"] < boards["posts"]
    written = "".join(path.read_text("utf-8") for path in crawler.folder.glob("report.*"))
    assert "budget ran out" in written and "secret" not in written + result.output


def test_a_forum_that_cannot_be_read_leaves_an_earlier_report_alone(crawler):
    (crawler.folder / "report.html").write_text("earlier")
    with Server(Site(small_forum()), fault=lambda request: Response(403)) as server:
        result = compare(crawler, server.url)
    assert result.code == 5 and "Blocked" in result.stderr
    assert [path.read_text() for path in crawler.folder.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    "words", [("--budget", "0"), ("-o", "report.json"), ("-a", "since=2020-01-01"), ("more",)]
)
def test_a_mistake_is_told_before_any_request(crawler, words):
    with Server(Site(small_forum())) as server:
        result = compare(crawler, server.url, *words)
    assert result.code == 2 and len(result.stderr.splitlines()) == 1 and not server.log
