import gzip
import time

import pytest

from tests.support.forum import HANG_UP, Response
from tests.support.probe import HTML, kinds, page, probe, serve, targets, urls

CHALLENGE = page("<title>Just a moment...</title><form id='challenge-form'></form>")
MENU = "".join(f"<a href='/{name}'>{name}</a>" for name in ("faq", "search", "members", "login"))
CLOSED = page(f"{MENU}<h2>Information</h2><p>Sorry but this board is currently unavailable.</p>")


def test_a_page_has_the_servers_time_and_the_address_that_it_was_found_at(crawler):
    moved, found = page(status=301, Location="/b"), page(Date="Tue, 05 Mar 2024 10:00:00 GMT")
    with serve({"/a": moved, "/b": found}) as server:
        [result] = probe(crawler, *urls(server, "a"))
    assert (result.url, result.time) == (f"{server.origin}/b", "2024-03-05T10:00:00+00:00")
    for request in server.log:
        assert request.headers["user-agent"].startswith("forumspider/")
        assert "accept-language" not in request.headers


def test_text_is_what_a_browser_shows(crawler):
    cases = [
        ("text/html", "<meta charset='windows-1251'>Привет", "cp1251"),
        ("text/html; charset=ISO-8859-1", "“5 €” – café", "cp1252"),
        (
            "text/html",
            "<meta http-equiv='Content-Type' content='text/html; charset=gb2312'>镕",
            "gbk",
        ),
        ("text/html; charset=ISO-8859-1", "naïve", "utf-8-sig"),
        ("text/html; charset=utf-8", "<meta charset='iso-8859-1'>naïve", "utf-8"),
    ]
    answers = {
        f"/{number}": Response(200, {"Content-Type": kind}, f"<html>{text}</html>".encode(codec))
        for number, (kind, text, codec) in enumerate(cases)
    }
    with serve(answers) as server:
        results = probe(crawler, *urls(server, *range(len(cases))))
    assert [r.text for r in results] == [f"<html>{text}</html>" for _, text, _ in cases]


def test_a_page_past_a_limit_is_refused_by_name_at_once_and_the_visit_goes_on(crawler):
    big = b"<html>" + b" " * 2_000_000 + b"</html>"
    answers = {
        "/big": Response(200, HTML, big),
        "/packed": Response(200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(big)),
        "/deep": page("<div>" * 100_000),
        "/loop": page(status=302, Location="/loop"),
        "/file": Response(200, {"Content-Type": "application/pdf"}, b"%PDF\0\1"),
    }
    with serve(answers) as server:
        names = ("", "big", "packed", "deep", "loop", "file", "next")
        results = probe(crawler, *urls(server, *names), DOWNLOAD_MAXSIZE=1_000_000)
    assert kinds(results) == ["page", *["failed"] * 5, "page"]
    causes = ("DOWNLOAD_MAXSIZE", "DOWNLOAD_MAXSIZE", "2,000 deep", "10 redirects", "not a page")
    for result, cause in zip(results[1:], causes, strict=False):
        assert cause in result.text
    assert [targets(server).count(f"/{name}") for name in names[1:6]] == [1, 1, 1, 11, 1]


def test_a_stalled_page_is_given_up(crawler):
    with serve({"/stall": lambda _: time.sleep(20)}) as server:
        [result] = probe(crawler, *urls(server, "stall"), DOWNLOAD_TIMEOUT=2, RETRY_TIMES=0)
    assert "DOWNLOAD_TIMEOUT" in result.text


def test_only_http_and_https_are_fetched(crawler, tmp_path):
    (secret := tmp_path / "secret.html").write_text("<html>secret</html>")
    with serve({"/out": page(status=302, Location=secret.as_uri())}) as server:
        results = probe(crawler, *urls(server, "", "out"), secret.as_uri(), "data:text/html,x")
    assert kinds(results) == ["page", "failed", "failed", "failed"]


@pytest.mark.parametrize(
    ("answer", "outcome", "words"),
    [
        (CHALLENGE, "BLOCKED", "Blocked"),
        (page(status=403, cf_mitigated="challenge"), "BLOCKED", "Blocked"),
        (page("Your IP address has been banned.", 403), "BLOCKED", "banned"),
        (CLOSED, "UNREACHABLE", "closed for now"),
        (page(status=403), "BLOCKED", "403"),
        (page("<input type='password'>", 403), "LOGIN_NEEDED", "403"),
    ],
)
def test_a_wall_before_the_first_page(crawler, answer, outcome, words):
    with serve({"/": answer, "/faq": answer}) as server:
        [result] = probe(crawler, *urls(server, ""))
    assert result.outcome == outcome
    assert words in result.text
    assert targets(server) == (["/", "/faq"] if answer is CLOSED else ["/"])


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (CHALLENGE, "BLOCKED"),
        (CLOSED, "UNREACHABLE"),
        (page(status=403), "BLOCKED"),
        (page(status=502), "UNREACHABLE"),
        (HANG_UP, "UNREACHABLE"),
    ],
)
def test_a_site_that_turns_us_away_in_mid_crawl_is_left(crawler, answer, outcome):
    answers = {"/": [page(), answer], **{f"/{number}": answer for number in range(9)}}
    with serve(answers) as server:
        results = probe(crawler, *urls(server, "", *range(9)), RETRY_TIMES=0)
    assert (results[-1].kind, results[-1].outcome) == ("left", outcome)
    assert "page" not in kinds(results[1:])
    assert not {f"/{number}" for number in range(3, 9)} & set(targets(server))


@pytest.mark.parametrize(
    ("notice", "outcome"),
    [("Foorumi on suljettu", "UNREACHABLE"), ("Kirjaudu <input type=password>", "LOGIN_NEEDED")],
)
def test_a_notice_in_unknown_words_is_known_by_standing_at_every_address(crawler, notice, outcome):
    def answer(request):
        return page(f"{MENU * 20}<p>{notice}</p><p>Viite 7f{request.at}</p>")

    answers = {"/": [page(), answer], **{f"/{number}": answer for number in range(5)}}
    with serve(answers) as server:
        results = probe(crawler, *urls(server, "", *range(5)))
        assert [(r.kind, r.outcome) for r in results[3:]] == [("left", outcome)] * 3
        server.fault = lambda request: page() if request.place else answer(request)
        assert set(kinds(probe(crawler, *urls(server, "", *"abcd")))) == {"page"}


def test_pages_that_fail_on_a_sound_site_fail_alone(crawler):
    answers = {f"/{number}": page(status=403) for number in range(7)} | {"/waf": CHALLENGE}
    with serve(answers) as server:
        results = probe(crawler, *urls(server, "", *range(7), "waf", "next"))
    assert kinds(results) == ["page", *["failed"] * 8, "page"]


def test_a_short_thread_that_talks_of_bans_is_a_page(crawler):
    thread = page(f"{MENU}<h1>You have been banned</h1><p>It says so. Why?</p>")
    with serve({"/thread": thread}) as server:
        assert kinds(probe(crawler, *urls(server, "thread", "", "thread"))) == ["page"] * 3


def test_a_plea_to_slow_down_that_comes_with_200_is_heeded(crawler):
    with serve({"/a": [page("Too many requests"), page("Welcome")]}) as server:
        [result] = probe(crawler, *urls(server, "a"))
    assert "Welcome" in result.text
    assert server.pages[1].at - server.pages[0].at >= 1
