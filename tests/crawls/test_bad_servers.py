"""Whole crawls of forums whose servers fail, throttle or turn the crawler away."""

import time

import pytest

from tests.support.forum import Response, Server, Site, differences, generate
from tests.support.probe import page

QUICK = {"RETRY_TIMES": 1}


@pytest.fixture
def server():
    with Server(Site(generate(4, threads=30))) as server:
        yield server


def is_thread(request, thread):
    return request.place and (request.place.kind, request.place.id) == ("thread", thread.id)


def cut_short(server, request):
    whole = server.site.respond(request.target)
    return whole._replace(body=whole.body[: whole.body.index(b"<", len(whole.body) // 2) + 2])


@pytest.mark.parametrize("spoil", [lambda *_: page(status=500), cut_short], ids=["500", "cut"])
def test_a_thread_that_always_fails_is_named_and_fetched_next_time(crawler, server, spoil):
    thread = list(server.site.forum.threads.values())[5]
    server.fault = lambda request: spoil(server, request) if is_thread(request, thread) else None
    first = crawler.crawl(server.url, settings=QUICK)
    assert first.code == 3, first
    assert server.url_of("thread", thread) in first.stderr
    assert len(first.records) == len(server.site.forum.posts) - len(thread.posts)
    server.fault = None
    second = crawler.crawl(server.url)
    assert second.code == 0, second
    assert not differences(server.site, first.records + second.records)


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        (page("<title>Just a moment...</title>"), 5, "Blocked"),
        (page("Your IP has been banned", 403), 5, "banned"),
        (page("Down for maintenance"), 4, "closed for now"),
        (page(status=503), 4, "503"),
    ],
)
def test_turned_away_in_mid_crawl(crawler, server, answer, code, words):
    server.fault = lambda _: answer if len(server.pages) > 28 else None
    first = crawler.crawl(server.url, settings=QUICK)
    assert first.code == code, first
    assert words in first.stderr.splitlines()[-1]
    server.fault = None
    second = crawler.crawl(server.url)
    assert second.code == 0, second
    assert not differences(server.site, first.records + second.records)


def test_a_server_that_allows_twenty_requests_in_two_seconds(crawler, server):
    window = []

    def limit(request):
        if window and request.at > window[0] + 2:
            window.clear()
        window.append(time.monotonic())
        return Response(429, {"Retry-After": "2"}) if len(window) > 20 else None

    server.fault = limit
    result = crawler.crawl(server.url, settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert result.code == 0, result
    assert not differences(server.site, result.records)
    assert sum(request.status == 429 for request in server.log) <= 1


def test_threads_that_robots_txt_disallows_are_no_success(crawler):
    site = Site(generate(4, threads=12))
    thread = next(iter(site.forum.threads.values()))
    site.settings.robots = f"User-agent: *\nDisallow: {site.target('thread', thread, 1)}"
    with Server(site) as server:
        result = crawler.crawl(server.url)
    assert result.code == 3, result
    assert "robots.txt" in result.stderr
    assert not any(is_thread(request, thread) for request in server.log)


def test_too_many_errors(crawler, server):
    assert crawler.crawl(server.url).code == 0
    server.fault = lambda r: page(status=500) if r.place and r.place.kind == "thread" else None
    settings = {"RETRY_TIMES": 0, "CLOSESPIDER_ERRORCOUNT": 2}
    result = crawler.crawl(server.url, full=1, settings=settings)
    assert result.code == 3, result
    assert "CLOSESPIDER_ERRORCOUNT" in result.stderr


def test_a_forum_that_redirects_to_its_real_address(crawler, server):
    def redirect(request):
        return Response(301, {"Location": server.origin + request.target})

    with Server(server.site, fault=redirect) as front:
        first, second = crawler.crawl(front.url), crawler.crawl(front.url)
    assert (first.code, second.code, second.records) == (0, 0, []), (first, second)
    assert not differences(server.site, first.records)


def test_a_password_in_the_address_is_used_but_neither_shown_nor_stored(crawler, server):
    server.fault = lambda request: None if "authorization" in request.headers else Response(401)
    assert crawler.crawl(server.url).code == 7
    result = crawler.crawl(server.url.replace("://", "://ann:hunter2@"))
    assert result.code == 0, result
    assert not differences(server.site, result.records)
    assert "hunter2" not in result.output
    assert not any(b"hunter2" in path.read_bytes() for path in crawler.folder.iterdir())
