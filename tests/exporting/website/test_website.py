import pytest
from selectolax.lexbor import LexborHTMLParser

from forumspider.exporting.website.website import Website
from forumspider.pages.records import Link, Quote
from forumspider.store import open_store
from forumspider.store.queries import Selection
from forumspider.store.records import PostVersion
from tests.support import records
from tests.support.crawling import Crawler
from tests.support.forum import Server, generate
from tests.support.illustrated import IllustratedSite
from tests.support.records import FETCHED, SITE, board, body, post, put, thread
from tests.support.viewer import FORMULA, HOSTILE_TEXT, assert_inert, viewer

HOSTILE_MARKUP = [
    HOSTILE_TEXT,
    '<a href="javascript:window.ran=1" onclick="window.ran=1">one</a>',
    '<a href=" JaVa\tScript:window.ran=1">two</a><a href="data:text/html,x">three</a>',
    '<a href="file:///secret">four</a><img src="file:///secret"><img src="media/../../x">',
    '<svg onload="window.ran=1"><script>window.ran=1</script></svg><iframe srcdoc="x"></iframe>',
    '<img src="data:image/svg+xml,<svg/>"><img srcset="http://127.0.0.1:9/a.png 1x">',
    '<video poster="http://127.0.0.1:9/" autoplay><source src="http://127.0.0.1:9/v"></video>',
    '<style>@import "http://127.0.0.1:9/"; body { display: none }</style><link rel=stylesheet>',
    '<div style="position:fixed;inset:0;background:url(http://127.0.0.1:9/)" id="x">five</div>',
    '<meta http-equiv=refresh content="0;url=http://127.0.0.1:9/"><base href="http://127.0.0.1:9/">',
    "<math><mtext><table><mglyph><style><img src=x onerror=window.ran=1>",
    '<noscript><p title="</noscript><img src=x onerror=window.ran=1>">',
    "</div></article></main><form><input autofocus onfocus=window.ran=1><plaintext>",
    f"<p>{FORMULA} {'wide' * 300}</p><pre>{'code ' * 300}</pre>",
]


def pages_in(folder):
    return {path: LexborHTMLParser(path.read_text("utf-8")) for path in folder.rglob("*.html")}


def assert_links_hold(folder):
    pages = pages_in(folder)
    for path, page in pages.items():
        for href in (node.attrs["href"] for node in page.css("a[href]")):
            if "://" not in href:
                name, _, anchor = href.partition("#")
                target = (path.parent / name).resolve() if name else path
                assert target.exists() and (not anchor or pages[target].css(f"#{anchor}")), href


def test_hostile_posts_do_nothing_in_a_browser(store, tmp_path):
    posts = [
        post(f"p{number}", author=HOSTILE_TEXT, body=body("", html=markup), edit_note=HOSTILE_TEXT)
        for number, markup in enumerate(HOSTILE_MARKUP, 1)
    ]
    posts[0].versions = [PostVersion(posts[1].body, FETCHED)]
    posts[1].body.attachments = [Link("javascript:window.ran=1", HOSTILE_TEXT)]
    hostile = thread(title=f"</title>{HOSTILE_TEXT}", url="javascript:window.ran=1")
    put(store, records.site(), board(name=FORMULA, description=HOSTILE_TEXT), hostile, *posts)
    Website(tmp_path / "my #1 forum.html", versions=True).run(store, Selection())
    with viewer() as page:
        page.goto((tmp_path / "my #1 forum.html").as_uri())
        for name in (FORMULA, hostile.title):
            assert_inert(page)
            page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_load_state()
        assert_inert(page)
        assert page.title() == hostile.title
        assert page.locator("main > article > header > b").all_inner_texts() == [HOSTILE_TEXT] * 14
        assert FORMULA in page.locator("article").last.inner_text()
        assert page.get_by_text("five").evaluate("e => getComputedStyle(e).position") == "static"
        assert page.locator("a[href*=secret], img").count() == 0


def test_a_crawled_forum_is_browsed_offline(crawler, tmp_path):
    site = IllustratedSite(generate(threads=8, oddities=False))
    first, other = site.forum.threads[101], site.forum.threads[105]
    renamed = site.target("thread", other).replace(other.title.split()[0].lower(), "formerly")
    markup = (
        f'<a href="{renamed}">that thread</a> <a href="{renamed}#m{other.last.id}">that post</a>'
        '<img src="/uploads/a.png" alt="bench"><img src="/missing.png" alt="lost">'
    )
    site.reply(first, markup)
    with Server(site, "127.0.0.43") as server:
        assert crawler.crawl(server.url, archive=tmp_path / "archive").code == 0
    result = crawler.forumspider("export", "-o", "out/")
    assert result.code == 0 and "1 picture" in result.stderr, result
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    assert_links_hold(moved)
    assert sum(len(page.css("article")) for page in pages_in(moved).values()) == len(
        site.forum.posts
    )
    with viewer(bypass_csp=False) as page:
        page.goto((moved / "index.html").as_uri())
        for name in (first.board.name, first.title):
            page.get_by_role("link", name=name, exact=True).click()
        page.get_by_alt_text("bench").scroll_into_view_if_needed()
        page.wait_for_function("() => document.querySelector('[alt=bench]').naturalWidth == 160")
        assert page.get_by_role("link", name="Picture: lost").count() == 1
        page.get_by_role("link", name="that thread").click()
        assert page.locator("h1").inner_text() == other.title
        page.go_back()
        page.get_by_role("link", name="that post").click()
        assert other.last.text[:30] in page.locator("article:target").inner_text()
        assert page.trouble == []


def test_a_code_box_loses_its_dead_buttons(store, tmp_path):
    box = '<div class="box"><p>Code: <a href="#">Select all</a></p><pre>a &lt; b</pre></div>'
    put(store, records.site(), thread(), post("p1", body=body("", html=f"<p>Try:</p>{box}")))
    Website(tmp_path / "out").run(store, Selection())
    [words] = [node for page in pages_in(tmp_path / "out").values() for node in page.css(".words")]
    assert words.text() == "Try:a < b"


def test_long_threads_and_boards_are_paged(store, tmp_path):
    posts = [post(f"p{number}") for number in range(1, 251)]
    posts[0].body = body("", html=f'<a href="http://www.{SITE}/post/p240">later</a>')
    posts[1].reply_to = "p1"
    others = [(thread(f"o{n}"), post(f"q{n}", thread_id=f"o{n}")) for n in range(210)]
    boards = board("top"), board(parent_id="top")
    put(store, records.site(), *boards, thread(), *posts, *(one for two in others for one in two))
    Website(tmp_path / "out").run(store, Selection())
    assert_links_hold(tmp_path / "out")
    pages = pages_in(tmp_path / "out")
    assert sorted(len(page.css("article")) for page in pages.values())[-3:] == [50, 100, 100]
    assert len([path for path in pages if path.name.startswith("board-")]) == 3
    [link] = [node for page in pages.values() for node in page.css(".words a")]
    assert "-3.html#p-" in link.attrs["href"]


def test_filters_and_pseudonyms_hold_and_an_earlier_export_is_moved_away(
    store, store_url, tmp_path
):
    told = post("p2", "Write to ada@mail.example", author="Grace", quotes=[Quote("Ada", "Hello")])
    old = post("p3", "Long ago", at="2020-01-01T10:00:00")
    put(store, records.site(), board(description="Run by Ada"), thread(), post("p1"), told, old)
    crawler = Crawler(tmp_path, store_url)
    assert crawler.forumspider("export", "-o", "out", "--format", "html").code == 0
    result = crawler.forumspider("export", "-o", "out/", "--pseudonymise", "--since", "2024")
    assert result.code == 0 and "2 posts" in result.stderr, result
    assert_links_hold(tmp_path / "out")
    written = "".join(page.html for page in pages_in(tmp_path / "out").values())
    assert "Write to [email]" in written and "<cite>user-" in written and "Board b1" in written
    assert not [word for word in ("Ada", "Grace", "Long ago", "https://") if word in written]
    [earlier] = tmp_path.glob("out.*")
    assert any("Long ago" in page.text() for page in pages_in(earlier).values())


@pytest.mark.parametrize("words", [("-o", "./"), ("--format", "html")])
def test_it_needs_a_place_of_its_own(words, crawler):
    open_store(crawler.store).close()
    result = crawler.forumspider("export", *words)
    assert result.code == 2 and "forum.html" in result.stderr, result
