"""Try the fetch port on its own, in a real process."""

import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from tests.support.crawling import NO_DELAYS
from tests.support.forum import Response, Server, Site, generate

SPIDER = Path(__file__).with_name("probe_spider.py")
HTML = {"Content-Type": "text/html; charset=utf-8"}


@dataclass
class Fetched:
    kind: str
    """ "page", "failed" for a PageError, or "left" for a CrawlError."""
    text: str
    outcome: str | None = None
    url: str | None = None
    time: str | None = None


def probe(crawler, *steps, **options):
    """One visit. A step is a URL, or a list of URLs to fetch at once. The first is the site."""
    return probe_sites(crawler, steps, **options)[0]


def probe_sites(crawler, *visits, names=None, rate=None, **settings):
    """Visits side by side. `names` is all that DNS knows: for each name, its answers in turn."""
    crawler.env["PROBE_NAMES"] = json.dumps(names or {})
    settings = {
        **NO_DELAYS,
        "FORUM_RESOLVER": "tests.support.probe_spider.stub_resolver",
        **settings,
    }
    words = [word for name, value in settings.items() for word in ("-s", f"{name}={value}")]
    words += ["-a", f"rate={rate}"] if rate else []
    result = crawler.scrapy("runspider", SPIDER, "-a", f"visits={json.dumps(visits)}", *words)
    assert result.code == 0, result
    assert "Traceback" not in result.stderr, result
    return [[Fetched(**each) for each in visit] for visit in json.loads(result.stdout)]


def page(body="Hello", status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(status, HTML | headers, f"<html><body>{body}</body></html>".encode())


def serve(answers=None, host="127.0.0.1", **options):
    """Every target gets a plain page, but for `answers`.

    An answer is a Response, a function of the request, or a list of them that is used up in
    turn, its last one for ever.
    """
    answers = {"/robots.txt": Response(404), **(answers or {})}

    def fault(request):
        answer = answers.get(request.target, page())
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        return answer(request) if callable(answer) else answer

    return Server(Site(generate(0, threads=3)), host, fault=fault, **options)


def urls(server, *targets):
    return [f"{server.origin}/{target}" for target in targets]


def kinds(results):
    return [result.kind for result in results]


def targets(server):
    return [request.target for request in server.pages]


def gaps(requests):
    return [later.at - earlier.at for earlier, later in pairwise(requests)]
