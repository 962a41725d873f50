"""The addresses of the files that posts, pages and stylesheets need."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from forumspider.archiving.catalogue import Kind, Wanted
from forumspider.archiving.layout import IMAGES, suffix_of
from forumspider.pages.document import Document
from forumspider.pages.records import Body
from forumspider.urls import SessionIds, host_of, resolve
from forumspider.urls.actions import may_change_something
from forumspider.urls.passwords import split_password
from forumspider.urls.wording import wording_of

LONGEST_URL = 2000
_CSS_URL = re.compile(
    r"""(@import\s{0,9})?url\(\s{0,9}["']?([^"')\s]{1,2000})|@import\s{0,9}["']([^"']{1,2000})""",
    re.IGNORECASE,
)
_SERVES_FILES = re.compile(r"attach|download|upload|file|image|proxy", re.IGNORECASE)
_SESSIONS = SessionIds()


def file_address(url: str) -> str | None:
    """The one address under which a file is fetched and looked up."""
    whole = resolve(url, url) if len(url) <= LONGEST_URL else None
    return whole and _SESSIONS.strip(split_password(whole.partition("#")[0])[0])


def may_be_a_command(url: str) -> bool:
    """Anyone can post an "image" whose address logs its viewer out, or casts a vote."""
    is_file = suffix_of(url) in IMAGES or _SERVES_FILES.search(url.split("/", 3)[-1])
    return not is_file and may_change_something(wording_of(url), "")


def of_post(body: Body) -> Iterator[Wanted]:
    """Smilies and quoted images are in its markup only."""
    urls = [link.url for link in (*body.images, *body.attachments)]
    if "<img" in body.html:
        images = LexborHTMLParser(body.html).css("img")
        urls += [image.attrs.get("data-src") or image.attrs.get("src") or "" for image in images]
    return _wanted(urls, Kind.POSTED)


def of_page(document: Document, *, pictures: bool) -> Iterator[Wanted]:
    """`pictures` are the forum's own: its logo, icons and avatars, but no counter or beacon."""
    tree, host = document.tree, host_of(document.url)
    styles = (document.link(n.attrs.get("href")) for n in tree.css("link[rel~=stylesheet i]"))
    yield from _wanted([url for url in styles if url], Kind.STYLE)
    if pictures:
        images = (document.link(node.attrs.get("src")) for node in tree.css("img[src]"))
        own = [url for url in images if url and host_of(url) == host and suffix_of(url) in IMAGES]
        yield from _wanted(own, Kind.DECORATION)


def of_stylesheet(url: str, css: str, *, imports: bool) -> Iterator[Wanted]:
    for at_import, in_brackets, in_quotes in _CSS_URL.findall(css):
        is_import = bool(at_import or in_quotes)
        reference = in_brackets or in_quotes
        if (imports or not is_import) and not reference.startswith("#"):
            kind = Kind.IMPORTED_STYLE if is_import else Kind.DECORATION
            yield from _wanted([resolve(url, reference) or ""], kind)


def _wanted(urls: list[str], kind: Kind) -> Iterator[Wanted]:
    return (Wanted(url, kind) for url in filter(None, map(file_address, dict.fromkeys(urls))))
