from tests.support.forum import HANG_UP
from tests.support.probe import gaps, kinds, page, probe, serve, targets, urls


def test_passing_faults_are_retried_ever_later(crawler):
    with serve({"/": [page(status=500), page(status=429), page(status=502), page()]}) as server:
        assert kinds(probe(crawler, server.url)) == ["page"]
    assert all(gap >= least for gap, least in zip(gaps(server.pages), (0.1, 1, 0.4), strict=True))


def test_a_reset_is_retried(crawler):
    with serve({"/": [HANG_UP, HANG_UP, page()]}) as server:
        assert kinds(probe(crawler, server.url)) == ["page"]


def test_a_lasting_fault_is_named_and_a_missing_page_is_not_retried(crawler):
    with serve({"/bad": page(status=500), "/gone": page(status=404)}) as server:
        results = probe(crawler, *urls(server, "bad", "gone"), RETRY_TIMES=2)
    assert [r.text for r in results] == ["HTTP 500 Internal Server Error", "HTTP 404 Not Found"]
    assert targets(server) == ["/bad"] * 3 + ["/gone"]
