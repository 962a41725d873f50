"""From an address to a reader: a stored profile, the user's, a shipped one, or learning."""

from dataclasses import dataclass, field

import msgspec

from forumspider.corrections.file import LEARN, Corrections, corrections_in
from forumspider.corrections.reader import CorrectedReader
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
    notes: list[str] = field(default_factory=list)
    """Why this reader was chosen, in sentences."""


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
    corrections = corrections_in(profile)
    if saved is not None:
        reader = _reader(msgspec.json.decode(saved, type=Profile), corrections, timezone)
        return Opening(reader, _entry(reader, address, ""))
    first = await fetch(Route(address))
    notes: list[str] = []
    if corrections is None:
        from forumspider.engines.site_choice import choose_for_site

        chosen = await choose_for_site(first, fetch, notes, learn=profile == LEARN)
    else:
        from forumspider.corrections.applying import FROM_FILE, for_site

        chosen = await for_site(corrections, first, fetch)
        notes.append(FROM_FILE)
    reader = _reader(chosen, corrections, timezone)
    heading = first.tree.css_first("h1") or first.tree.css_first("title")
    name = " ".join(heading.text().split()) if heading else ""
    return Opening(reader, _entry(reader, first.url, name), notes)


def _reader(profile: Profile, corrections: Corrections | None, timezone: str | None) -> Reader:
    if corrections is None:
        return AdaptiveReader(profile, timezone)
    return CorrectedReader(profile, timezone, corrections.given)


def _entry(reader: Reader, address: str, title: str) -> BoardRow | ThreadRow | None:
    url = without_fragment(SessionIds().strip(address))
    if key := reader.thread_key(url):
        return ThreadRow(key, url, Route(url), title)
    if (key := reader.board_key(url)) and key != reader.board_key(reader.home):
        return BoardRow(key, url, Route(url), title)
    return None
