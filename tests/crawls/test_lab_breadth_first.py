"""The URL filters on recorded engines."""

import pytest

from tests.support.crawling import Crawler
from tests.support.lab import SITES, needs_lab, replay, script

pytestmark = needs_lab
LITTLE_NOISE = {"bbpress"}


@pytest.mark.parametrize("name", SITES)
def test_the_filters_keep_the_posts_and_halve_the_requests(tmp_path, name):
    with replay(name) as server:
        result = Crawler(tmp_path / "on").crawl(server.url, spider="breadth_first", filters="on")
        scores = script("score").score(server.site, result.records)
        assert result.code == 0 and scores["coverage"] >= 0.99
        assert not scores["duplicates"] and not scores["junk"]
        if name not in LITTLE_NOISE:
            # The plain crawl need only go far enough to show that it takes twice as many.
            twice = 2 * len(server.log)
            server.move_to(0)
            limit = {"CLOSESPIDER_PAGECOUNT": twice + 10}
            Crawler(tmp_path / "off").crawl(server.url, spider="breadth_first", settings=limit)
            assert len(server.log) >= twice
