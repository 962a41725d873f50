"""A thread that falls short of its count, and whose onward link has an address of no known kind."""

from types import SimpleNamespace

import pytest

from tests.learning.sketch import NOW, PARTS, SITE, Sketch
from tests.visits.bench import Bench

LINKS = {
    "next": '<a href="/weiter?k=abc">Weiter</a>',
    "numbered": '<p><b>1</b> <a href="/weiter?k=abc">2</a></p>',
}


class Fetch:
    def __init__(self, sketch):
        self.sketch, self.url, self.log = sketch, f"{SITE}/talk/", sketch.fetched
        self.site = SimpleNamespace(forum=SimpleNamespace(now=NOW))

    async def __call__(self, route):
        return await self.sketch.fetch(route)


def page(thread, posts):
    return PARTS["thread"].format(rows="".join(map(PARTS["post"].format_map, posts)), **thread)


def crawl(link, shown, behind):
    """One thread shows so many of its seven posts. `behind` gives the page that its link opens."""
    sketch = Sketch(thread_href="/talk/read/{number}")
    thread = sketch.threads[19]
    sketch.pages[thread["thread_href"]] = page(thread, thread["posts"][:shown]) + link
    if onward := behind(thread, sketch.threads[20]):
        sketch.pages["/weiter?k=abc"] = onward
    result = Bench(Fetch(sketch)).visit()
    texts = [post["text"] for post in result.feed if post["thread_title"] == thread["title"]]
    assert texts == [post["text"] for post in thread["posts"]][: len(texts)]
    assert not result.report.failed
    return len(texts), len(result.report.short), "/weiter?k=abc" in sketch.fetched


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
def test_the_link_is_followed_to_a_page_with_the_threads_title(link):
    assert crawl(link, 4, lambda own, _: page(own, own["posts"][4:])) == (7, 0, True)


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
def test_another_threads_posts_are_not_taken(link):
    assert crawl(link, 4, lambda _, other: page(other, other["posts"])) == (4, 1, True)


def test_a_wrong_guess_is_no_failure():
    assert crawl(LINKS["next"], 4, lambda *_: None) == (4, 1, True)


def test_a_whole_thread_costs_no_guess():
    assert crawl(LINKS["next"], 7, lambda *_: None) == (7, 0, False)
