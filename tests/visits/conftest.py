import pytest

from tests.support.forum import generate
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite


@pytest.fixture
def crawled():
    """`site, bench = crawled(**settings)`: a plain forum that has had its first visit."""

    def make(forum=None, **settings):
        site = PlainSite(forum or generate(threads=60), **settings)
        bench = Bench(site)
        assert bench.visit().report.new_posts == len(site.forum.posts)
        site.forum.advance(hours=2)
        return site, bench

    return make
