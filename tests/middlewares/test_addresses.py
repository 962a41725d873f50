"""Every name is answered by a stub, and every address that is asked for is loopback."""

from ipaddress import ip_address

import pytest

from forumspider.middlewares.addresses import is_public
from tests.support.probe import kinds, page, probe, serve, urls


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::", "::1", "fe80::1", "fc00::1", "fec0::1"),
        *("::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"),
    ],
)
def test_what_is_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34"])
def test_what_is_public(address):
    assert is_public(ip_address(address))


def test_no_link_or_redirect_reaches_another_private_address(crawler):
    with serve(host="127.0.0.9") as inner:
        by_name = f"http://inner.test:{inner.port}/"
        answers = {
            "/redirect": page(status=302, Location=inner.url),
            "/named": page(status=302, Location=by_name),
            "/refresh": page(f"<meta http-equiv='refresh' content='0; url={inner.url}'>"),
        }
        with serve(answers, "127.0.0.8") as site:
            results = probe(
                crawler,
                *urls(site, "", "redirect", "named", "refresh"),
                *(inner.url, by_name, f"http://[::ffff:127.0.0.9]:{inner.port}/"),
                names={"inner.test": ["127.0.0.9"]},
                ROBOTSTXT_OBEY=0,
            )
    assert kinds(results) == ["page", *["failed"] * 6]
    assert all("private address" in result.text for result in results[1:])
    assert not inner.log


def test_a_redirected_robots_file_is_guarded_too(crawler):
    with (
        serve(host="127.0.0.9") as inner,
        serve({"/robots.txt": page(status=302, Location=inner.url)}, "127.0.0.8") as site,
    ):
        probe(crawler, site.url)
    assert site.log
    assert not inner.log


def test_the_connection_goes_to_the_address_that_was_checked(crawler):
    with serve(host="127.0.0.8") as site, serve(host="127.0.0.9", port=site.port) as inner:
        names = {"forum.test": ["127.0.0.8"], "turncoat.test": ["127.0.0.8", "127.0.0.9"]}
        results = probe(crawler, *(f"http://{name}:{site.port}/" for name in names), names=names)
    assert kinds(results) == ["page", "page"]
    assert not inner.log


def test_an_international_name_that_redirects_to_www(crawler):
    def to_www(request):
        host = request.headers["host"]
        return page() if host.startswith("www.") else page(status=301, Location=f"//www.{host}/")

    names = {"xn--bcher-kva.test": ["127.0.0.8"], "www.xn--bcher-kva.test": ["127.0.0.8"]}
    with serve({"/": to_www}, "127.0.0.8") as site:
        [result] = probe(crawler, f"http://Bücher.test:{site.port}/", names=names)
    assert result.url == f"http://www.xn--bcher-kva.test:{site.port}/"


def test_an_unknown_name(crawler):
    [result] = probe(crawler, "http://nowhere.test/")
    assert (result.outcome, result.text) == ("UNREACHABLE", "the host's name is not known")


def test_behind_a_proxy_names_are_the_proxys_but_private_addresses_stay_shut(crawler):
    with serve() as proxy, serve(host="127.0.0.9") as inner:
        crawler.env |= {"http_proxy": proxy.origin, "no_proxy": None, "NO_PROXY": None}
        results = probe(crawler, "http://forum.test/", inner.url)
    assert kinds(results) == ["page", "failed"]
    assert {request.headers["host"] for request in proxy.log} == {"forum.test"}
