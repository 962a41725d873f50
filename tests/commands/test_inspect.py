import json
import signal

import pytest

from tests.support.crawling import FORUMSPIDER, QUICK
from tests.support.forum import Server, Site, differences, generate
from tests.support.many_forums import until
from tests.support.stock_themes import StockSite


@pytest.fixture
def server():
    with Server(Site(generate(0, threads=12)), "127.0.0.44") as server:
        yield server


def thread_url(server):
    return server.url_of("thread", next(iter(server.site.forum.threads.values())))


def profile_in(result):
    return json.loads(result.stdout[result.stdout.index("\n{") :])


def test_what_it_prints_can_be_passed_back(crawler, server):
    result = crawler.forumspider("inspect", server.url, *QUICK)
    assert (result.code, result.stderr) == (0, "")
    assert "# Type:  index" in result.stdout and "learned from the site" in result.stdout
    assert list(crawler.folder.iterdir()) == []
    (file := crawler.folder / "profile.json").write_text(result.stdout)
    assert not differences(server.site, crawler.crawl(server.url, profile=file).records)


def test_a_stored_profile_costs_one_page(crawler, server):
    crawler.crawl(server.url)
    before = len(server.pages)
    result = crawler.forumspider("inspect", thread_url(server), "-o", "p.json", *QUICK)
    assert "that the store keeps" in result.stdout
    assert len(server.pages) == before + 1
    assert json.loads((crawler.folder / "p.json").read_text()) == profile_in(result)
    assert crawler.crawl(server.url, profile=crawler.folder / "p.json").code == 0
    assert "exists" in crawler.forumspider("inspect", server.url, "-o", "p.json").stderr


def test_robots_txt_holds(crawler, server):
    result = crawler.forumspider("inspect", f"{server.url}private/page", *QUICK)
    assert result.code > 1 and "robots.txt" in result.stderr
    assert [request.target for request in server.log] == ["/robots.txt"]


def test_a_wrong_selector_is_named_and_the_file_is_left_alone(crawler, server):
    (file := crawler.folder / "p.json").write_text(text := '{"posts": [{"author": ".nobody"}]}')
    result = crawler.forumspider("inspect", server.url, "--profile", file, *QUICK)
    assert result.code == 2 and "posts[0].author: '.nobody'" in result.stderr
    assert file.read_text() == text


def test_a_saved_page_stays_text(crawler):
    page = StockSite("phpbb", ("In early", "\x1b[2J\u2028{In<br>early")).thread
    (crawler.folder / "page.html").write_text(page.text, encoding="utf-8")
    result = crawler.forumspider("inspect", "page.html", "--all", "--url", page.url)
    assert "id 101 | Bo | 2024-03-05T10:30:00+00:00" in result.stdout
    assert "\x1b" not in result.stdout
    assert all(line[0] == "#" for line in result.stdout.partition("\n{")[0].splitlines())
    assert profile_in(result)["name"] == "phpbb"


@pytest.mark.parametrize(
    ("words", "named"),
    [((), "Name one page"), (("gone.html",), "gone.html"), (("x.html", "-a", "full=1"), "'full'")],
)
def test_mistakes(crawler, words, named):
    result = crawler.forumspider("inspect", *words)
    assert result.code == 2 and named in result.stderr


def test_an_interruption_is_told(crawler, server):
    words = [*FORUMSPIDER, "inspect", server.url, "-a", "rate=0.1"]
    with crawler.start(words, cwd=crawler.folder) as running:
        until(lambda: server.log, running)
        running.process.send_signal(signal.SIGINT)
        result = running.wait()
    assert result.code == 3 and "cut short" in result.stderr, result
