"""A seeded forum that tests can change between crawls, and that knows the right answer.

site = Site(generate(threads=20), language=GERMAN)
with Server(site) as server:
    assert not differences(site, crawler.crawl(server.url).records)
    post = site.forum.reply(site.forum.threads[101])
    assert not differences(site, crawler.crawl(server.url).records, [post])
"""

from tests.support.forum.addresses import Place
from tests.support.forum.fetcher import Fetcher
from tests.support.forum.front import HANG_UP, Request
from tests.support.forum.model import Forum
from tests.support.forum.seeding import generate, next_day
from tests.support.forum.server import Server
from tests.support.forum.site import Response, Site
from tests.support.forum.truth import differences

__all__ = [
    "HANG_UP",
    "Fetcher",
    "Forum",
    "Place",
    "Request",
    "Response",
    "Server",
    "Site",
    "differences",
    "generate",
    "next_day",
]
