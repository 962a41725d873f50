"""Spans are bounded from below, less one gap, as a busy server may log its first request late."""

import ssl
import threading
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.forum import Response
from tests.support.probe import kinds, page, probe, probe_sites, serve, targets, urls


def span(requests):
    return requests[-1].at - requests[0].at


def test_two_sites_on_one_host_share_its_pace(crawler):
    with serve() as one, serve() as two:
        visits = ([*urls(server, ""), urls(server, 1, 2, 3)] for server in (one, two))
        probe_sites(crawler, *visits, DOWNLOAD_DELAY=0.2)
    requests = sorted(one.log + two.log, key=lambda request: request.at)
    assert len(requests) == 10
    assert span(requests) >= 8 * 0.2


def test_a_sites_rate_replaces_the_delay_but_yields_to_crawl_delay(crawler):
    robots = Response(200, {}, b"User-agent: *\nCrawl-delay: 0.4\n")
    with serve({"/robots.txt": robots}) as server:
        probe(crawler, *urls(server, ""), urls(server, 1, 2, 3), rate=100, DOWNLOAD_DELAY=600)
    assert span(server.log) >= (4 - 1) * 0.4


def test_retry_after_pauses_the_whole_host_which_then_stays_slower(crawler):
    with serve({"/1": [page(status=429, Retry_After="2"), page()]}) as server:
        results = probe(
            crawler,
            *urls(server, ""),
            urls(server, *range(1, 12)),
            CONCURRENT_REQUESTS_PER_DOMAIN=1,
        )
    assert set(kinds(results)) == {"page"}
    _, refused, *after = server.pages
    assert after[0].at - refused.at >= 2
    assert after[-1].at - refused.at >= 2 + 10 * 0.1


def test_a_pause_given_as_a_date_is_read_against_the_servers_clock(crawler):
    busy = page(
        status=503,
        Date="Tue, 05 Mar 2024 10:00:00 GMT",
        Retry_After="Tue, 05 Mar 2024 10:00:01 GMT",
    )
    with serve({"/": [busy, page()]}) as server:
        assert kinds(probe(crawler, *urls(server, ""))) == ["page"]
    assert span(server.pages) >= 1


def test_a_host_that_asks_for_a_long_pause_is_left_for_later(crawler):
    with serve({"/1": page(status=429, Retry_After="86400")}) as server:
        results = probe(crawler, *urls(server, "", 1, 2))
    assert kinds(results) == ["page", "left", "left"]
    assert "24 hours" in results[1].text
    assert targets(server) == ["/", "/1"]


def test_a_paused_host_holds_up_no_other(crawler):
    done = threading.Event()

    def refuse_until_the_other_is_done(_):
        return page() if done.is_set() else page(status=429, Retry_After="1")

    answers = {f"/{number}": refuse_until_the_other_is_done for number in range(4)}
    with (
        serve(answers, "127.0.0.2") as paused,
        serve({"/29": lambda _: done.set() or page()}, "127.0.0.3") as other,
    ):
        visits = [*urls(paused, ""), urls(paused, *range(4))], urls(other, *range(30))
        results = probe_sites(crawler, *visits, CONCURRENT_REQUESTS=1)
    assert {result.kind for visit in results for result in visit} == {"page"}


def test_a_certificate_that_nobody_vouches_for_is_refused(crawler, tmp_path):
    with serve(tls=self_signed(tmp_path)) as server:
        [result] = probe(crawler, server.url)
        assert result.text == "the certificate is not valid"
        assert not server.log
        assert kinds(probe(crawler, server.url, DOWNLOAD_VERIFY_CERTIFICATES=0)) == ["page"]


def self_signed(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
        .add_extension(names, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := folder / "server.pem").write_bytes(secret + certificate.public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context
