from collections import Counter
from datetime import UTC, date, datetime

from selectolax.lexbor import LexborHTMLParser

from forumspider.overview.report import report
from forumspider.overview.timeline import timeline
from forumspider.pages.moment import Moment
from forumspider.store.queries import Selection
from tests.support.crawling import Crawler
from tests.support.forum import Server, Site, generate, next_day
from tests.support.records import board, post, put, run, site, thread
from tests.support.viewer import FORMULA, HOSTILE_TEXT, assert_inert, viewer

NOW = datetime(2025, 6, 2, tzinfo=UTC)


def tiles(page):
    return {
        one.css_first("dt").text(): one.css_first("dd").text() for one in page.css(".tiles div")
    }


def figures(page, chart):
    titles = (
        node.text().rpartition(": ") for node in page.css(f"svg[aria-label^='{chart}'] title")
    )
    return +Counter({name: int(count.split()[0]) for name, _, count in titles})


def rows(page, heading):
    [section] = [one for one in page.css("section") if one.css_first("h2").text() == heading]
    return [[cell.text() for cell in row.css("td")] for row in section.css("tbody tr")]


def test_its_figures_are_the_forums(store_url, tmp_path):
    crawler, forum = Crawler(tmp_path, store_url), generate(threads=14)
    with Server(Site(forum), "127.0.0.44") as server:
        assert crawler.crawl(server.url).code == 0
        next_day(forum)
        assert crawler.crawl(server.url).code == 0
    assert crawler.forumspider("report").code == 0
    page, posts = LexborHTMLParser((tmp_path / "report.html").read_text()), forum.posts.values()
    expected = {
        "Posts": len(posts),
        "Threads": len(forum.threads),
        "Authors": len({one.name for one in posts} - {None}),
        "Crawls": 2,
        "Pages fetched": len(server.pages),
    }
    assert {name: int(tiles(page)[name]) for name in expected} == expected
    assert figures(page, "Posts by weekday") == Counter(f"{one.at:%A %H}:00" for one in posts)
    assert figures(page, "Posts a ").total() == len(posts)
    by_board = Counter(one.thread.board.name for one in posts)
    assert {row[0]: int(row[2]) for row in rows(page, "Busiest boards")} == by_board
    longest = max(forum.threads.values(), key=lambda one: len(one.posts))
    assert rows(page, "Busiest threads")[0][:3:2] == [longest.title, str(len(longest.posts))]
    assert f"Complete, {len(posts)} posts." in page.text()

    narrowed = crawler.forumspider("report", server.url, "-o", "-", "--board", longest.board.name)
    below = sum(by_board[one.name] for one in longest.board.family())
    assert tiles(LexborHTMLParser(narrowed.stdout))["Posts"] == str(below)


def test_what_is_not_known_is_not_drawn_and_gaps_are_named(store):
    by_day = post("p3", time=Moment(datetime(2024, 3, 6), 86400))
    failed = thread("t2", failure="HTTP 500")
    put(store, site(), board(), thread(owed=False), failed, post("p1"), post("p2", at=None), by_day)
    page = LexborHTMLParser(report(store, Selection(), "", NOW))
    assert figures(page, "Posts by weekday") == {"Tuesday 10:00": 1}
    assert figures(page, "Posts a day") == {"2024-03-05": 1, "2024-03-06": 1}
    for words in ("1 undated post", "2 posts with no known hour", "1 thread failed: HTTP 500"):
        assert words in page.text()
    assert "Not complete" in page.text() and rows(page, "Completeness")[0][3] == "1"


def test_an_empty_store_and_an_empty_site(store):
    assert "The store is empty" in report(store, Selection(), "", NOW)
    put(store, site())
    assert "No post was selected" in report(store, Selection(), "", NOW)


def test_a_stray_date_does_not_squeeze_the_chart():
    line = timeline({date(1970, 1, 1): 1, date(2020, 1, 9): 300, date(2024, 12, 2): 500})
    assert (line.period, line.strays, len(line.bars)) == ("month", 1, 60)
    assert line.bars[0] == ("2020-01", 300) and line.bars[-1] == ("2024-12", 500)
    assert timeline({date(2005, 1, 1): 40, date(2024, 1, 1): 500}).strays == 0


def test_a_forums_words_stay_text_in_a_browser(store, tmp_path):
    hostile = thread(title=HOSTILE_TEXT + "x" * 300, url="javascript:ran=1", failure=HOSTILE_TEXT)
    put(store, site(), board(name=FORMULA), hostile, post("p1"), run(spider=HOSTILE_TEXT))
    put(store, site(HOSTILE_TEXT), site_id=HOSTILE_TEXT)
    path = tmp_path / "report.html"
    path.write_text(report(store, Selection(), HOSTILE_TEXT, NOW), "utf-8")
    with viewer() as page:
        page.goto(path.as_uri())
        assert_inert(page)
        assert page.get_by_text(hostile.title).is_visible()
        assert page.get_by_role("link", name=FORMULA).first.is_visible()
        assert page.locator("article").count() == 2
        page.set_viewport_size({"width": 380, "height": 700})
        assert_inert(page)
