import pytest

from forumspider.pages.document import Document
from forumspider.pages.page_spellings import own_pages

SITE = "http://forum.test"


def pages(here, markup):
    document = Document(SITE + here, f"<div>{markup}</div>")
    anchors = document.tree.css("a")
    found = own_pages(document.url, anchors, lambda anchor: document.link(anchor.attrs["href"]))
    return {url.removeprefix(SITE) for url in found}


@pytest.mark.parametrize(
    ("here", "second"),
    [
        ("/garten/", "/garten/seite/2/"),
        ("/garden.html", "/garden-2.html"),
        ("/garden/index.html", "/garden/page2.html"),
        ("/garden", "/garden/P20"),
        ("/0-7-1-garden.htm", "/0-7-2-garden.htm"),
    ],
)
def test_a_numbered_link_that_extends_or_renumbers_the_url_is_a_page(here, second):
    assert pages(here, f'<b>1</b> <a href="{second}">2</a>') == {second}


def test_a_numbered_link_to_another_thread_is_no_page():
    assert not pages("/garden/leeks", '<b>1</b> <a href="/garden/onions">2</a>')
    assert not pages("/t/41", '<b>1</b> <a href="/t/42">2</a>')


def test_a_number_that_stands_in_no_pager_is_no_page():
    assert not pages("/garden/", 'Replies <a href="/garden/2/">2</a>')


def test_a_number_that_fits_only_if_this_were_another_page_is_a_coincidence():
    assert not pages("/post/60", '<b>1</b> <a href="/post/87">2</a> <a href="/post/120">3</a>')
