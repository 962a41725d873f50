"""Knows a page that stops short although the transfer ended well."""

from scrapy import Request
from scrapy.exceptions import ResponseDataLossError
from scrapy.http import Response

from forumspider.fetching.guest import Guest, guest_of

HEAD_BYTES = 1024
ENDING_BYTES = 16
_LAST_ENDING = "forum_last_ending"


class TruncationMiddleware:
    """HTML may leave out its end tags, so an unclosed page is whole if it comes so twice."""

    def process_response(self, request: Request, response: Response) -> Response:
        is_page = response.status == 200 and not request.meta.get("dont_obey_robotstxt")
        is_page = is_page and not request.meta.get("is_resource")
        if is_page and not _is_whole(response.body, request, guest_of(request)):
            raise ResponseDataLossError(request.url)
        return response


def _is_whole(body: bytes, request: Request, guest: Guest) -> bool:
    if any(body.rfind(end) >= 0 for end in (b"</html", b"</body", b"</HTML", b"</BODY")):
        guest.closes_pages = True
        return True
    head = body[:HEAD_BYTES].lstrip().lower()
    if head.startswith((b"{", b"[")):
        return body.rstrip().endswith((b"}", b"]"))
    ending = body.rstrip()[-ENDING_BYTES:].translate(None, b"0123456789")
    is_fragment = b"<html" not in head and b"<!doctype html" not in head
    if head and is_fragment and (ending.endswith(b">") or not head.startswith(b"<")):
        return True
    if ending in guest.open_endings or (len(guest.open_endings) > 1 and not guest.closes_pages):
        return True
    repeated = request.meta.get(_LAST_ENDING) == ending
    request.meta[_LAST_ENDING] = ending
    if repeated and (ending.endswith(b">") or not guest.closes_pages):
        guest.open_endings.add(ending)
        return True
    return False
