"""Choose the profile for one page: a shipped one that fits it, or else a learned one."""

from msgspec.structs import replace

from forumspider.engines.additions import STATED_POSTS, with_extras, with_schema_org
from forumspider.engines.doubts import doubt_about, worth
from forumspider.engines.reading import Reading, read_page, with_dates
from forumspider.engines.registry import recognise
from forumspider.learning.single_page import learn_page, page_sessions
from forumspider.pages.document import Document
from forumspider.pages.profile import Profile


def choose_for_page(document: Document, *, learn: bool = False) -> Reading:
    """`learn` ignores the shipped profiles."""
    notes: list[str] = []
    doubted: list[Reading] = []
    for shipped in [] if learn else recognise(document):
        profile = replace(shipped, session_parameters=page_sessions(document))
        reading = read_page(document, with_dates(profile, [document]))
        if (doubt := doubt_about(reading)) is None:
            return _completed(reading, [f"The shipped profile {shipped.name} fits."])
        notes.append(f"The shipped profile {shipped.name} is in doubt: {doubt}.")
        doubted.append(reading)
    profile = learn_page(document)
    for reading in doubted:
        profile = with_extras(profile, reading.profile)
    learned = read_page(document, profile)
    rival = max(doubted, key=worth, default=None)
    if rival and _is_better(rival, learned):
        return _completed(rival, [*notes, "Learning from the page did no better."])
    return _completed(learned, [*notes, "The profile was learned from this page."])


def _is_better(shipped: Reading, learned: Reading) -> bool:
    if shipped.page.type == learned.page.type:
        return worth(shipped) >= worth(learned) > 0
    return bool(shipped.page.posts) or learned.page.type == "other"


def _completed(reading: Reading, notes: list[str]) -> Reading:
    document, profile = reading.document, reading.profile
    if reading.page.type == "other" and "schema.org" in document.text:
        stated = read_page(document, Profile(posts=STATED_POSTS, title="h1"))
        # A page of frequently asked questions is marked up alike, but nobody signs those.
        if any(post.author for post in stated.page.posts):
            reading = stated
            notes.append("The page has no posts but those in its schema.org data.")
    elif (filling := with_schema_org(profile, [reading])) is not profile:
        reading = read_page(document, filling)
        notes.append("Its schema.org data gives authors or times that the markup lacks.")
    reading.notes = notes
    return reading
