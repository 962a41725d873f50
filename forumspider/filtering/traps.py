"""URLs of which a site can make any number."""

import re
from collections import Counter

from forumspider.pages.paging import counts_pages
from forumspider.urls import target_of
from forumspider.urls.wording import wording_of

LONGEST_URL = 2000
REPEATS = 4
"""Of one word in a path. `/forum/forum/forum/` may be a board called Forum."""
BARREN_RUN = 3
"""Links are not followed beyond so many pages in a row that brought nothing new."""
FARM_LINKS = 100
"""New links on a page with no posts or rows."""

_CALENDAR = re.compile(r"calendar|kalender|calendrier|calendario|(?:day|week|month)view|year|month")
_DATED_END = re.compile(r"[/=](?:19|2\d)\d\d[/-][01]?\d(?:[/-][0-3]?\d)?/?(?:$|[&;])")
_NESTED = re.compile(r"%2525", re.IGNORECASE)


def is_growing(url: str) -> bool:
    """A relative link that resolves ever deeper, or a link that wraps its own page's URL."""
    path, _, query = target_of(url).partition("?")
    if path.count("/") >= REPEATS:
        words = Counter(part for part in path.split("/") if part and not part.isdecimal())
        if max(words.values(), default=0) >= REPEATS:
            return True
    return len(path) > LONGEST_URL or bool(_NESTED.search(query))


def is_calendar(url: str) -> bool:
    words = wording_of(url)
    named = (*words.commands, *words.names, *words.segments)
    return any(map(_CALENDAR.fullmatch, named)) or bool(_DATED_END.search(url))


def is_paged(url: str) -> bool:
    words = wording_of(url)
    return any(counts_pages(word.rstrip("0123456789")) for word in (*words.names, *words.segments))
