from tests.support.forum import Response
from tests.support.probe import HTML, kinds, page, probe, serve, targets, urls

WHOLE = page("<p>one</p><p>two</p>")


def html(text, **headers):
    return Response(200, HTML | headers, text.encode())


def test_a_page_that_came_cut_short_is_fetched_again(crawler):
    cuts = [
        html("<html><body><p>one</p>"),
        html("<html><body><p>on"),
        html("<ht"),
        html(""),
        html('{"posts": [{"text": "on'),
        html("<html><body>", **{"Content-Length": "500", "Connection": "close"}),
    ]
    with serve({f"/{number}": [cut, WHOLE] for number, cut in enumerate(cuts)}) as server:
        results = probe(crawler, *urls(server, *range(len(cuts))))
    assert {result.text for result in results} == {WHOLE.body.decode()}


def test_a_page_that_always_breaks_off_fails(crawler):
    with serve({"/cut": html("<html><body><p>one</p>Fatal error on line 7")}) as server:
        results = probe(crawler, *urls(server, "", "cut"), RETRY_TIMES=1)
    assert results[1].text == "the page came cut short"


def test_a_site_may_leave_out_its_end_tags(crawler):
    answers = {f"/{name}": html(f"<!DOCTYPE html><p>{name}") for name in "abcde"}
    with serve(answers) as server:
        assert kinds(probe(crawler, *urls(server, *"abcde"))) == ["page"] * 5
    assert targets(server)[-3:] == ["/c", "/d", "/e"]
