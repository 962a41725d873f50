"""One page, as one profile reads it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from forumspider.learning.dates import guess_language
from forumspider.learning.time_format import time_format
from forumspider.pages import fields
from forumspider.pages.dates.reader import shown_text
from forumspider.pages.document import Document
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.pages.records import Page

_TIMES_A_PAGE = 40


@dataclass
class Reading:
    document: Document
    profile: Profile
    page: Page
    notes: list[str] = field(default_factory=list)
    """Why this profile was chosen, in sentences."""


def read_page(document: Document, profile: Profile, timezone: str | None = None) -> Reading:
    """Read a page of unknown type."""
    reader = ProfileReader(profile, timezone)
    page = reader.read_thread(document)
    return Reading(document, profile, page if page.posts else reader.read_list(document))


def with_dates(profile: Profile, documents: Sequence[Document]) -> Profile:
    """Learns whichever of the language, the order of a date and the zone the profile lacks."""
    given = profile.dates
    found = time_format(profile, documents, given.language or _language(profile, documents))
    dates = given if given.order else found
    return replace(
        profile, dates=replace(dates, language=found.language, zone=given.zone or found.zone)
    )


def _language(profile: Profile, documents: Sequence[Document]) -> str | None:
    selectors = [rule.time for rule in profile.posts]
    selectors += [rule.last_time for rule in (*profile.threads, *profile.boards)]
    anywhere = ", ".join(filter(None, selectors))
    roots = [document.tree.root for document in documents if document.tree.root is not None]
    times = [node for root in roots for node in fields.every([root], anywhere)[:_TIMES_A_PAGE]]
    declared = roots[0].attrs.get("lang") or roots[0].attrs.get("xml:lang") if roots else None
    return guess_language(declared, [shown_text(node) for node in times])
