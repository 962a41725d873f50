import pytest

from tests.support.forum import Response
from tests.support.probe import kinds, page, probe, serve, targets, urls


def rules(text):
    return Response(200, {"Content-Type": "text/plain"}, text.encode())


def test_a_disallowed_page_is_not_fetched_even_by_redirect(crawler):
    answers = {
        "/robots.txt": rules("\ufeffUser-agent: ForumSpider\r\nDisallow: /secret\r\n"),
        "/hop": page(status=302, Location="/secret"),
    }
    with serve(answers) as server:
        results = probe(crawler, *urls(server, "secret", "hop", "open"))
    assert [(r.outcome, r.text) for r in results[:2]] == [
        ("BLOCKED", "robots.txt disallows it")
    ] * 2
    assert [request.target for request in server.log] == ["/robots.txt", "/hop", "/open"]


@pytest.mark.parametrize("answer", [page(status=403), page(status=302, Location="/robots.txt")])
def test_no_file_allows_everything(crawler, answer):
    with serve({"/robots.txt": answer}) as server:
        assert kinds(probe(crawler, server.url)) == ["page"]


def test_a_file_that_fails_allows_nothing(crawler):
    with serve({"/robots.txt": page(status=503)}) as server:
        [result] = probe(crawler, server.url, RETRY_TIMES=1)
    assert result.outcome == "UNREACHABLE"
    assert "robots.txt" in result.text
    assert not server.pages


def test_rules_expire(crawler):
    files = [rules(""), rules("User-agent: *\nDisallow: /b"), page(status=500)]
    with serve({"/robots.txt": files}) as server:
        results = probe(crawler, *urls(server, *"bbba"), FORUM_ROBOTS_EXPIRY=0, RETRY_TIMES=0)
    # Once the file fails, the last rules that were read go on standing.
    assert kinds(results) == ["page", "failed", "failed", "page"]
    assert targets(server) == ["/b", "/a"]
