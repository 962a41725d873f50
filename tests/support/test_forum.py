"""The test forum is the yardstick of other tests, so it is checked without the crawler."""

from http.client import HTTPConnection, RemoteDisconnected
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

import pytest

from tests.support.forum import HANG_UP, Fetcher, Response, Server, Site, differences, generate
from tests.support.forum.addresses import CONTENT
from tests.support.forum.shapes import SHAPES, build
from tests.support.forum.words import MARK, mark


def walk(site):
    """Every place that the home page leads to, with its page."""
    fetcher, pages = Fetcher(site), {}
    queue = [fetcher.url]
    while queue:
        url = queue.pop()
        place = site.place(url.removeprefix(fetcher.origin))
        if place and place.kind in CONTENT and place.page < 6 and place not in pages:
            pages[place] = page = fetcher.get(url)
            queue += [urljoin(page.base, link.attrs["href"]) for link in page.tree.css("a[href]")]
    return pages


def true_records(site):
    return [
        {
            "text": post.text,
            "html": mark(post.id),
            "quotes": [{"author": post.quoted.name, "text": post.quote}] if post.quoted else [],
            "author": post.name,
            "posted_at": post.at.astimezone(ZoneInfo(site.settings.timezone)).isoformat(),
            "thread_title": post.thread.title,
            "board": post.thread.board.name,
            "thread_url": site.target("thread", post.thread),
        }
        for post in site.forum.posts.values()
    ]


@pytest.mark.parametrize("shape", SHAPES)
def test_links_lead_to_every_post(shape):
    site = build(shape, threads=20)
    shown = [page.text for place, page in walk(site).items() if place.kind in ("thread", "post")]
    assert set(MARK.findall("".join(shown))) == {mark(number) for number in site.forum.posts}


def test_a_seed_gives_the_same_pages():
    def home(seed):
        return Site(generate(seed)).respond("/")

    assert home(1) == home(1) != home(2)


def test_a_renamed_and_moved_thread_answers_at_its_old_address():
    site = Site(generate(threads=6))
    thread, board = site.forum.threads[102], site.forum.add_board()
    old_target, old_list = site.target("thread", thread), site.target("board", thread.board)
    site.forum.rename(thread, "Another name")
    site.forum.move(thread, board, stub=True)
    assert site.target("thread", thread) != old_target
    assert b"<h1>Another name" in site.respond(old_target).body
    assert b"Moved:" in site.respond(old_list).body


def test_differences_names_each_fault():
    site = Site(generate(threads=6))
    records = true_records(site)
    assert differences(site, records) == []
    first, second, third, *rest = records
    wrong = {**first, "author": "Old hand", "posted_at": None}
    lines = differences(site, [wrong, third, third, {**second, "text": "", "html": ""}, *rest])
    assert [line.split(",")[0] for line in lines] == [
        f"post 5003 of thread {site.forum.posts[5003].thread.id} is there twice",
        "a record is no single post: ''",
        f"post 5002 of thread {site.forum.posts[5002].thread.id} is missing",
        "post 5001 of thread 101: author is 'Old hand'",
        "post 5001 of thread 101: posted_at is None",
    ]


def test_the_server_logs_requests_and_injects_faults():
    faults = {"/help/": Response(429, {"Retry-After": "3"}), "/search/": HANG_UP}
    site = Site(generate(threads=3))
    with Server(site, "127.0.0.7", fault=lambda request: faults.get(request.target)) as server:
        connection = HTTPConnection(server.host, server.port, timeout=10)

        def get(target):
            connection.request("GET", target)
            response = connection.getresponse()
            response.read()
            return response

        assert get("/").headers["Date"] == "Thu, 14 Mar 2024 12:00:00 GMT"
        assert get("/robots.txt").status == 200
        assert get("/help/").headers["Retry-After"] == "3"
        with pytest.raises(RemoteDisconnected):
            get("/search/")
    assert [request.status for request in server.pages] == [200, 429, 0]
    assert server.strays == ["/help/", "/search/"]
