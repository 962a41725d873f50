from tests.support.probe import page, probe, serve, urls

REFRESH = "<meta http-equiv='refresh' content='0; url=/forum/'>"


def test_a_stub_is_followed_and_a_real_page_is_not(crawler):
    with serve({"/": page(REFRESH), "/thread": page(REFRESH + "words " * 1000)}) as server:
        results = probe(crawler, *urls(server, "", "thread"))
    assert [result.url for result in results] == urls(server, "forum/", "thread")
