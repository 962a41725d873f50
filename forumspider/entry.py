"""The board or thread that an address names, from its first page on."""

import re
from collections.abc import Iterable, Iterator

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
    every = list(_site_links(page))
    links = [(url, text) for url, text in every if key_of(url) == entry.key]
    entry.title = _title(page, {text for _, text in links}, {text for _, text in every})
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


def _title(page: Document, own: set[str], linked: set[str]) -> str:
    """Some themes keep the main heading for the site's own name, but the tab has both.

    The names of the site and of the boards above are those of links that lead elsewhere.
    """
    tab, heading = (node and text_of(node) for node in map(page.tree.css_first, ("title", "h1")))

    def longest_echo(texts: Iterable[str]) -> str:
        echoed = (text for text in texts if _WORD.search(text) and text in (tab or ""))
        return max(echoed, key=len, default="")

    title = longest_echo(sorted(own)) or longest_echo(t for t in _texts(page) if t not in linked)
    return title or heading or tab or ""


def _texts(page: Document) -> list[str]:
    """Without a breadcrumb's marks, and without the foot, which may name the software."""
    nodes = page.tree.body.traverse(include_text=True) if page.tree.body else ()
    texts = [text for node in nodes if node.is_text_node and (text := text_of(node))]
    return [text.lstrip(":»›>→ ") for text in texts[: len(texts) * 4 // 5 + 1]]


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
