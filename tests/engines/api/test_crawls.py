"""The real command, against each engine on a loopback socket."""

import pytest

from tests.support.forum import Response, Server, differences, generate, next_day
from tests.support.json_forums import Discourse, Flarum, Nodebb

each_engine = pytest.mark.parametrize("engine", [Discourse, Flarum, Nodebb])


def site_of(engine, **options):
    forum = generate(threads=45, replies=(0, 1, 2, 0, 20, 1, 3, 2, 60), **options)
    forum.reply(forum.threads[101], "Grüße aus Köln, 你好 🙂")
    return engine(forum, "/talk/")


def crawl(crawler, server, posts=None, url=None):
    server.log.clear()
    result = crawler.crawl(url or server.url)
    assert result.code == 0, result
    assert not differences(server.site, result.records, posts)
    return [request.target for request in server.pages]


@each_engine
def test_under_its_default_robots_txt_a_forum_is_read_through_its_api(crawler, engine):
    site = site_of(engine)
    with Server(site) as server:
        targets = crawl(crawler, server)
        assert [target for target in targets if not site.is_api(target)] == ["/talk/"]
        assert len(crawl(crawler, server, [])) == 2
        crawl(crawler, server, next_day(site.forum))


@each_engine
def test_where_robots_txt_forbids_the_api_the_pages_are_read(crawler, engine):
    site = site_of(engine, oddities=False)
    site.forbid_api()
    with Server(site) as server:
        assert not any(map(site.is_api, crawl(crawler, server)))
        assert not any(map(site.is_api, crawl(crawler, server, next_day(site.forum))))


def test_robots_txt_that_comes_to_forbid_the_api_duplicates_nothing(crawler):
    site = site_of(Discourse, oddities=False)
    with Server(site) as server:
        crawl(crawler, server)
        site.forbid_api()
        assert not any(map(site.is_api, crawl(crawler, server, next_day(site.forum))))
    assert not differences(site, crawler.export().records)


def test_a_discourse_topic_of_2000_posts_given_by_its_address(crawler):
    site = Discourse(generate(threads=3))
    thread = site.forum.new_thread(site.forum.top[0], replies=1999)
    with Server(site) as server:
        targets = crawl(crawler, server, thread.posts, f"{server.url}{site.thread_path(thread)}/70")
    assert sum(target.startswith(f"/t/{thread.id}") for target in targets) == 12


@each_engine
def test_an_old_domain_that_redirects(crawler, engine):
    site = engine(generate(threads=12))
    with Server(site) as old, Server(site) as new:
        crawl(crawler, old)
        old.fault = lambda request: Response(301, {"Location": new.origin + request.target})
        crawl(crawler, new, next_day(site.forum), old.url)
    assert all(one["thread_url"].startswith(new.url) for one in crawler.export().records)
