"""Find a page's lists, and of several in the same rows, the one that holds the titles."""

from forumspider.learning.button_rows import button_rows
from forumspider.learning.link_rows import Entry, entries_of
from forumspider.learning.links import columns, link_groups
from forumspider.learning.lists import LinkList
from forumspider.learning.outline import Outline
from forumspider.learning.url_patterns import (
    compiled,
    identity_pattern,
    is_vague,
    sparing,
)
from forumspider.urls import SessionIds, target_of

_MAX_LISTS, _BESIDE_A_DATE = 14, 10


def find_lists(outline: Outline, sessions: SessionIds) -> list[LinkList]:
    """The page's lists. Of several links in the same rows, one is the title."""
    candidates: list[list[Entry]] = []
    for group in link_groups(outline, sessions):
        for links in columns(group):
            entries = entries_of(links)
            # Links whose text is a date lead to the last post of some other link's thread.
            if entries and 2 * sum(_shows_date(outline, e) for e in entries) <= len(entries):
                candidates.append(entries)
    candidates += button_rows(outline, sessions)
    candidates.sort(
        key=lambda found: -sum(min(e.row.size, 99) + 99 * (e.row.dates > 0) for e in found)
    )
    lists = [found for entries in candidates[:_MAX_LISTS] if (found := _as_list(outline, entries))]
    kept: list[LinkList] = []
    for found in sorted(lists, key=lambda found: _precedence(found, lists), reverse=True):
        is_section = any(_is_section(found, other) for other in lists)
        if not is_section and not any(_is_inside(found, other) for other in kept):
            kept.append(found)
    return kept


def _shows_date(outline: Outline, entry: Entry) -> bool:
    """A title's tooltip may tell when the thread began."""
    if not entry.anchor.dates:
        return False
    if entry.is_card:
        start, end = outline.dates.find(entry.title) or (0, 0)
        return end > 0 and len(entry.title) - (end - start) < _BESIDE_A_DATE
    text = entry.anchor.text
    return any(map(str.isdigit, text)) or outline.dates.find(text) is not None or len(text) < 10


def _as_list(outline: Outline, entries: list[Entry]) -> LinkList | None:
    pattern = identity_pattern((entry.url for entry in entries), outline.document.url)
    # One link that is just a word is a page of the site, not a row.
    if pattern is None or (len(entries) == 1 and is_vague(pattern)):
        return None
    search = compiled(pattern).search
    matching = [entry for entry in entries if search(target_of(entry.url))]
    pattern = sparing(pattern, outline.document.url, (entry.url for entry in matching))
    return LinkList(outline, matching, pattern) if matching else None


def _precedence(found: LinkList, lists: list[LinkList]) -> float:
    """A row's title comes before its other links; an index names the last thread after it."""
    # The first rows may be those of sub-boards, in a table of the same build.
    middle = found.entries[len(found.entries) // 2].anchor
    follows = any(
        other is not found
        and other.appeal > 0.3
        and len(other.entries) >= 0.8 * len(found.entries)
        and any(
            entry.anchor.order < middle.order and part.holds(middle)
            for entry, record in zip(other.entries, other.records, strict=True)
            for part in record
        )
        for other in lists
    )
    return found.score * (0.2 if follows else 1)


def _is_section(found: LinkList, inner: LinkList) -> bool:
    """Its links only head groups of another list's rows, as categories do."""
    if len(inner.entries) <= len(found.entries) or inner.appeal < 0.3:
        return False
    # Replies that nest under an opening post have times too, and links of its own shape.
    if not (inner.counters or (inner.times and not inner.fits([found.pattern]))):
        return False
    # Boards whose rows name their sub-boards have times of their own.
    if 2 * sum(e.row.dates for e in inner.entries) < sum(e.row.dates > 0 for e in found.entries):
        return False
    held = [e.row for e in inner.entries[:8] if any(o.row.holds(e.row) for o in found.entries)]
    is_own_link = any(row.holds(entry.anchor) for row in held for entry in found.entries)
    return 2 * len(held) > min(len(inner.entries), 8) and not is_own_link


def _is_inside(found: LinkList, other: LinkList) -> bool:
    sample = found.entries[:8]
    return 2 * sum(other.holds(entry.anchor) for entry in sample) > len(sample)
