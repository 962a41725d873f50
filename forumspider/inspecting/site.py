"""Read one page by its site's profile, as a crawl would."""

from collections.abc import Mapping

import msgspec

from forumspider.engines.reading import Reading, read_page
from forumspider.failures import CrawlError, Outcome
from forumspider.opening import open_site
from forumspider.pages.document import Document, Fetch
from forumspider.pages.profile import Profile
from forumspider.parsing import choose_reading
from forumspider.routes import Route
from forumspider.store.records import SiteRecord
from forumspider.visits.options import remember

_STORED = "The profile is the one that the store keeps for this site."
_NOT_HTML = "The profile below would serve a crawl only if it were passed with -a profile=FILE."


def stored_reading(
    document: Document, given: Mapping[str, str], site: SiteRecord | None
) -> Reading | None:
    """None unless the store has the site, and no other profile is asked for."""
    if site is None or not site.reader:
        return None
    arguments = remember(site.arguments, given)
    profile = _profile(site.reader)
    if profile is None or arguments.get("profile") != site.arguments.get("profile"):
        return None
    reading = read_page(document, profile, arguments.get("timezone"))
    reading.notes = [_STORED]
    return reading


def page_reading(document: Document, given: Mapping[str, str], *notes: str) -> Reading:
    """With this page as the only evidence."""
    chosen = choose_reading(document, given.get("profile") or None)
    reading = read_page(document, chosen.profile, given.get("timezone") or None)
    reading.notes = [*notes, *chosen.notes]
    return reading


async def site_reading(document: Document, given: Mapping[str, str], fetch: Fetch) -> Reading:
    """Fetches the few pages from which a crawl would choose or learn its profile."""
    pages = {Route(document.url): document}

    async def remembering(route: Route) -> Document:
        if route not in pages:
            pages[route] = await fetch(route)
        return pages[route]

    timezone = given.get("timezone") or None
    try:
        opening = await open_site(
            document.url, remembering, profile=given.get("profile") or None, timezone=timezone
        )
    except CrawlError as error:
        if error.outcome is Outcome.BAD_ARGUMENT:
            raise
        return page_reading(document, given, f"A crawl would end here: {error}")
    if (profile := _profile(opening.reader.saved)) is None:
        return page_reading(document, given, *opening.notes, _NOT_HTML)
    reading = read_page(document, profile, timezone)
    reading.notes = opening.notes
    return reading


def _profile(saved: str) -> Profile | None:
    """None for a reader that is no profile's."""
    try:
        return msgspec.json.decode(saved, type=Profile)
    except msgspec.DecodeError:
        return None
