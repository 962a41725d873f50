import pytest

from forumspider.engines.registry import shipped
from forumspider.entry import entry_on
from forumspider.learning.adaptive import AdaptiveReader
from forumspider.pages.document import Document

ORIGIN = "http://forum.test"


def entry(engine, target, html):
    return entry_on(AdaptiveReader(shipped(engine)), Document(ORIGIN + target, html))


@pytest.mark.parametrize(
    ("engine", "later", "first", "decoy"),
    [
        ("xenforo2", "/threads/top-10.42/page-3", "/threads/top-10.42/", "/threads/42/latest"),
        ("smf", "/index.php?topic=42.30", "/index.php?topic=42.0", "/?topic=42.0;prev_next=next"),
        ("discuz", "/thread-42-3-1.html", "/thread-42-1-1.html", "/thread-42-2-1.html"),
        ("phpbb", "/viewforum.php?f=3&start=50", "/viewforum.php?f=3", "/viewforum.php?f=2"),
    ],
)
def test_a_later_page_leads_back_to_the_first(engine, later, first, decoy):
    html = f'<a href="{decoy}">Go</a> <a href="{first}">Back</a>'
    assert entry(engine, later, html).route.url == ORIGIN + first
    assert entry(engine, first, html).route.url == ORIGIN + first


def test_the_sites_name_is_not_the_boards():
    html = '<title>Roses - Club</title><h1>Club</h1><h2><a href="/viewforum.php?f=3">Roses</a></h2>'
    assert entry("phpbb", "/viewforum.php?f=3", html).title == "Roses"
    assert entry("phpbb", "/index.php", html) is None


def test_with_no_heading_the_title_is_what_the_tab_repeats_and_no_link_names():
    html = (
        "<title>The Cyclists' Meeting Place - Help! - Powered by Something</title>"
        '<h1><a href="/">The Cyclists\' Meeting Place</a></h1><p>» Help!</p>'
        f"{'<p>Words</p>' * 9}<p>Powered by Something</p>"
    )
    page = Document(f"{ORIGIN}/viewtopic.php?t=7", html)
    assert entry_on(AdaptiveReader(shipped("phpbb")), page).title == "Help!"
