"""A site behind the crawler's Fetch port, with no socket."""

import asyncio
from urllib.parse import urldefrag, urljoin

from forumspider.failures import PageError
from forumspider.pages.document import Document
from tests.support.forum.front import Front


class Fetcher(Front):
    """`await fetcher(route)` gives a Document, as `forumspider.pages.document.Fetch` does."""

    def __init__(self, site, origin="http://forum.test", *, fault=None):
        super().__init__(site, origin, fault)

    async def __call__(self, route):
        await asyncio.sleep(0)  # Let other fetches start, as a network would.
        return self.get(route.url)

    def get(self, address):
        url = address
        for _ in range(10):
            url = urldefrag(url).url
            if not f"{url}/".startswith(f"{self.origin}/"):
                raise PageError(address, "is on another host")
            status, headers, body = self.answer(url.removeprefix(self.origin) or "/")
            if status == 200:
                return Document(url, body.decode(self.site.settings.encoding), self.site.forum.now)
            if "Location" not in headers:
                reason = f"HTTP {status}" if status else "connection lost"
                raise PageError(address, reason, status or None)
            url = urljoin(url, headers["Location"])
        raise PageError(address, "too many redirects")
