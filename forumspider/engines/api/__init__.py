"""Discourse, Flarum and NodeBB, read through their JSON. Other sites never load the readers."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from forumspider.failures import Outcome, PageError
from forumspider.pages.document import Document, Fetch
from forumspider.pages.reader import Reader
from forumspider.pages.records import Page
from forumspider.routes import Route

if TYPE_CHECKING:
    from forumspider.engines.api.reader import JsonReader

_SAVED = '{"api":'
_PAGE_MARKERS = {
    "discourse": ('content="Discourse', "data-discourse-setup"),
    "flarum": ("flarum-json-payload",),
    "nodebb": ("ajaxify-data",),
}
_JSON_MARKERS = {
    "discourse": ('"post_stream"', '"topic_list"', '"category_list"', '"post_action_types"'),
    "flarum": ('"discussions"', '"tags"', '"posts"'),
    "nodebb": ('"cid"',),
}


async def open_api(first: Document, fetch: Fetch) -> "JsonReader | None":
    """None if the page is from none of the three engines, or if only its HTML can be had."""
    for engine in _suspects(first):
        if home := engine.home_of(first):
            from forumspider.engines.api.probing import find_way

            if reader := await find_way(engine, home, first.url, fetch):
                return reader
    return None


class Trail:
    """A `Fetch` that notes the three engines' pages, to which a blog or a portal may lead."""

    def __init__(self, first: Document, fetch: Fetch) -> None:
        self._fetch, self._tried = fetch, bool(_suspects(first))
        self._pages: list[Document] = []

    async def __call__(self, route: Route) -> Document:
        document = await self._fetch(route)
        if not self._tried and _suspects(document):
            self._pages.append(document)
        return document

    async def open_api(self, home: str | None = None) -> "JsonReader | None":
        """`home` is that of the forum which was found, if one was: no other is opened then."""
        page = next((one for one in self._pages if home in (None, one.url)), None)
        return await open_api(page, self._fetch) if page else None


def restore_api(saved: str) -> "JsonReader | None":
    """None if `saved` is another kind of reader's."""
    if not saved.startswith(_SAVED):
        return None
    from forumspider.engines.api.state import State

    state = State.load(saved)
    return _engine(state.api)(state)


def read_api_page(document: Document) -> Page | None:
    """A JSON response, or a page that embeds one. None if it is neither."""
    for engine in _suspects(document):
        if (reader := engine.for_document(document)) is not None:
            try:
                page = reader.read_thread(document)
            except PageError:
                return Page("other", document.url)
            if page.type != "other" or (page := reader.read_list(document)).type != "other":
                return page
    return None


def rerouting(saved: str | None, reader: Reader) -> Callable[[str], Route] | None:
    """How to reach a stored board's or thread's URL, if `reader` goes another way than `saved`."""
    old, new = restore_api(saved or ""), restore_api(reader.saved)
    if (old and old.way) == (new and new.way):
        return None
    return new.route_to if new else Route


def is_refusal(error: PageError) -> bool:
    """As against a passing fault, which is no reason to settle on a poorer way for good."""
    status = error.status
    busy = status is None or status == 408 or status > 501
    return status != 429 and not (busy and error.outcome is Outcome.UNREACHABLE)


async def has_closed_api(reader: Reader, route: Route, fetch: Fetch) -> bool:
    """The JSON that was read until now is refused, so the site should be opened afresh."""
    if not reader.saved.startswith(_SAVED):
        return False
    try:
        await fetch(route)
    except PageError as error:
        if is_refusal(error) and error.status != 500:
            return True
        raise
    return False


def _suspects(document: Document) -> "list[type[JsonReader]]":
    text = document.text
    markers = _JSON_MARKERS if text[:100].lstrip().startswith("{") else _PAGE_MARKERS
    return [_engine(name) for name, marks in markers.items() if any(m in text for m in marks)]


def _engine(name: str) -> "type[JsonReader]":
    from forumspider.engines.api.discourse import DiscourseReader
    from forumspider.engines.api.flarum import FlarumReader
    from forumspider.engines.api.nodebb import NodebbReader

    return {one.NAME: one for one in (DiscourseReader, FlarumReader, NodebbReader)}[name]
