"""Single pages in a real Chromium: what they may reach, and what the pool survives."""

import psutil

from tests.support.forum import Response
from tests.support.probe import kinds, page, probe, serve, targets, urls

RENDERED = {"FORUM_RENDER": "always", "FORUM_BROWSER_TIMEOUT": 8}
PROSE = "<p>" + "A page with enough words on it not to be waited for. " * 9 + "</p>"


def test_a_page_reaches_no_other_private_address_and_nothing_forbidden(crawler):
    with serve(host="127.0.0.2") as other:
        there = f"{other.host}:{other.port}"
        script = f"""fetch('http://{there}/fetch'); new WebSocket('ws://{there}/socket');
            new EventSource('http://{there}/events'); navigator.sendBeacon('http://{there}/ping');
            new Worker(URL.createObjectURL(new Blob(["fetch('http://{there}/worker')"])));
            fetch('/hop'); fetch('/private/data'); fetch('/posts/1', {{method: 'DELETE'}});
            fetch('/data').then(r => r.text()).then(text => document.body.append(text));"""
        answers = {
            "/robots.txt": Response(200, {}, b"User-agent: *\nDisallow: /private/"),
            "/a": page(
                f'{PROSE}<script src="http://{there}/s.js"></script><script>{script}</script>'
                f'<iframe src="http://{there}/frame"></iframe><img src="/picture.png">'
                f'<link rel="prefetch" href="http://{there}/prefetch">'
            ),
            "/hop": Response(302, {"Location": f"http://{there}/hopped"}),
            "/data": page("Drawn by a script"),
            "/b": page(f"<script>location = 'http://{there}/moved'</script>"),
        }
        with serve(answers) as server:
            drawn, moved = probe(crawler, *urls(server, "a", "b"), **RENDERED)
    assert "Drawn by a script" in drawn.text
    assert (moved.kind, "private address" in moved.text) == ("failed", True)
    assert not other.log
    assert set(targets(server)) == {"/a", "/b", "/hop", "/data"}
    assert all(request.headers["user-agent"].startswith("forumspider") for request in server.log)


def test_a_hung_page_and_a_crashed_browser_cost_no_other_page(crawler):
    def crash(_):
        for process in psutil.Process().children(recursive=True):
            if process.name().startswith(("chrom", "headless")):
                process.kill()
        return page(PROSE)

    answers = {
        "/hung": page("<script>for (;;);</script>"),
        "/crash": [crash, page(PROSE)],
        "/after": page(PROSE),
    }
    with serve(answers) as server:
        results = probe(crawler, *urls(server, "hung", "crash", "after"), **RENDERED)
    assert kinds(results) == ["failed", "page", "page"]
    assert "FORUM_BROWSER_TIMEOUT" in results[0].text
