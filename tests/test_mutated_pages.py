"""However a page is damaged, `parse_page` answers. MUTATED_PAGES sets how many are tried."""

import os
import re
from datetime import UTC, datetime
from functools import cache

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forumspider import parse_page
from tests.support.forum import Fetcher
from tests.support.forum.shapes import SHAPES, build

NOW = datetime(2024, 3, 14, 12, tzinfo=UTC)
SPLINTERS = [
    *("<", ">", "</div>", "<table>", "<tr>", "<li>", "<blockquote>", "<pre>", "<svg>", "<x:y>"),
    *("<a href>", '<a href="http://[">9</a>', '<a href="?page=99999999999999999999">2</a>'),
    *('<a href="/²/٣">²</a>', '<base href="x:y">', '<b class="\\ [ 1a ü:" id=\'"\'>', "<frameset>"),
    *('<time datetime="0000-00-00">', '<abbr data-time="-1e99">', "31.02.9999 25:61", "1,2.3K"),
    *("99999999999 years ago", "0001-01-01 00:00 +14:00", "\x00", "\ud800", "\u202e", "&#0;"),
    '<script type="application/ld+json">{"@type":"DiscussionForumPosting","author":[1]}</script>',
]


@cache
def seeds():
    pages = []
    for shape in SHAPES:
        site = build(shape, threads=6)
        fetch, thread = Fetcher(site), next(iter(site.forum.threads.values()))
        home = fetch.get(fetch.url)
        links = [home.link(node.attrs["href"]) for node in home.tree.css("h3 a, b a, dt a")]
        urls = [fetch.url, fetch.url_of("thread", thread), *links[:1]]
        pages += [(url, re.split(r"(?=<)", fetch.get(url).text)) for url in urls]
    return pages


def mutate(pieces, rng):
    pieces = list(pieces)
    for _ in range(rng.randint(1, 12)):
        start = rng.randrange(len(pieces) + 1)
        end = start + rng.choice((1, 1, 2, 5, 40))
        run = pieces[start:end]
        pieces[start:end] = rng.choice(
            [
                [],
                run * rng.randint(2, 9),
                run[::-1],
                [rng.choice(SPLINTERS), *run],
                [piece[: len(piece) // 2] for piece in run],
                [re.sub(r"\d+", rng.choice(("0", "", "9" * 25)), piece) for piece in run],
            ]
        )
    return "".join(pieces)


@settings(
    derandomize=True,
    max_examples=int(os.environ.get("MUTATED_PAGES", "600")),
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.randoms(use_true_random=True))
def test_a_mutated_page_never_crashes(rng):
    url, pieces = rng.choice(seeds())
    page = parse_page(mutate(pieces, rng), url, rng.choice((NOW, None)))
    assert bool(page.posts) == (page.type == "thread")
