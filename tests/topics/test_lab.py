"""Real processes with the real model, on every lab site."""

import pytest

from tests.support.crawling import Crawler
from tests.support.lab import SITES, needs_lab, replay
from tests.topics.lab import QUERIES, score

pytestmark = needs_lab


@pytest.mark.parametrize("name", SITES)
def test_recall_precision_and_requests(tmp_path_factory, name):
    with replay(name) as server:
        assert Crawler(tmp_path_factory.mktemp("whole")).crawl(server.url).code == 0
        whole = len(server.log)
        for query, topic in QUERIES.items():
            server.log.clear()
            result = Crawler(tmp_path_factory.mktemp(topic)).crawl(server.url, topic=query)
            figures = score(server.site, result.records, topic)
            assert result.code == 0, result.output
            assert figures.recall >= 0.9, query
            assert figures.precision >= 0.8, query
            assert len(server.log) <= whole / 3, query


def test_the_next_day_keeps_to_the_topic_and_clearing_it_brings_the_rest(crawler):
    with replay("phpbb") as server:
        records = crawler.crawl(server.url, topic="bicycle repair").records
        server.move_to(1)
        update = crawler.crawl(server.url).records
        figures = score(server.site, update, "cycling", epoch=1)
        assert (figures.recall, figures.precision) == (1, 1)
        records += update + crawler.crawl(server.url, topic="").records
        posts = sum(len(thread["posts"]) for thread in server.site.truth["threads"])
        assert len(records) == len({record["post_id"] for record in records}) == posts


def test_chinese_words_match_with_no_model(crawler):
    with replay("discuz") as server:
        result = crawler.crawl(server.url, topic="业余天文", settings={"FORUM_TOPIC_MODEL": ""})
        figures = score(server.site, result.records, "astronomy")
        assert (figures.recall, figures.precision) == (1, 1)
