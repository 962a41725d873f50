import asyncio

import pytest

from forumspider.failures import CrawlError, Outcome, PageError
from forumspider.learning.adaptive import AdaptiveReader
from forumspider.learning.survey import survey
from forumspider.pages.document import Document
from tests.support.forum import Fetcher
from tests.support.forum.shapes import build


def learn(fetch, url):
    return asyncio.run(survey(fetch.get(url), fetch))


def busiest(site):
    return max(site.forum.threads.values(), key=lambda thread: len(thread.posts))


@pytest.mark.parametrize("shape", ["plain", "tables", "bare-query", "own-opening-post"])
def test_any_page_of_the_forum_teaches_the_same_identities(shape):
    site = build(shape, threads=20)
    fetch, thread = Fetcher(site), busiest(site)
    home = learn(fetch, fetch.url)
    for url in (fetch.url_of("thread", thread), fetch.url_of("board", thread.board)):
        other = learn(fetch, url)
        assert (other.thread_id, other.board_id) == (home.thread_id, home.board_id)
        assert fetch.get(other.home).text.count("href") == fetch.get(home.home).text.count("href")


@pytest.mark.parametrize("threads", [2, 5])
@pytest.mark.parametrize("shape", ["plain", "one-post-threads", "flat-home", "blog-home"])
def test_a_young_forum_is_learned(shape, threads):
    site = build(shape, seed=1, threads=threads)
    fetch = Fetcher(site)
    reader = AdaptiveReader(learn(fetch, fetch.url))
    for thread in site.forum.threads.values():
        post = reader.read_thread(fetch.get(fetch.url_of("thread", thread))).posts[0]
        assert post.author == thread.posts[0].author.name


def test_the_reply_count_is_proven_against_whole_threads():
    site = build("tables", threads=20)
    fetch, thread = Fetcher(site), busiest(site)
    reader = AdaptiveReader(learn(fetch, fetch.url))
    rows = reader.read_list(fetch.get(fetch.url_of("board", thread.board))).threads
    assert rows
    assert [row.listing.posts for row in rows] == [
        len(site.forum.threads[int(row.key)].posts) for row in rows
    ]


def test_a_thread_in_new_markup_is_learned_again_and_an_error_page_is_not():
    site = build("plain", threads=20)
    fetch, thread = Fetcher(site), busiest(site)
    reader = AdaptiveReader(learn(fetch, fetch.url))
    row = reader.read_list(fetch.get(fetch.url_of("board", thread.board))).threads[-1]
    page, saved = fetch.get(row.url), reader.saved
    wall = Document(row.url, "<h1>Sorry</h1><p>Please log in. It is now 3 May 2024 10:00.</p>")
    assert (reader.read_thread(wall, row).type, reader.saved) == ("other", saved)
    restyled = Document(page.url, page.text.replace('class="', 'class="new-'), page.fetched_at)
    before, after = (reader.read_thread(document, row).posts for document in (page, restyled))
    assert [(p.author, p.body.text) for p in after] == [(p.author, p.body.text) for p in before]
    assert reader.saved != saved


def test_a_blog_with_comments_is_no_forum():
    words = "The allotment society met again and talked at length about gates and water. " * 3
    teasers = "".join(
        f'<article><h2><a href="/news/{n}">Meeting number {n} in brief</a></h2>'
        f"<time>2024-0{n}-01</time><p>{words}</p></article>"
        for n in range(1, 6)
    )
    comments = "".join(
        f'<li><a href="/user/{n}">Reader{n}</a> <i>2024-06-0{n} 10:00</i>'
        f"<p>{words[n * 9 :]}</p></li>"
        for n in range(1, 4)
    )

    async def fetch(route):
        if "/news/" not in route.url:
            raise PageError(route.url, "HTTP 404", 404)
        return Document(route.url, f"<h1>Meeting</h1><p>{words}</p><ol>{comments}</ol>")

    with pytest.raises(CrawlError) as raised:
        asyncio.run(survey(Document("http://blog.test/", teasers), fetch))
    assert raised.value.outcome is Outcome.NOT_A_FORUM
