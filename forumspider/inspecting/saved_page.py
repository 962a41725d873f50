"""A page that was saved to a file."""

from collections import Counter
from pathlib import Path

from w3lib.encoding import html_to_unicode

from forumspider.failures import BadArgument, CrawlError
from forumspider.pages.document import Document
from forumspider.pages.nesting import excess
from forumspider.urls import resolve

_NOWHERE = "http://forum.invalid/"
_OWN_ADDRESS = "link[rel=canonical], meta[property='og:url'], base[href]"


def read_saved(path: Path, url: str | None, max_size: int) -> Document:
    """With no `url`, the page's own word on its address is taken."""
    try:
        with path.open("rb") as file:
            data = file.read(max_size + 1 if max_size else -1)
    except OSError as error:
        raise _refusal(path, f"cannot be read ({error.strerror})") from None
    if len(data) > max_size > 0:
        raise _refusal(path, f"has over {max_size:,} bytes; raise DOWNLOAD_MAXSIZE to read it")
    text = html_to_unicode(None, data)[1]
    if limit := excess(text):
        raise _refusal(path, f"is refused: {limit}")
    if url and not resolve(url, url):
        raise BadArgument(f"--url {url} is no web address; begin with https://.")
    return Document(url or _address(Document(_NOWHERE, text)), text)


def _address(page: Document) -> str:
    for node in page.tree.css(_OWN_ADDRESS):
        stated = node.attrs.get("href") or node.attrs.get("content") or ""
        if url := resolve(stated, stated):
            return url
    links = filter(None, (page.link(anchor.attrs.get("href")) for anchor in page.tree.css("a")))
    sites = Counter(resolve(link, "/") or _NOWHERE for link in links)
    return max(sites, key=sites.__getitem__, default=_NOWHERE)


def _refusal(path: Path, predicate: str) -> CrawlError:
    return BadArgument(f"The file {path} {predicate}.")
