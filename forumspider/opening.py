"""From an address to a reader: a stored profile, the user's, a shipped one, or learning."""

from dataclasses import dataclass

import msgspec

from forumspider.learning.adaptive import AdaptiveReader
from forumspider.pages.document import Fetch
from forumspider.pages.profile import Profile
from forumspider.pages.reader import Reader
from forumspider.pages.records import BoardRow, ThreadRow
from forumspider.routes import Route
from forumspider.urls import SessionIds, without_fragment


@dataclass
class Opening:
    reader: Reader
    entry: BoardRow | ThreadRow | None = None
    """The board or thread that the address names; None for the whole forum."""


async def open_site(
    address: str,
    fetch: Fetch,
    *,
    saved: str | None = None,
    profile: str | None = None,
    timezone: str | None = None,
) -> Opening:
    """With `saved` (an earlier `Reader.saved`), nothing is fetched.

    `profile` is "learn", the text of a profile file, or None. `fetch` should remember its
    pages, since the visit will want them again. Raises CrawlError if there is no forum.
    """
    if saved is not None:
        reader = AdaptiveReader(msgspec.json.decode(saved, type=Profile), timezone)
        return Opening(reader, _entry(reader, address, ""))
    from forumspider.learning.survey import survey

    first = await fetch(Route(address))
    reader = AdaptiveReader(await survey(first, fetch), timezone)
    heading = first.tree.css_first("h1") or first.tree.css_first("title")
    name = " ".join(heading.text().split()) if heading else ""
    return Opening(reader, _entry(reader, first.url, name))


def _entry(reader: Reader, address: str, title: str) -> BoardRow | ThreadRow | None:
    url = without_fragment(SessionIds().strip(address))
    if key := reader.thread_key(url):
        return ThreadRow(key, url, Route(url), title)
    if (key := reader.board_key(url)) and key != reader.board_key(reader.home):
        return BoardRow(key, url, Route(url), title)
    return None
