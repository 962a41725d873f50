"""Responses and pages as WARC records, without their credentials."""

from http.client import responses
from io import BytesIO
from urllib.parse import urlsplit

from msgspec import json
from scrapy import Request
from scrapy.http import Response
from warcio.recordbuilder import RecordBuilder
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeaders

from forumspider.archiving.credentials import Scrubber
from forumspider.archiving.notes import PAGE_FIELD, SITE_FIELD, PageNote, SiteNote
from forumspider.archiving.warc_file import VERSION
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.urls import target_of

# The body is kept as it was after the transfer: whole and unpacked.
_OF_THE_TRANSFER = ("content-length", "transfer-encoding")

_builder = RecordBuilder(VERSION)


def page_records(route: Route, document: Document, scrub: Scrubber) -> list[ArcWarcRecord]:
    """A page that a browser drew was never sent as it is, so it is a resource."""
    note = _noted(PageNote(_plain(route, scrub), document.fetched_at))
    source = document.source
    if isinstance(source, Response):
        return exchange_records(source, scrub, note)
    text = scrub.text(document.text).encode()
    return [_record(scrub.url(document.url), "resource", text, "text/html; charset=utf-8", note)]


def missing_record(route: Route, scrub: Scrubber) -> ArcWarcRecord:
    note = _noted(PageNote(_plain(route, scrub), missing=True))
    return _record(scrub.url(route.url), "metadata", b"outcome: no such page\r\n", "", note)


def site_record(site: SiteNote) -> ArcWarcRecord:
    return _record(site.home, "metadata", json.encode(site), "application/json", {SITE_FIELD: "1"})


def exchange_records(
    response: Response, scrub: Scrubber, fields: dict[str, str] | None = None
) -> list[ArcWarcRecord]:
    """The redirects that led to the response, the response, and its request."""
    request, url = response.request, scrub.url(response.url)
    assert request is not None
    body = scrub.data(response.body) if fields else response.body
    headers = [h for h in scrub.headers(response.headers) if h[0].lower() not in _OF_THE_TRANSFER]
    answer = _response(url, response.status, headers, body, fields)
    return [*_redirects(request, scrub), answer, _request(request, answer, scrub)]


def _redirects(request: Request, scrub: Scrubber) -> list[ArcWarcRecord]:
    """Scrapy keeps only the address and status of each."""
    urls = [*map(scrub.url, request.meta.get("redirect_urls", ())), scrub.url(request.url)]
    statuses = [
        one if one in responses else 302 for one in request.meta.get("redirect_reasons", ())
    ]
    return [
        _response(url, status, [("Location", target)], b"")
        for url, target, status in zip(urls, urls[1:], statuses, strict=False)
    ]


def _response(
    url: str,
    status: int,
    headers: list[tuple[str, str]],
    body: bytes,
    fields: dict[str, str] | None = None,
) -> ArcWarcRecord:
    line = f"{status} {responses.get(status, 'Unknown')}"
    http = StatusAndHeaders(line, [*headers, ("Content-Length", str(len(body)))], "HTTP/1.1")
    return _record(url, "response", body, "", fields, http)


def _request(request: Request, answer: ArcWarcRecord, scrub: Scrubber) -> ArcWarcRecord:
    url = answer.rec_headers["WARC-Target-URI"]
    headers = [("Host", urlsplit(url).netloc), *scrub.headers(request.headers)]
    http = StatusAndHeaders(f"GET {target_of(url)} HTTP/1.1", headers, is_http_request=True)
    fields = {"WARC-Concurrent-To": answer.rec_headers["WARC-Record-ID"]}
    return _record(url, "request", b"", "", fields, http)


def _plain(route: Route, scrub: Scrubber) -> Route:
    return Route(scrub.url(route.url), route.steps)


def _noted(note: PageNote) -> dict[str, str]:
    return {PAGE_FIELD: json.encode(note).decode()}


def _record(
    url: str,
    kind: str,
    content: bytes,
    content_type: str,
    fields: dict[str, str] | None,
    http: StatusAndHeaders | None = None,
) -> ArcWarcRecord:
    return _builder.create_warc_record(
        url,
        kind,
        payload=BytesIO(content),
        length=len(content),
        warc_content_type=content_type,
        warc_headers_dict=fields,
        http_headers=http,
    )
