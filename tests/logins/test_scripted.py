"""One session for Scrapy and the browser, on forums that need both."""

import json
from itertools import count

from tests.support.forum import differences
from tests.support.scripted import Postback, ReactForum, small_site
from tests.support.scripted.base import text

FORM = """<html><body><p>Members only. Please say who you are, so that we can let you in.</p>
<input id="word" type="password"><button id="go">Enter</button><script>
go.onclick = async () => {
  const answer = await fetch("/session", {method: "POST", body: word.value});
  localStorage.token = await answer.text();
  location = "/";
};</script></body></html>"""
SIGNING = """const plainFetch = fetch;
window.fetch = (url, given) => plainFetch(url, {...given, headers: {Token: localStorage.token}});
"""
ROUTE = {
    "url": "/door",
    "steps": [
        {"action": "fill", "selector": "#word", "value": "${FORUM_PASSWORD}"},
        {"action": "click", "selector": "#go"},
    ],
}


class TokenForum(ReactForum):
    """Its API wants a token from localStorage, and the first token is good for ten requests."""

    def __init__(self, site):
        super().__init__(site, "history")
        self.logins, self.uses = 0, count()

    def answer(self, request):
        if request.target == "/door":
            return text(FORM)
        if request.target == "/session":
            self.logins += request.body == b"open sesame"
            return text(f"token-{self.logins}", "text/plain")
        if request.target.startswith("/api/"):
            has_expired = self.logins == 1 and next(self.uses) >= 10
            if has_expired or request.headers.get("token") != f"token-{self.logins or 1}":
                return text("{}", "application/json", 401)
        response = super().answer(request)
        if request.target == "/app.js":
            return response._replace(body=SIGNING.encode() + response.body)
        return response


def test_a_token_in_local_storage_is_shared_and_renewed(crawler, tmp_path):
    (route := tmp_path / "login.json").write_text(json.dumps(ROUTE))
    crawler.env["FORUM_PASSWORD"] = "open sesame"
    forum = TokenForum(small_site())
    with forum.serve() as server:
        guest = crawler.crawl(server.url)
        assert (guest.code, guest.records) == (7, []), guest
        result = crawler.crawl(server.url, login=route)
    assert result.code == 0, result
    assert not differences(forum.site, result.records)
    assert (forum.logins, forum.side_effects) == (2, [])


def test_one_postback_session_from_a_cookie_file(crawler, tmp_path):
    forum = Postback(small_site())
    forum.sessions["member"] = {}
    with forum.serve() as server:
        (path := tmp_path / "cookies.txt").write_text(
            f"#HttpOnly_{server.host}\tFALSE\t/\tFALSE\t0\tsession\tmember\n"
        )
        result = crawler.crawl(server.url, cookies=path)
    assert result.code == 0, result
    assert not differences(forum.site, result.records)
    assert (list(forum.sessions), forum.side_effects) == (["member"], [])
