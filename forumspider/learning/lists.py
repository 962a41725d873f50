"""A list: links of one URL shape, each in a row of the same build."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, pairwise
from math import log2

from forumspider.learning import hints
from forumspider.learning.chrome import Excerpt, Prints, excerpt_of, is_chrome, prints_of
from forumspider.learning.link_rows import Entry
from forumspider.learning.mining import Record, generalised, with_siblings
from forumspider.learning.outline import HEADINGS, Node, Outline
from forumspider.learning.path_patterns import NOT_A_NUMBER
from forumspider.learning.posts import is_aside
from forumspider.learning.selectors import steps
from forumspider.learning.slots import Slot, Table
from forumspider.learning.time_slots import time_slots
from forumspider.learning.url_patterns import (
    compiled,
    identity_pattern,
    sparing,
    without_folders,
)
from forumspider.pages.fields import link_text, numbers, spaced_text
from forumspider.pages.moment import Moment
from forumspider.urls import target_of

_MAX_ROWS = 30
_PREFIX = re.compile(r"^\w{1,4} ?[:：] ?|^\d[\d,.]* (?=\w+$)")
"""Titles that differ only in it are the same: "Re: ", or the number of "12 topics"."""
_CLOCK = re.compile(r"\d:\d\d")
_DIGIT = re.compile(r"\d")
_LATER_PAGE = re.compile(r"/?[/?](?:[a-z]+[/=-]?)?\d+/?")
_COUNTER_LENGTH, _EXCERPT_LENGTH = 60, 100


@dataclass(eq=False)
class LinkList:
    outline: Outline
    entries: list[Entry]
    pattern: str

    @cached_property
    def table(self) -> Table:
        return Table(self.records[:_MAX_ROWS])

    @cached_property
    def records(self) -> list[Record]:
        """A row's facts may stand in the siblings that follow its title."""
        rows = [entry.row for entry in self.entries]
        tables = [list(run) for _, run in groupby(rows, key=lambda row: row.parent)]
        longest = max(tables, key=len)
        parent = longest[0].parent
        if all(map(_heads_a_row, rows)):
            return [with_siblings(row, 2) for row in rows]
        # A title's tooltip may tell when the thread began.
        is_undated = longest[0].dates == self.entries[rows.index(longest[0])].anchor.dates
        if parent and len(longest) > 2 and is_undated:
            for records in generalised(parent.children, longest):
                if records[0][0] is longest[0] and any(part.dates for part in records[0][1:]):
                    return [with_siblings(row, len(records[0])) for row in rows]
        return [(row,) for row in rows]

    @cached_property
    def link(self) -> Slot | None:
        return self._slot_of({id(entry.anchor) for entry in self.entries})

    def _slot_of(self, nodes: set[int]) -> Slot | None:
        slots = self.table.slots
        votes = [len(nodes.intersection(map(id, slot.nodes.values()))) for slot in slots]
        return slots[votes.index(max(votes))] if any(votes) else None

    @cached_property
    def title(self) -> Slot | None:
        """The link, or the part that names a row which the link wraps or only stands in."""
        entry = self.entries[0]
        if entry.heading:
            return self._slot_of({id(entry.heading) for entry in self.entries})
        if not entry.is_card:
            return self.link
        named = (slot for slot in self.table.slots if slot.texts.get(0) == entry.title)
        return next(named, None)

    @cached_property
    def times(self) -> list[tuple[Slot, dict[int, Moment]]]:
        title, dated = self.title, time_slots(self.table, self.outline.dates)
        found = [(slot, read) for slot, read in dated if not (title and title.holds(slot))]
        # The whole row reads as a time too, if a column of times has gaps.
        whole = (s for s, _ in found if found[1:] and s.holds(title) and not s.first.dated)
        row = next(whole, None)
        return [(slot, read) for slot, read in found if slot is not row]

    @cached_property
    def counters(self) -> list[Slot]:
        """Slots that show numbers of their own and little else."""
        slots = (slot for slot in self.table.slots if _is_counter(slot, self.title))
        return [slot for slot in slots if not _numbers_the_rows(slot)]

    @cached_property
    def prose(self) -> int:
        """How much running text a typical row has."""
        flows = [max(node.flow for node in self.outline.below(e.row)) for e in self.entries[:9]]
        return sorted(flows)[len(flows) // 2]

    @cached_property
    def appeal(self) -> float:
        return appeal([(entry.label, entry.url) for entry in self.entries[:_MAX_ROWS]])

    @cached_property
    def has_facts(self) -> bool:
        """Its rows state times or counts, as no menu does."""
        return bool(self.times or self.counters)

    @cached_property
    def is_vague(self) -> bool:
        """Its URL shape is that of the site's other pages too, such as the one to log in."""
        if "\\d+)" in self.pattern:
            return False
        own, search = {e.anchor.order for e in self.entries}, compiled(self.pattern).search
        urls = (
            self.outline.document.link(a.href) for a in self.outline.anchors if a.order not in own
        )
        return any(url and search(target_of(url)) and hints.SITE_PAGE.search(url) for url in urls)

    @cached_property
    def is_aside(self) -> bool:
        return is_aside(self.entries[0].row)

    @cached_property
    def prints(self) -> Prints:
        """Of the whole page."""
        return prints_of(self.outline)

    def has_rows_like(self, records: Sequence[Record]) -> bool:
        """They have its rows' name and title link, as threads that another page suggests may."""
        row, anchor = self.entries[0].row, self.entries[0].anchor
        if not row.marks or any(r[0].marks[:1] != row.marks[:1] for r in records):
            return False
        search, link = compiled(self.pattern).search, self.outline.document.link
        titles = (r[0].raw.css_first(steps("a", anchor.marks)[0]) for r in records)
        urls = (link(title.attrs.get("href")) or "" for title in titles if title)
        ids = {match.groups() for url in urls if (match := search(target_of(url)))}
        return len(ids) == len(records) > 1

    def excerpt(self, entry: Entry) -> Excerpt | None:
        """What the row shows of its thread's posts. Replies may follow it as its siblings."""
        if self.prose < _EXCERPT_LENGTH:
            return None
        rows = [other.row for other in self.entries[:_MAX_ROWS] if other is not entry]
        end = next((row.order for row in rows if row.order > entry.row.end), entry.row.end + 1)
        return excerpt_of(self.outline, range(entry.row.order, end), rows)

    def compare_with(self, elsewhere: Prints) -> None:
        """A list that a page of another kind shows too is a side box, however it is marked up."""
        if self.is_shown(elsewhere):
            self.is_aside = True
            self.__dict__.pop("score", None)

    def is_shown(self, elsewhere: Prints) -> bool:
        return is_chrome(self.outline, (entry.row for entry in self.entries), elsewhere)

    @cached_property
    def board_pattern(self) -> str:
        urls = [entry.url for entry in self.entries]
        return identity_pattern(urls, self.outline.document.url, nested=True) or self.pattern

    def stand_in_a_board(self, others: Sequence[str]) -> None:
        """The page is one board of several, so its name in the links is no sign of a thread."""
        urls = [entry.url for entry in self.entries]
        pattern = identity_pattern(urls, self.outline.document.url, other_boards=others)
        pattern = self._admitting_numbers(pattern) if pattern else self.pattern
        pattern = sparing(pattern, self.outline.document.url, urls)
        self.pattern = without_folders(pattern, [self.outline.document.url, *others], urls)

    def _admitting_numbers(self, pattern: str) -> str:
        """A title may be a number, such as "2026", if the pager tells pages in another way."""
        link = self.outline.document.link
        here = target_of(self.outline.document.url).rstrip("/")
        urls = ((anchor, link(anchor.href)) for anchor in self.outline.anchors)
        endings = ((a, target_of(url).removeprefix(here)) for a, url in urls if url)
        pages = [(a, end.strip("/")) for a, end in endings if _LATER_PAGE.fullmatch(end)]
        worded = [(a, end) for a, end in pages if not end.isdecimal()]
        is_numbered = any(a.text.isdecimal() for a, _ in worded)
        is_told = is_numbered or 0 < len(worded) == len(pages)
        return pattern.replace(NOT_A_NUMBER, "") if is_told else pattern

    def holds(self, node: Node) -> bool:
        return any(part.holds(node) for record in self.records for part in record)

    @cached_property
    def fits_page(self) -> bool:
        """The page's own URL has the shape of its links."""
        return bool(compiled(self.pattern).search(target_of(self.outline.document.url)))

    def fits(self, patterns: Sequence[str]) -> bool:
        """Most of its links have one of these shapes."""
        targets = [target_of(entry.url) for entry in self.entries]
        fitting = [t for t in targets if any(compiled(p).search(t) for p in patterns)]
        return 2 * len(fitting) > len(targets)

    @cached_property
    def score(self) -> float:
        rows = [entry.row for entry in self.entries]
        dated = sum(any(part.dates for part in record) for record in self.records) / len(rows)
        facts = 0.1 + 0.5 * dated + 0.4 * bool(self.counters)
        extent = log2(1 + len(rows)) * log2(2 + min(self.table.roots[0].typical_size, 200) / 40)
        return self.appeal * facts * extent * (0.3 if self.is_aside or len(rows) == 1 else 1)


def _heads_a_row(row: Node) -> bool:
    """A table's row of one cell, above a row of several that state times or counts."""
    if row.tag != "tr" or len(row.children) > 1 or row.dates:
        return False
    below = with_siblings(row, 2)[-1].children
    return any(cell.dates or cell.own[:1].isdecimal() for cell in below)


def appeal(links: list[tuple[Node, str]]) -> float:
    """How much the links look like titles, rather than names, tags or buttons."""
    texts = [link_text(anchor.raw) for anchor, _ in links]
    stems = {_PREFIX.sub("", text)[:40] for text in texts}
    width = sum(min(len(text.encode()), 40) for text in texts) / len(texts)
    frame = [*links[0][0].children[:1], links[0][0], *islice(links[0][0].ancestors(), 2)]
    return (
        (len(stems) / len(texts)) ** 2
        * sum(any(map(str.isalpha, text)) for text in texts)
        / len(texts)
        * (0.35 + 0.65 * width / 40)
        * (1.3 if any(n.tag in HEADINGS or "title" in n.words for n in frame) else 1)
        * (0.15 if names_members([url for _, url in links]) else 1)
    )


def names_members(urls: list[str]) -> bool:
    return 2 * sum(hints.is_member(url) for url in urls) > len(urls)


def _is_counter(slot: Slot, link: Slot | None) -> bool:
    if slot.support < 0.5 or not slot.typical_size:
        return False
    if link is not None and link.holds(slot):
        return False
    nodes = [node for node in counting(slot).values() if node.size]
    is_titled = slot.holds(link)
    if len(slot.first.own) > 20 if is_titled else slot.typical_size > _COUNTER_LENGTH:
        return False
    own = sum(
        not (node.dated or _CLOCK.search(node.own)) and bool(numbers(node.own)) for node in nodes
    )
    labels = {re.sub(r"[\W\d]+", "", node.own)[:4] for node in nodes}
    return own >= 0.7 * len(nodes) and len(labels) <= max(1, min(3, len(nodes) - 1))


def counting(slot: Slot) -> dict[int, Node]:
    """Its elements, but for those that say zero in words, such as "No replies yet"."""
    worded = {n: node.own for n, node in slot.nodes.items() if not _DIGIT.search(node.own)}
    is_zero = len(set(worded.values())) == 1 and len(worded) < len(slot.nodes) - 2
    return {n: node for n, node in slot.nodes.items() if not (is_zero and worded.get(n))}


def _numbers_the_rows(slot: Slot) -> bool:
    values = [row_numbers(node)[:1] for node in slot.nodes.values()]
    steps = [a[0] is not None and [a[0] + 1] == b for a, b in pairwise(values) if a]
    return len(steps) > 2 and sum(steps) >= 0.7 * len(steps)


def row_numbers(node: Node) -> list[int | None]:
    return numbers(spaced_text(node.raw))
