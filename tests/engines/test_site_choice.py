import asyncio

import pytest

from forumspider.opening import open_site
from forumspider.pages.document import Document
from forumspider.pages.records import BoardRow, ThreadRow
from tests.support.forum import Fetcher, Response
from tests.support.forum.shapes import build
from tests.support.lab import needs_lab, replay
from tests.support.stock_themes import ORIGIN, THEMES, StockSite

LAB_ENGINES = ("phpbb", "smf", "mybb", "discuz", "bbpress")


@pytest.mark.parametrize("theme", THEMES)
def test_a_stock_theme_fits_with_no_page_fetched_in_vain(theme):
    site = StockSite(theme)
    assert "fits the site" in site.open().notes[-1]
    assert site.asked == {page.url for page in site.pages}


@pytest.mark.parametrize("theme", ["phpbb", "xenforo2", "bbpress"])
def test_the_home_page_is_found_from_a_thread(theme):
    site = StockSite(theme)
    opening = site.open(site.thread)
    assert (opening.reader.home, opening.reader.profile.name) == (site.index.url, theme)
    assert isinstance(opening.entry, ThreadRow)


def test_the_home_page_is_found_from_a_board():
    site = StockSite("xenforo2", ('<div class="structItemC', '<a href="/">Forums</a><div class="x'))
    opening = site.open(site.list)
    assert opening.reader.home == site.index.url
    assert isinstance(opening.entry, BoardRow)


def test_a_blog_leads_to_its_forum():
    site = StockSite("bbpress", ("page / ", "page /forums/ "))
    html = '<link id="bbp-default-css"><nav><a href="/forums/">Forums</a></nav>'
    site.pages.append(blog := Document(f"{ORIGIN}/", html))
    profile = site.open(blog).reader.profile
    assert (profile.name, profile.home, profile.root) == ("bbpress", site.index.url, "/forums/")


def test_a_theme_may_count_replies_where_the_stock_one_counts_posts():
    site = StockSite("bbpress", ('topic-reply-count">2', 'topic-reply-count">1'))
    assert site.open().reader.read_list(site.list).threads[0].listing.posts == 2


@pytest.mark.parametrize(
    ("change", "doubt"),
    [
        (("message-name", "who"), "have an author"),
        (("structItem-cell--latest", "when"), "rows state no times"),
        (("structItem-cell--meta", "sums"), "rows state no counts"),
        (("<dd>1</dd></dl><dl><dt>Views", "<dd>9</dd></dl><dl><dt>Views"), "lengths"),
        (("p-breadcrumbs", "trail"), "titles or boards"),
    ],
)
def test_a_changed_theme_is_doubted(change, doubt):
    assert doubt in StockSite("xenforo2", change).open().notes[0]


def test_a_false_marker_gives_way_to_learning():
    site = build("plain", threads=12)

    def marked(request):
        status, headers, body = site.respond(request.target)
        return Response(status, headers, body + b'<p id="phpbb">')

    fetch = Fetcher(site, fault=marked)
    opening = asyncio.run(open_site(fetch.url, fetch))
    assert "phpbb is in doubt" in opening.notes[0]
    learned = asyncio.run(open_site(fetch.url, fetch, profile="learn"))
    assert len(learned.notes) == 1
    thread = fetch.get(fetch.url_of("thread", next(iter(site.forum.threads.values()))))
    assert opening.reader.read_thread(thread).posts == learned.reader.read_thread(thread).posts


@needs_lab
@pytest.mark.parametrize("name", LAB_ENGINES)
def test_a_switch_to_learning_re_identifies_nothing(crawler, name):
    with replay(name) as server:
        first = crawler.crawl(server.url)
        assert f'"name": "{name}"' in crawler.forumspider("inspect", server.url).stdout
        again = crawler.crawl(server.url, profile="learn", full=1)
    assert (again.code, again.records) == (0, [])
    assert len(crawler.export().records) == len(first.records) > 0


def test_rows_whose_addresses_the_site_has_rewritten_are_doubted():
    rows = "".join(
        f'<tr><td class="alt1Active" id="f{n}"><a href="/{name}/">{name}</a></td><td></td></tr>'
        for n, name in enumerate(("orchards", "ponds", "lawns"), 4)
    )
    first = '<tr><td class="alt1Active" id="f3">'
    assert "addresses" in StockSite("vbulletin3", (first, rows + first)).open().notes[0]
