"""The board or thread that an address names, from its first page on."""

import re
from collections.abc import Iterator

from forumspider.pages.document import Document
from forumspider.pages.fields import text_of
from forumspider.pages.reader import Reader
from forumspider.pages.records import BoardRow, ThreadRow
from forumspider.routes import Route
from forumspider.urls import SessionIds, host_of, target_of, without_fragment

Entry = BoardRow | ThreadRow

_NUMBER, _WORD = re.compile(r"\d{1,12}"), re.compile(r"[^\W\d_]+")


def entry_at(reader: Reader, address: str) -> Entry | None:
    """None for the whole forum."""
    url = without_fragment(SessionIds().strip(address))
    if key := reader.thread_key(url):
        return ThreadRow(key, url, Route(url), "")
    if (key := reader.board_key(url)) and key != reader.board_key(reader.home):
        return BoardRow(key, url, Route(url), "")
    return None


def may_be_later_page(entry: Entry) -> bool:
    return any(_numbers(target_of(entry.url).replace(entry.key, "", 1)))


def entry_on(reader: Reader, page: Document) -> Entry | None:
    """The page gives the title, and leads back to the first one if it is a later one."""
    if (entry := entry_at(reader, page.url)) is None:
        return None
    key_of = reader.thread_key if isinstance(entry, ThreadRow) else reader.board_key
    links = [(url, text) for url, text in _site_links(page) if key_of(url) == entry.key]
    entry.title = _title(page, [text for _, text in links])
    if may_be_later_page(entry):
        entry.url = _first_page(entry.url, links)
        entry.route = Route(entry.url)
    return entry


def _site_links(page: Document) -> Iterator[tuple[str, str]]:
    from forumspider.learning.single_page import page_sessions

    clean = SessionIds(page_sessions(page)).strip
    for anchor in page.tree.css("a[href]"):
        url = page.link(anchor.attrs.get("href"))
        if url and host_of(url) == host_of(page.url):
            yield without_fragment(clean(url)), text_of(anchor)


def _title(page: Document, labels: list[str]) -> str:
    """Some themes keep the main heading for the site's own name, but the tab has both."""
    tab, heading = (node and text_of(node) for node in map(page.tree.css_first, ("title", "h1")))
    echoed = [label for label in labels if _WORD.search(label) and label in (tab or "")]
    return max(echoed, key=len, default="") or heading or tab or ""


def _first_page(own: str, links: list[tuple[str, str]]) -> str:
    """Of the addresses of one board or thread, that with the lowest numbers."""
    words = set(_WORD.findall(own))
    # A new word may ask for something else: the latest post, the next thread, a print view.
    plain = [url for url, text in links if text == "1" or words.issuperset(_WORD.findall(url))]
    return min([own, *sorted(plain, key=len)], key=_weight)


def _weight(url: str) -> int:
    return sum(_numbers(target_of(url)))


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in _NUMBER.findall(text)]
