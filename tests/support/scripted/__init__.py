"""Test forums that need scripts. Each is a Server's `fault`, and notes every side effect.

forum = ReactForum(Site(generate(threads=6)), routing="memory", paging="more")
with forum.serve() as server:
    assert not differences(forum.site, crawler.crawl(server.url).records)
assert not forum.side_effects
"""

from tests.support.scripted.base import small_site
from tests.support.scripted.react import MenuForum, ReactForum
from tests.support.scripted.rewritten import Endless, Frameset, Postback, ScriptLinks

__all__ = [
    "Endless",
    "Frameset",
    "MenuForum",
    "Postback",
    "ReactForum",
    "ScriptLinks",
    "small_site",
]
