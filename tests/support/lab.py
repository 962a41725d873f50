"""The forum lab, which lies beside the checkout: recorded engines, and a scorer for crawls."""

import re
import sys
from hashlib import sha1
from html.parser import HTMLParser
from importlib import import_module
from types import SimpleNamespace

import pytest

from tests.support.crawling import ROOT

FOLDER = ROOT.parent / "shared" / "lab"
SITES = sorted(path.parent.name for path in FOLDER.glob("sites/*/site.json"))
needs_lab = pytest.mark.skipif(not SITES, reason="the forum lab is not at ../shared/lab")
VISITS = {"first": 0, "quiet": 0, "next day": 1}
CLASS = re.compile(r"""(\sclass\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)


def script(name):
    """One of the lab's scripts. They import each other by their bare names."""
    sys.path.insert(0, str(FOLDER))
    try:
        return import_module(name)
    finally:
        sys.path.remove(str(FOLDER))


def replay(name, *, scrambled=False):
    """A server for one site, to use in a `with` block. `move_to(epoch)` clears its log."""
    site, base = script("recording").Site(name), script("serve").Replay

    class Scrambled(base):
        def find(self, target):
            found = super().find(target)
            is_html = found and any("text/html" in value for value in found.headers.values())
            if not is_html:
                return found
            return type(found)(found.status, found.headers, scramble(found.body))

    return (Scrambled if scrambled else base)(site)


def visits(crawler, name, *, only_first=False, scrambled=False, **arguments):
    """Crawl a site as the lab's run.py does, and return each visit's figures by its name.

    The site's zone is given, unless `timezone=None`.
    """
    figures = {}
    with replay(name, scrambled=scrambled) as server:
        arguments = {"timezone": server.site.info["timezone"], **arguments}
        arguments = {key: value for key, value in arguments.items() if value is not None}
        for visit, epoch in VISITS.items():
            server.move_to(epoch)
            result = crawler.crawl(server.url, **arguments)
            scores = script("score").score(server.site, result.records, epoch)
            figures[visit] = Figures(**scores, requests=len(server.log), result=result)
            if only_first:
                break
    return figures


class Figures(SimpleNamespace):
    """The columns of the lab's README, and the crawl's `result`."""

    @property
    def effort(self):
        return self.requests / self.floor


def wrong_offsets(name, records):
    """The times that state an offset, and yet are not the post's true time."""
    site, score = script("recording").Site(name), script("score")
    truth = {post["key"]: post for thread in site.truth["threads"] for post in thread["posts"]}
    return [
        (time, truth[key]["posted_at"])
        for record in records
        if re.search(r"T.*[Z+-]", time := record["posted_at"] or "")
        for key in truth.keys() & score.KEY.findall(record["text"])
        if not score.time_is_right(time, truth[key], site, 0)
    ]


def scramble(body):
    """Replace each class name by one that means nothing, the same on every page."""
    # Latin-1 keeps every byte, whatever the page's encoding.
    text = body.decode("latin-1")
    finder = _StartTags()
    finder.feed(text)
    lines = text.split("\n")
    for (line, column), tag in reversed(finder.tags):
        # A tag may span lines, but a new tag has as many of them as the old one.
        end = line + tag.count("\n")
        span = "\n".join(lines[line - 1 : end])
        span = span[:column] + CLASS.sub(_rename, tag) + span[column + len(tag) :]
        lines[line - 1 : end] = span.split("\n")
    return "\n".join(lines).encode("latin-1")


class _StartTags(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags = []

    def handle_starttag(self, tag, attrs):
        if "class" in dict(attrs):
            self.tags.append((self.getpos(), self.get_starttag_text()))


def _rename(attribute):
    def meaningless(name):
        return "c" + sha1(name[0].encode()).hexdigest()[:7].translate(_DIGITS_TO_LETTERS)

    return attribute[1] + re.sub(r"""[^\s"']+""", meaningless, attribute[2])


_DIGITS_TO_LETTERS = str.maketrans("0123456789", "ghijklmnop")
