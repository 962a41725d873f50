"""From an address to a reader: a stored profile, the user's, a shipped one, or learning."""

from dataclasses import dataclass

from forumspider.pages.document import Fetch
from forumspider.pages.reader import Reader
from forumspider.pages.records import BoardRow, ThreadRow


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
    raise NotImplementedError
