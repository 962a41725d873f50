"""Check what an index seems to count against a board's own list."""

from collections.abc import Iterable

from msgspec.structs import replace

from forumspider.learning.view import View
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader

_SHARED_NOTICES = 5
"""A list may show so many announcements that its board does not count."""


def without_false_counts(profile: Profile, lists: Iterable[View], index: View) -> Profile:
    """A board lists more threads than its row seems to state, so that number counts members."""
    reader = ProfileReader(profile)
    rows = reader.read_list(index.document).boards
    stated = {r.key: r.listing.threads for r in rows if r.listing and r.listing.threads is not None}
    pages = (reader.read_list(view.document) for view in lists if stated)
    shown = ((page.key or "", sum(not row.pinned for row in page.threads)) for page in pages)
    if all(count <= stated.get(key, count) + _SHARED_NOTICES for key, count in shown):
        return profile
    rules = (replace(rule, threads=None, posts=None, counters=()) for rule in profile.boards)
    return replace(profile, boards=tuple(rules))
