"""The address given may be that of a site, somewhere within which the forum lies."""

import asyncio

import pytest

from forumspider.failures import CrawlError, Outcome
from forumspider.learning.survey import survey
from forumspider.pages.document import Document
from tests.learning.sketch import SITE, Sketch
from tests.support.forum import Fetcher, Site, generate


def learn(pages):
    forum = Fetcher(Site(generate(threads=20), folder="/talk/"))

    async def fetch(route):
        path = route.url.removeprefix(forum.origin)
        return Document(route.url, pages[path]) if path in pages else await forum(route)

    return forum, asyncio.run(survey(Document(f"{forum.origin}/", pages["/"]), fetch))


def page(heading, links):
    cards = "".join(f'<div><h3><a href="{href}">{text}</a></h3></div>' for href, text in links)
    return f"<h1>{heading}</h1><p>Welcome. We meet on the first Monday of the month.</p>{cards}"


@pytest.mark.parametrize("way", [[], ["/clubs"], ["/clubs", "/clubs/wood"]])
def test_a_forum_is_found_up_to_three_links_away(way):
    links = [*((href, "Evening classes") for href in way), ("/talk/", "Forum")]
    pages = {
        here: page("The college", [link]) for here, link in zip(["/", *way], links, strict=True)
    }
    forum, profile = learn(pages)
    assert profile.home == forum.url


def test_a_site_with_no_way_to_a_forum_is_no_forum():
    with pytest.raises(CrawlError) as raised:
        learn({"/": page("The college", [("/clubs", "Clubs")]), "/clubs": page("Clubs", [])})
    assert raised.value.outcome is Outcome.NOT_A_FORUM


def test_an_index_is_not_left_for_one_of_its_categories():
    row = '<li><h3><a href="{board_href}">{board}</a></h3><p>{text} {text}</p>{member} {time}</li>'
    sketch = Sketch(board_href="/talk/list/{board_id}", thread_href="/talk/read/{number}")
    rows = [row.format_map(sketch.threads[6 * n]) for n in range(4)]
    sketch.pages["/talk/forums?group=1"] = f"<ul>{''.join(rows[:3])}</ul>"
    sketch.pages["/talk/"] = f'<a href="/talk/forums?group=1">Riding</a><ul>{"".join(rows)}</ul>'
    assert sketch.check().home == f"{SITE}/talk/"
