"""Turn a list into a rule: which slots hold a row's last post, its counts and its board."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from forumspider.learning import hints
from forumspider.learning.hints import is_harmless
from forumspider.learning.link_rows import Entry
from forumspider.learning.lists import LinkList, counting, row_numbers
from forumspider.learning.outline import Node
from forumspider.learning.post_author import shared_start
from forumspider.learning.selectors import field_selector, record_selector, steps
from forumspider.learning.slots import Slot
from forumspider.learning.time_slots import rising
from forumspider.learning.url_patterns import compiled
from forumspider.pages import fields
from forumspider.pages.profile import Count, Field, RowRule
from forumspider.urls import target_of, without_fragment

_QUERY_WORD = re.compile(r"[?&;](\w+=[a-z_]+)")
_NUMBER = re.compile(r"\d+")

Names = Mapping[int, str]
"""By the number of their row."""


class RowFields:
    def __init__(self, found: LinkList) -> None:
        self.list = found
        self.row = record_selector(found.table, found.link, [found.outline], self._has_title)
        self.time = self._last_time()

    @cached_property
    def _records(self) -> list[fields.Record]:
        return [[part.raw for part in record] for record in self.list.table.records]

    def board_rule(self) -> RowRule:
        rule = self._rule()
        columns = sorted(self.columns(), key=lambda column: sum(column[1].values()))
        counters = tuple(map(self._selector, self.list.counters[:4]))
        if len(columns) > 2 and _counts_views(views := columns[-1][0].selector):
            columns, counters = columns[:-1], tuple(one for one in counters if one != views)
        # Of a board's two totals the lesser counts threads.
        totals = [count for count, _ in columns] if len(columns) == 2 else [None, None]
        return replace(
            rule,
            description=self._description(),
            # One number alone may count threads, and so be blind to replies.
            counters=counters if len(columns) > 1 else (),
            threads=totals[0],
            posts=totals[1],
        )

    def thread_rule(self, posts: Count | None = None, wrote_last: Names | None = None) -> RowRule:
        if self.is_threaded():
            return RowRule(row=self.row, link="a[href]", pinned=self._pinned(), replies="a[href]")
        return replace(self._rule(wrote_last), posts=posts, pinned=self._pinned())

    def count_by(self, totals: Mapping[int, int]) -> Count | None:
        """The column that gives these rows' known lengths, with or without the opening post."""
        best: tuple[int, Count] | None = None
        for count, values in self.likely_replies():
            gaps = Counter(total - values[n] for n, total in totals.items() if n in values)
            plus = 1 if gaps[1] >= gaps[0] or 0 in values.values() else 0
            # A thread of one post may show no number.
            shown = sum(total > 1 or n in values for n, total in totals.items())
            if 2 * gaps[plus] > shown and (best is None or gaps[plus] > best[0]):
                best = gaps[plus], self.hiding_zero(replace(count, plus=plus), totals)
        return best[1] if best else None

    def hiding_zero(self, count: Count, totals: Mapping[int, int], is_habit: bool = False) -> Count:
        """It does if no row tells of one post, and those with no number are of such threads."""
        stated = [fields.count(row, count) for row in self._records]
        bare = {number for number, posts in enumerate(stated) if posts is None}
        lengths = {totals[number] for number in bare & totals.keys()}
        is_likely = lengths or 9 * len(bare) > len(stated) or (is_habit and bare)
        hides = is_likely and 1 not in stated and lengths <= {1}
        return replace(count, hides_zero=True) if hides else count

    def proven_count(self, rules: Iterable[RowRule]) -> Count | None:
        """One page cannot prove which column counts replies, but a proven selector may fit."""
        for rule in rules:
            shown = rule.posts and replace(rule.posts, hides_zero=False)
            found = [fields.count(record, shown) is not None for record in self._records]
            if rule.posts and "nth-" not in rule.posts.selector and 2 * sum(found) >= len(found):
                return rule.posts
        return None

    def other_views(self, entry: Entry) -> Iterator[tuple[str, str]]:
        """Further links in the row to the same thread, each as a selector and this row's URL."""
        search, outline = compiled(self.list.pattern).search, self.list.outline
        own, number = search(target_of(entry.url)), self.list.entries.index(entry)
        for slot in self.list.table.slots:
            node = slot.nodes.get(number)
            url = without_fragment(outline.document.link(node.href) or "") if node else ""
            match = search(target_of(url)) if url and url != entry.url else None
            if own and match and match.groups() == own.groups() and is_harmless(url):
                name = _QUERY_WORD.search(url.replace(entry.url.rpartition("?")[2], ""))
                yield f'a[href*="{name[1]}"]' if name else self._selector(slot), url

    def columns(self) -> Iterator[tuple[Count, dict[int, int]]]:
        """Each column of numbers, with its value in each row that has one."""
        for slot in self.list.counters:
            found = {number: row_numbers(node) for number, node in counting(slot).items()}
            # A number that follows the title is counted from the end: a title may have its own.
            is_titled = slot.holds(self.list.title)
            for index in [-1] if is_titled else range(min(max(map(len, found.values())), 3)):
                cells = {n: row[index] for n, row in found.items() if row and index < len(row)}
                values = {n: cell for n, cell in cells.items() if cell is not None}
                if values and len(cells) >= 0.6 * len(found):
                    yield Count(selector=self._selector(slot), index=index), values

    def likely_replies(self) -> list[tuple[Count, dict[int, int]]]:
        """Columns, the likeliest to count replies first: there are fewer of those than views."""

        def rank(column: tuple[Count, dict[int, int]]) -> tuple[int, float]:
            count, values = column
            hinted = _counts_views(count.selector)
            coverage = len(values) / len(self.list.table.records)
            is_constant = len(set(values.values())) == 1 < len(values)
            return hinted + 2 * is_constant + (coverage < 0.8), sum(values.values()) / len(values)

        return sorted(self.columns(), key=rank)

    def is_threaded(self) -> bool:
        """Rows nest lists of links to further pages of the same kind: one page for each reply."""
        outline, search = self.list.outline, compiled(self.list.pattern).search
        replies: list[tuple[str, ...]] = []
        for entry in self.list.entries:
            own, nested = search(target_of(entry.url)), set()
            for node in outline.below(entry.row):
                url = node.size > 3 and outline.document.link(node.href)
                other = search(target_of(url)) if url else None
                if own and other and _is_peer(own, other) and _nests(entry.row, node):
                    nested.add(other.groups())
            replies += nested
        # A reply is in one row, where a member or a tag is in many.
        return len(set(replies)) > 0.8 * len(replies)

    def distinct_names(self) -> int:
        """How many different people the rows name."""
        slots = [slot for slot in self.list.table.slots if slot.first.size and _is_member(slot)]
        slot = self._last_author() or next(iter(slots), None)
        return len(set(slot.texts.values())) if slot else 0

    def _rule(self, wrote_last: Names | None = None) -> RowRule:
        link, end = self.list.link, self.list.entries[0].appendix
        title = self.list.title if self.list.entries[0].heading else None
        author, last = self._last_author(wrote_last), self._last_link()
        return RowRule(
            row=self.row,
            span=self.list.table.span,
            link=self._selector(link) if link and link.support > 0.95 else self._loose_link(),
            title=self._selector(title) if title else None,
            after_title=_counted_from_the_end(end) if end else None,
            last_time=self._selector(self.time) if self.time else None,
            last_author=self._name_field(author.widest()) if author else None,
            last_link=self._selector(last) if last else None,
        )

    def _name_field(self, slot: Slot) -> str | Field:
        """Leaves out a word such as "by" that shares the name's element."""
        label = shared_start(list(slot.texts.values())).rpartition(" ")[0]
        selector = self._selector(slot)
        return (
            Field(selector=selector, pattern=f"^(?:{re.escape(label)} )?(.+)")
            if label
            else selector
        )

    def _loose_link(self) -> str:
        anchors = [entry.anchor for entry in self.list.entries]
        marks = [mark for mark in anchors[0].marks if all(mark in a.marks for a in anchors)]
        return steps("a", marks)[0]

    def _selector(self, slot: Slot) -> str:
        return field_selector(slot, self.row)

    def _has_title(self, row: Node) -> bool:
        search, link = compiled(self.list.pattern).search, self.list.outline.document.link
        nodes = self.list.outline.below(row)[:300]
        urls = (link(node.href) for node in nodes if node.size or self.list.entries[0].heading)
        return any(url and search(target_of(url)) for url in urls)

    def _last_time(self) -> Slot | None:
        """Of a row's times the last post's is the latest, and it falls down the list."""
        times = self.list.times
        latest: dict[int, float] = {}
        for _, read in times:
            for number, moment in read.items():
                latest[number] = max(latest.get(number, moment.timestamp), moment.timestamp)

        def score(index: int) -> float:
            slot, read = times[index]
            newest = sum(m.timestamp + m.precision > latest[n] for n, m in read.items())
            falling = 1 - rising([read[number].timestamp for number in sorted(read)])
            exact = sum(moment.precision <= 60 for moment in read.values()) / len(read)
            return 3 * newest / len(latest) + falling + 0.5 * exact + slot.place / 1000

        return times[max(range(len(times)), key=score)][0] if times else None

    def _near_time(self, reach: int) -> list[Slot]:
        time, title = self.time, self.list.title
        if time is None:
            return []
        near = [
            slot
            for slot in self.list.table.slots
            if slot.support >= 0.8 * time.support and slot.distance(time) <= reach
            if not (title and (slot.holds(title) or title.holds(slot)))
        ]
        return sorted(near, key=lambda slot: (slot.distance(time), abs(slot.place - time.place)))

    def _last_author(self, known: Names | None = None) -> Slot | None:
        def is_name(slot: Slot) -> bool:
            counts = any(slot.holds(counter) for counter in self.list.counters)
            if slot.tag == "sup":
                return False
            if not 0 < slot.typical_size <= 30 or not slot.first.own or counts:
                return False
            texts = [text for n, text in slot.texts.items() if not slot.nodes[n].dates]
            named = [text for text in texts if not re.match(r"\d[\d,.]*(?:\s|[kK]?$)", text)]
            return len(named) == len(slot.nodes) and len(set(named)) > 1

        names = [slot for slot in self._near_time(6) if is_name(slot) and _agrees(slot, known)]
        return next(filter(_is_member, names), names[0] if names else None)

    def _last_link(self) -> Slot | None:
        titles = {entry.anchor.href for entry in self.list.entries}
        link = self.list.outline.document.link

        def score(slot: Slot) -> int:
            hrefs = [node.href or "" for node in slot.nodes.values()]
            url = link(hrefs[0])
            if not url or len(set(hrefs) - titles) < len(hrefs) or re.search(r"\d{10}", hrefs[0]):
                return 0
            title = self.list.entries[next(iter(slot.nodes))].url
            tells_more = set(_NUMBER.findall(hrefs[0])) - set(_NUMBER.findall(title))
            if not tells_more or hints.is_member(url):
                return 0
            return 1 + bool(re.search(r"#\D*\d", hrefs[0])) + slot.holds(self.time)

        anchors = [slot for slot in self._near_time(5) if slot.tag == "a" and score(slot)]
        return max(anchors, key=score, default=None)

    def _description(self) -> str | Field | None:
        link = self.list.title

        def words(slot: Slot) -> list[str]:
            """A description may be bare text in the element that holds the title."""
            nodes = slot.nodes.values()
            return [node.own if slot.holds(link) else node.prose(200) for node in nodes]

        slots = [
            slot
            for slot in self.list.table.slots
            if link and slot.distance(link) <= 5 and not link.holds(slot)
            if not any(node.dated for node in slot.nodes.values())
            if not any(counter is slot for counter in self.list.counters)
            if len(slot.nodes) == 1 or len(set(words(slot))) > 1
        ]
        best = max(slots, key=lambda slot: sum(map(len, words(slot))), default=None)
        if best is None or max(map(len, words(best))) < 10:
            return None
        selector = self._selector(best)
        return Field(selector=selector, own_text=True) if best.holds(link) else selector

    def _pinned(self) -> str | None:
        rows = [entry.row for entry in self.list.entries]
        for node in self.list.outline.below(rows[0]):
            for mark in node.marks:
                if hints.PINNED.search(mark) and rows[-1].raw.css_first(mark) is None:
                    return mark
        return None


def _counted_from_the_end(part: Node) -> str:
    turn = part.parent.children[::-1].index(part) + 1 if part.parent else 1
    return f"a > {steps(part.tag, part.marks)[0]}:nth-last-child({turn})"


def _counts_views(selector: str) -> bool:
    return bool(hints.VIEWS.search(selector.replace("thread", "")))


def _agrees(slot: Slot, known: Names | None) -> bool:
    """A starter's name does not. One row may be out of date, and a long name cut short."""
    texts = slot.texts
    wrong = [n for n, name in (known or {}).items() if n in texts and name[:6] not in texts[n]]
    return len(wrong) <= len(known or {}) // 4


def _is_member(slot: Slot) -> bool:
    links = (s.first.href for s in list(slot.lineage())[:3])
    return any(href and hints.is_member(href) for href in links)


def _is_peer(own: re.Match[str], other: re.Match[str]) -> bool:
    """Another page of the kind. A name in another folder may be a member's or a tag's."""
    folders = {(m.string[: m.start(1)], m.string.rstrip("/").count("/")) for m in (own, other)}
    return other.groups() != own.groups() and (own[1].isdecimal() or len(folders) == 1)


def _nests(row: Node, node: Node) -> bool:
    between = [frame for frame in node.ancestors() if frame.depth > row.depth]
    return any(frame.tag == row.tag for frame in between) and row.tag in ("li", "div", "dd", "ul")
