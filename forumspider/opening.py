"""From an address to a reader: a stored profile, the user's, a shipped one, or learning."""

from dataclasses import dataclass, field

import msgspec

from forumspider.corrections.file import LEARN, Corrections, corrections_in
from forumspider.corrections.reader import CorrectedReader
from forumspider.engines.api import Trail, open_api, restore_api
from forumspider.entry import Entry, entry_at, entry_on, may_be_later_page
from forumspider.failures import CrawlError, Outcome, PageError
from forumspider.learning.adaptive import AdaptiveReader
from forumspider.pages.document import Fetch
from forumspider.pages.profile import Profile
from forumspider.pages.reader import Reader
from forumspider.routes import Route


@dataclass
class Opening:
    reader: Reader
    entry: Entry | None = None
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
    """With `saved` (an earlier `Reader.saved`), at most the address itself is fetched.

    `profile` is "learn", the text of a profile file, or None. `fetch` should remember its
    pages, since the visit will want them again. Raises CrawlError if there is no forum.
    """
    corrections = corrections_in(profile)
    if saved is not None and (api := restore_api(saved)):
        return Opening(api, api.entry(address))
    if saved is not None:
        reader = _reader(msgspec.json.decode(saved, type=Profile), corrections, timezone)
        return Opening(reader, await _stored_entry(reader, address, fetch))
    first = await fetch(Route(address))
    if not profile and (api := await open_api(first, fetch)):
        return Opening(api, api.entry(first.url), [api.note])
    notes: list[str] = []
    if corrections is None:
        from forumspider.engines.site_choice import choose_for_site

        trail = Trail(first, fetch)
        try:
            chosen = await choose_for_site(first, trail, notes, learn=profile == LEARN)
        except CrawlError as error:
            unread = not profile and error.outcome is Outcome.NOT_A_FORUM
            if unread and (api := await trail.open_api()):
                return Opening(api, None, [api.note])
            raise
        if not profile and (api := await trail.open_api(chosen.home or first.url)):
            return Opening(api, None, [api.note])
    else:
        from forumspider.corrections.applying import FROM_FILE, for_site

        chosen = await for_site(corrections, first, fetch)
        notes.append(FROM_FILE)
    reader = _reader(chosen, corrections, timezone)
    return Opening(reader, entry_on(reader, first), notes)


def _reader(profile: Profile, corrections: Corrections | None, timezone: str | None) -> Reader:
    if corrections is None:
        return AdaptiveReader(profile, timezone)
    return CorrectedReader(profile, timezone, corrections.given)


async def _stored_entry(reader: Reader, address: str, fetch: Fetch) -> Entry | None:
    entry = entry_at(reader, address)
    if entry is None or not may_be_later_page(entry):
        return entry
    try:
        return entry_on(reader, await fetch(Route(address))) or entry
    except PageError:
        return entry
