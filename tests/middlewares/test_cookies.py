from tests.support.probe import page, probe_sites, serve, urls


def test_a_visit_sends_back_its_own_cookies_and_no_others(crawler):
    answers = {
        "/one": page(status=302, Location="/one/in", Set_Cookie="sid=1; Path=/"),
        "/two": page(Set_Cookie="sid=2; Path=/"),
        "/two/change": page(Set_Cookie="sid=3; Path=/"),
        "/two/out": page(Set_Cookie="sid=; Path=/; Max-Age=0"),
    }
    with serve(answers) as server:
        second = urls(server, "two", "two/change", "two/out", "two/after")
        probe_sites(crawler, urls(server, "one"), second)
    assert {request.target: request.headers.get("cookie") for request in server.pages} == {
        "/one": None,
        "/one/in": "sid=1",
        "/two": None,
        "/two/change": "sid=2",
        "/two/out": "sid=3",
        "/two/after": None,
    }
