"""What a person at the command line meets."""

import csv
import json
import os
import pty
import signal
import socket
import subprocess
import termios
import threading
import time
from contextlib import suppress

import pytest

from tests.support.crawling import FORUMSPIDER, QUICK, read_feed
from tests.support.forum import Response, Server, Site, differences, generate, next_day
from tests.support.probe import page, serve


@pytest.fixture
def server():
    with Server(Site(generate(1, threads=20))) as server:
        yield server


def crawl(crawler, server, *words):
    return crawler.forumspider("crawl", "board_forum", "-a", f"site={server.url}", *QUICK, *words)


def assert_one_sentence(result, code, words):
    assert result.code == code, result
    assert "Traceback" not in result.output, result
    assert words in result.stderr.splitlines()[-1], result
    assert len(result.stderr.splitlines()) <= 3, result


def test_a_crawl_from_any_folder_says_where_it_stored_what(crawler, server):
    crawler.env["FORUM_STORE"] = None
    result = crawl(crawler, server)
    assert result.code == 0, result
    assert os.environ["XDG_DATA_HOME"] in result.stderr
    assert f"{len(server.site.forum.posts)} new posts" in result.stderr
    assert len(result.output.splitlines()) < 10, result


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "board_forum"),
        (["bored_forum"], "board_forum"),
        (["board_forum"], "site"),
        (["http://127.0.0.1/f"], "board_forum -a site=http://127.0.0.1/f"),
        (["board_forum", "127.0.0.1"], "-a site="),
        (["board_forum", "-a", "site=127.0.0.1", "-a", "snice=2020"], "snice"),
        (["board_forum", "-a", "site=127.0.0.1", "-s", "DOWNLOAD_DELAY=0,5"], "give a number"),
    ],
)
def test_a_mistake_gets_one_sentence_and_leaves_the_feed_alone(crawler, words, cause):
    (feed := crawler.folder / "posts.jsonl").write_text("{}\n")
    assert_one_sentence(crawler.forumspider("crawl", *words, "-O", feed), 2, cause)
    assert list(crawler.folder.iterdir()) == [feed]


def test_a_host_that_does_not_answer(crawler):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        result = crawler.crawl(f"http://127.0.0.1:{taken.getsockname()[1]}/")
    assert_one_sentence(result, 4, "refused")


@pytest.mark.parametrize(
    ("answers", "code", "words"),
    [
        ({"/": page(status=403)}, 5, "403"),
        ({"/": page("<title>Just a moment...</title>")}, 5, "Blocked"),
        ({"/robots.txt": Response(200, {}, b"User-agent: *\nDisallow: /")}, 5, "robots.txt"),
        ({}, 6, "forum"),
    ],
)
def test_a_site_that_cannot_be_read(crawler, answers, code, words):
    with serve(answers) as server:
        assert_one_sentence(crawler.crawl(server.url), code, words)


def test_the_cause_is_told_even_with_no_log(crawler):
    assert_one_sentence(crawler.forumspider("crawl", "board_forum", "--nolog"), 2, "site")


def test_an_address_without_its_scheme(crawler, server):
    result = crawler.crawl(server.url.removeprefix("http://"))
    assert result.code == 0, result
    assert not differences(server.site, result.records)


def test_by_default_a_host_gets_one_request_a_second(crawler, server):
    result = crawler.crawl(server.url, delays=True, settings={"CLOSESPIDER_PAGECOUNT": 4})
    assert result.code == 0, result
    assert len(server.log) == 4
    assert server.log[-1].at - server.log[0].at > 2.5


@pytest.mark.parametrize("limit", [{"CLOSESPIDER_ITEMCOUNT": 25}, {"CLOSESPIDER_PAGECOUNT": 22}])
def test_a_limit_is_no_failure_and_the_next_run_goes_on(crawler, server, limit):
    first = crawler.crawl(server.url, settings=limit | {"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert first.code == 0, first
    assert next(iter(limit)) in first.stderr
    assert (
        limit.get("CLOSESPIDER_ITEMCOUNT", 1) <= len(first.records) < len(server.site.forum.posts)
    )
    assert not differences(server.site, first.records + crawler.crawl(server.url).records)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_crawl_even_in_a_long_pause(crawler, server, number):
    paused = threading.Event()

    def pause(_):
        if len(server.pages) > 22:
            paused.set()
            return Response(429, {"Retry-After": "600"})
        return None

    server.fault = pause
    with crawler.crawling(server.url) as running:
        assert paused.wait(120)
        running.process.send_signal(number)
        first = running.wait()
    assert first.code == 3, first
    assert "Traceback" not in first.output, first
    assert "Interrupted" in first.stderr.splitlines()[-1]
    server.fault = None
    assert not differences(server.site, first.records + crawler.crawl(server.url).records)


def test_an_update_never_destroys_a_feed(crawler, server):
    crawl(crawler, server, "-O", "posts.jsonl")
    before = (crawler.folder / "posts.jsonl").read_bytes()
    new = next_day(server.site.forum)
    crawl(crawler, server, "-O", "posts.jsonl")
    [kept] = crawler.folder.glob("posts.*.jsonl")
    assert kept.read_bytes() == before
    assert not differences(server.site, read_feed(crawler.folder / "posts.jsonl"), new)


def test_feeds_that_are_added_to_stay_readable(crawler, server):
    feeds = ("-o", "posts.csv", "-o", "posts.json", "-o", "posts.jsonl")
    (crawler.folder / "posts.jsonl").write_text('{"cut": "off by a ki')
    crawl(crawler, server, *feeds)
    next_day(server.site.forum)
    crawl(crawler, server, *feeds)
    posts = len(server.site.forum.posts)
    with (crawler.folder / "posts.csv").open(newline="", encoding="utf-8") as file:
        assert len(list(csv.DictReader(file))) == posts
    assert (
        sum(len(json.loads(path.read_bytes())) for path in crawler.folder.glob("*.json")) == posts
    )
    _, *lines = (crawler.folder / "posts.jsonl").read_bytes().splitlines()
    assert len([json.loads(line) for line in lines]) == posts


def test_a_feed_that_cannot_be_opened_stops_the_crawl_before_it_begins(crawler, server):
    (crawler.folder / "posts.jsonl").mkdir()
    assert_one_sentence(crawl(crawler, server, "-o", "posts.jsonl"), 2, "posts.jsonl")
    assert not server.log


def test_no_secret_reaches_the_log(crawler, server):
    server.fault = lambda request: (found := server.site.respond(request.target))._replace(
        headers={**found.headers, "Set-Cookie": "session=hunter2"}
    )
    settings = {
        "LOG_LEVEL": "DEBUG",
        "HTTPAUTH_PASS": "hunter2",
        "HTTPAUTH_DOMAIN": "127.0.0.1",
        "DEFAULT_REQUEST_HEADERS": '{"X-Token": "hunter2"}',
    }
    result = crawler.crawl(server.url, settings=settings)
    assert "Crawled (200)" in result.stderr
    assert "hunter2" not in result.output


def test_a_terminal_gets_a_bar_and_an_expected_finish(crawler, server):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    command = [*FORUMSPIDER, "crawl", "board_forum", "-a", f"site={server.url}", "-a", "rate=4"]
    shown = b""
    with subprocess.Popen(command, stderr=terminal, env=os.environ | crawler.env) as process:
        os.close(terminal)
        with suppress(OSError):
            while b"left" not in shown and (chunk := os.read(screen, 4096)):
                shown += chunk
        process.kill()
    os.close(screen)
    assert all(words in shown for words in (b"% |", b"boards", b"posts", b"expect to finish"))


def test_the_feed_is_written_while_the_crawl_runs(crawler, server):
    feed, seen = crawler.folder / "posts.jsonl", []

    def wait_for_the_feed(_):
        deadline = time.monotonic() + 30
        if len(server.pages) == 25:
            while not read_feed(feed) and time.monotonic() < deadline:
                time.sleep(0.05)
            seen.extend(read_feed(feed))

    server.fault = wait_for_the_feed
    crawl(crawler, server, "-o", feed, "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1")
    assert seen


def test_a_crash_is_never_a_success(crawler, server):
    no_store = json.dumps({"forumspider.pipelines.store.StorePipeline": None})
    assert crawler.crawl(server.url, settings={"ITEM_PIPELINES": no_store}).code == 1


def test_the_profile_option_never_overwrites_a_profile(crawler, server):
    (profile := crawler.folder / "mine.json").write_text(" ")
    assert_one_sentence(crawl(crawler, server, "--profile", "mine.json"), 2, "mine.json is empty")
    assert profile.read_text() == " "
