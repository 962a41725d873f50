"""Each shape of forum is crawled exactly with no configuration, and then updated exactly."""

from collections import Counter

import pytest

from tests.support.forum import Server, Site, differences, generate, next_day
from tests.support.forum.shapes import SHAPES, build

LEARNING_PAGES = 4
"""Wrong turns that learning may take. On a forum this small, a share would allow next to none."""
UNCOUNTED = ("boards-in-a-menu", "no-boards", "threaded", "threaded-folded", "threaded-no-boards")


def rearrange(forum):
    """Rename one thread, move another and delete within a third. Each then gets a reply."""
    renamed, moved = forum.threads[104], forum.threads[107]
    shortened = max(forum.threads.values(), key=lambda thread: len(thread.posts))
    forum.rename(renamed)
    if others := [board for board in forum.open_boards if board is not moved.board]:
        forum.move(moved, others[-1], stub=True)
    forum.delete(shortened.posts[-2])
    return [forum.reply(thread) for thread in (renamed, moved, shortened)]


def crawl(crawler, server):
    server.log.clear()
    result = crawler.crawl(server.url)
    assert result.code == 0, result.output
    return result.records


@pytest.mark.parametrize("shape", SHAPES)
def test_crawl_and_updates(crawler, shape):
    site = build(shape)
    with Server(site) as server:
        assert not differences(site, crawl(crawler, server))
        assert len(server.pages) <= 1.25 * site.floor() + LEARNING_PAGES + pages_past_the_end(site)
        fetched = Counter(request.place for request in server.pages)
        assert not [place for place, n in fetched.items() if n > fetches_allowed(shape, place)]
        assert not forbidden(server)

        site.forum.advance(hours=5)
        assert crawl(crawler, server) == []
        assert not [r.target for r in server.pages if r.place.kind in ("thread", "post")]

        new = next_day(site.forum)
        assert not differences(site, crawl(crawler, server), new)
        assert threads_read(server) <= {post.thread for post in new}
        assert not server.strays

        site.forum.advance(hours=5)
        new = rearrange(site.forum)
        assert not differences(site, crawl(crawler, server), new)


def test_a_forum_beside_a_blog_and_a_second_forum(crawler):
    menu = {"News": "/", "Our forum": "/forum/", "Sister forum": "/forum2/"}
    site = Site(generate(threads=20), folder="/forum/", neighbours=menu)
    sister = Site(generate(seed=1), folder="/forum2/", neighbours=menu)
    blog = Site(generate(seed=2), home="blog", neighbours=menu)

    def neighbours(request):
        if not request.target.startswith("/forum/"):
            return (sister if request.target.startswith("/forum2/") else blog).respond(
                request.target
            )
        return None

    with Server(site, fault=neighbours) as server:
        assert not differences(site, crawl(crawler, server))
        assert not [r.target for r in server.pages if not r.target.startswith("/forum/")]


def fetches_allowed(shape, place):
    """Where no count of threads would show a row that slipped by, a list gets a second look."""
    return 2 if shape in UNCOUNTED and place.kind in ("home", "board") else 1


def pages_past_the_end(site):
    """Where the last page has a next link too, each list and thread may cost one page more."""
    return site.settings.endless * (len(site.forum.open_boards) + len(site.forum.threads))


def forbidden(server):
    """Not even learning may follow a link that acts, or one that repeats a thread."""
    kinds = ("logout", "reply", "compose", "print")
    return [r.target for r in server.pages if r.place and r.place.kind in kinds]


def threads_read(server):
    forum, places = server.site.forum, [request.place for request in server.pages]
    threads = {forum.threads[place.id] for place in places if place.kind == "thread"}
    return threads | {forum.posts[place.id].thread for place in places if place.kind == "post"}
