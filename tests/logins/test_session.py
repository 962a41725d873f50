"""Members' boards on a live django-machina."""

import re
import sqlite3
import time
from contextlib import closing
from http.cookiejar import MozillaCookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from forumspider.failures import Outcome
from tests.support.forum import generate
from tests.support.machina import Machina

ROUTE = """url = "/accounts/login/"
steps = [
  { action = "fill", selector = "#id_username", value = "${FORUM_USER}" },
  { action = "fill", selector = "#id_password", value = "${FORUM_PASSWORD}" },
  { action = "click", selector = "#log-in" },
]"""


@pytest.fixture
def machina(tmp_path):
    forum = generate(boards=2, depth=1, categories=1, threads=6, replies=(0, 2, 9), oddities=False)
    with Machina(tmp_path / "machina", forum) as machina:
        yield machina


def save_cookies(machina, path):
    jar = MozillaCookieJar(path)
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(jar))
    token = re.search(
        r'csrfmiddlewaretoken" value="(\w+)', browser.open(machina.login_url).read().decode()
    )
    form = {
        "csrfmiddlewaretoken": token[1],
        "username": machina.username,
        "password": machina.password,
    }
    browser.open(machina.login_url, urlencode(form).encode())
    jar.save(ignore_discard=True)
    return next(cookie.value for cookie in jar if cookie.name == "sessionid")


def end_sessions(machina):
    with closing(sqlite3.connect(machina.folder / "machina.db")) as database, database:
        return database.execute("DELETE FROM django_session").rowcount


def leaks(secret, crawler, result):
    files = [path.read_bytes() for path in crawler.folder.glob("f*") if path.is_file()]
    return any(secret.encode() in content for content in (result.output.encode(), *files))


def test_cookies_read_the_members_board_until_they_expire(crawler, machina, tmp_path):
    secret = save_cookies(machina, tmp_path / "cookies.txt")
    first = crawler.crawl(
        machina.url, cookies=tmp_path / "cookies.txt", settings={"LOG_LEVEL": "DEBUG"}
    )
    assert first.code == 0, first
    assert not machina.differences(first.records, machina.forum.posts.values())
    assert not leaks(secret, crawler, first)
    assert "Launching browser" not in first.output

    end_sessions(machina)
    expired = crawler.crawl(machina.url, full=1)
    assert expired.code == Outcome.LOGIN_NEEDED, expired
    assert "have expired" in expired.output
    assert not machina.differences(crawler.export().records, machina.forum.posts.values())

    board = machina.origin + next(page for page in machina.pages if "/back-room-" in page)
    guest = crawler.crawl(board, cookies="")
    assert guest.code in (Outcome.LOGIN_NEEDED, Outcome.PARTIAL), guest
    assert "login needed" in guest.output.lower()


def test_a_login_route_is_followed_again_when_its_session_ends(crawler, machina, tmp_path):
    (route := tmp_path / "login.toml").write_text(ROUTE)
    crawler.env |= {"FORUM_USER": machina.username, "FORUM_PASSWORD": "wrong horse"}
    refused = crawler.crawl(machina.url, login=route)
    assert (refused.code, refused.records) == (Outcome.LOGIN_NEEDED, []), refused

    crawler.env["FORUM_PASSWORD"] = machina.password
    settings = {"LOG_LEVEL": "DEBUG"}
    with crawler.crawling(machina.url, login=route, rate=10, settings=settings) as running:
        while running.process.poll() is None and not any("/topic/" in p for p in machina.pages):
            time.sleep(0.02)
        assert end_sessions(machina)
        result = running.wait()
    assert result.code == 0, result
    assert "logging in again" in result.output
    assert not machina.differences(result.records, machina.forum.posts.values())
    assert not leaks(machina.password, crawler, result)
    assert not leaks("correct+horse", crawler, result)
    assert not [page for page in machina.pages if "logout" in page]
