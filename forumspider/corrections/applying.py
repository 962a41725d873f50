"""Complete a user's profile for a site or a page, and refuse one that does not read it."""

import logging
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from forumspider.corrections.file import Corrections
from forumspider.corrections.matching import Miss, post_misses, row_misses
from forumspider.corrections.syntax import fault, selectors
from forumspider.engines.page_choice import choose_for_page
from forumspider.engines.reading import Reading, read_page, with_dates
from forumspider.engines.registry import MARKERS, shipped
from forumspider.engines.site_choice import choose_for_site
from forumspider.engines.tour import Tour, take_tour
from forumspider.failures import CrawlError, Outcome
from forumspider.pages.document import Document, Fetch
from forumspider.pages.profile import Profile
from forumspider.urls import host_of

logger = logging.getLogger(__name__)

FROM_FILE = "The profile is the file's, with what it leaves open filled in."


async def for_site(corrections: Corrections, first: Document, fetch: Fetch) -> Profile:
    """Raises CrawlError(BAD_ARGUMENT), naming what matches nothing."""
    home = corrections.given.get("home")
    if isinstance(home, str) and host_of(home) != host_of(first.url):
        raise fault(f"has its home at {home}, on another site; correct or remove the key 'home'")
    profile = corrections.over(await _base(corrections, first, fetch))
    tour = await take_tour(profile, first, fetch)
    for miss in _misses(tour):
        if _is_given(miss, corrections):
            raise miss.error()
    if not tour.profile.home:
        raise fault(f"finds no list of boards or threads from {first.url}; give the key 'home'")
    if tour.threads:
        _warn_of_idle(corrections, [reading.document for reading in tour.readings])
    return tour.profile


async def _base(corrections: Corrections, first: Document, fetch: Fetch) -> Profile:
    try:
        return Profile() if corrections.is_whole else await choose_for_site(first, fetch, [])
    except CrawlError as error:
        if error.outcome not in (Outcome.NOT_A_FORUM, Outcome.LOGIN_NEEDED):
            raise
        if corrections.reads_threads:
            return Profile()
        cure = " To do without learning, the profile needs thread_id, threads and posts."
        raise CrawlError(error.outcome, f"{error}{cure}") from None


def _misses(tour: Tour) -> Iterator[Miss]:
    """From the top down, since a fault higher up keeps the tour from the pages below."""
    profile = tour.profile
    fronts = [reading.document for reading in tour.fronts]
    lists = [reading.document for reading in tour.lists[::-1]]
    yield from row_misses(profile, "boards", [*fronts[::-1], *lists])
    if lists or not profile.boards:
        yield from row_misses(profile, "threads", [*lists, *fronts])
    if tour.threads:
        yield from post_misses(profile, [reading.document for _, reading in tour.threads])


def _is_given(miss: Miss, corrections: Corrections) -> bool:
    section = miss.place.partition("[")[0].partition(".")[0]
    return corrections.is_whole or section in corrections.given


def _warn_of_idle(corrections: Corrections, pages: Sequence[Document]) -> None:
    """A few pages need show no edit note or attachment, so such a miss cannot be refused."""
    name = corrections.given.get("name")
    stock = msgspec.to_builtins(shipped(name)) if isinstance(name, str) and name in MARKERS else {}
    proven = {selector for _, selector in selectors(stock)}
    for place, selector in selectors(corrections.given):
        if selector not in proven and all(page.tree.css_first(selector) is None for page in pages):
            message = "The profile's %s, %r, matches nothing on the %d pages tried."
            logger.warning(message, place, selector, len(pages))


def for_page(corrections: Corrections, document: Document) -> Reading:
    """One page may be a login form or an empty board, so only a readable one can fault a file."""
    automatic = None if corrections.reads_threads else choose_for_page(document)
    if automatic:
        corrections = _without_idle_amendments(corrections, automatic.profile)
    profile = corrections.over(automatic.profile if automatic else Profile())
    if profile.home and host_of(profile.home) != host_of(document.url):
        profile = replace(profile, root="/")
    reading = read_page(document, with_dates(profile, [document]))
    reading.notes = [FROM_FILE]
    if reading.page.type == "other" or any(_page_misses(reading.profile, reading)):
        automatic = automatic or choose_for_page(document)
        if not any(_page_misses(automatic.profile, automatic)):
            for miss in _page_misses(profile, automatic):
                if _is_given(miss, corrections):
                    raise miss.error()
    return reading


def _without_idle_amendments(corrections: Corrections, base: Profile) -> Corrections:
    """A list's page teaches no rule for posts that could be amended, nor a thread's for rows."""
    sections = {"boards": base.boards, "threads": base.threads, "posts": base.posts}
    unused = [name for name, rules in sections.items() if not rules and corrections.amends(name)]
    return Corrections({k: v for k, v in corrections.given.items() if k not in unused})


def _page_misses(profile: Profile, known: Reading) -> Iterator[Miss]:
    page, documents = known.page, [known.document]
    if page.posts:
        yield from post_misses(profile, documents)
    elif page.type != "other":
        yield from row_misses(profile, "threads" if page.threads else "boards", documents)
