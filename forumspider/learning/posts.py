"""Learn how a thread's pages mark up their posts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise, takewhile
from math import sqrt

from forumspider.learning import hints, post_body
from forumspider.learning.chrome import is_chrome
from forumspider.learning.mining import Record, around_namesakes, regions
from forumspider.learning.outline import INLINE, Node, Outline
from forumspider.learning.post_author import Author, Clues, choose_author
from forumspider.learning.post_identity import PostId, choose_id, choose_permalink
from forumspider.learning.quotes import quote_selector
from forumspider.learning.selectors import field_selector, record_selector, removal_selector, steps
from forumspider.learning.slots import Slot, Table
from forumspider.learning.time_slots import choose_time
from forumspider.learning.trimmings import (
    edit_note,
    loose_labels,
    not_the_authors,
    signature_separator,
)
from forumspider.pages.fields import first, value
from forumspider.pages.posts import locate
from forumspider.pages.profile import Field, PostRule

_RECORDS_A_PAGE, _REGIONS_A_PAGE = 9, 6


@dataclass
class PostTable:
    """Records, and the slots in which they would be posts."""

    table: Table
    outlines: Sequence[Outline]
    body: Slot
    author: Author | None
    time: Slot | None
    score: float
    forward: float = 0.5
    """The share of steps down the page that go forward in time."""
    total: int = 1
    """Records on the page, of which the table holds a sample."""

    def rule(self, opening: bool = False) -> PostRule:
        rule = self._rule(opening)
        misread = list(self._misread(rule)) if self.time and not opening else []
        return self._rule(opening, misread) if misread else rule

    def _misread(self, rule: PostRule) -> Iterator[Node]:
        """What shares the records' markup in part: a side box, or an opening post above them."""
        members = list(self.table.roots[0].nodes.values())
        for outline in self.outlines:
            is_above = True
            for entry in locate(outline.document, [rule]):
                parts = [node for raw in entry.record if (node := outline.by_id.get(raw.mem_id))]
                if not parts or parts[0] in members:
                    is_above = False
                elif not (value(entry.record, rule.id) or any(part.dates for part in parts)) or (
                    is_above and rule.author and not value(entry.record, rule.author)
                ):
                    yield parts[0]

    def _rule(self, opening: bool, impostors: Sequence[Node] = ()) -> PostRule:
        table, author, body = self.table, self.author, self.body
        record = record_selector(
            table, body, self.outlines, lambda node: node.dates > 0 or not self.time, impostors
        )

        def selector(slot: Slot | None) -> str | None:
            return field_selector(slot, record) if slot else None

        # An opening post may go by its thread's number, which a reply could share.
        post_id = (
            choose_id(table, author, len(self.outlines))
            if len(table.records) > 1 and not opening
            else None
        )
        removed = list(not_the_authors(body, self.time, author))
        note = edit_note(body, self.time, self.outlines[0].dates)
        removed += filter(None, [note])
        quote = quote_selector(
            list(body.nodes.values()),
            [slot.marks for slot in removed],
            set(author.names.values()) if author else (),
        )
        remove = tuple(removal_selector(slot, record) for slot in removed)
        rule = signature_separator(body, author)
        return PostRule(
            record=record,
            span=table.span,
            body=self._body_selector(record),
            author=self._author_field(record),
            time=self._time_selector(record),
            id=_id_field(post_id, record) if post_id else None,
            permalink=selector(choose_permalink(table, post_id, self.time)),
            remove=tuple(dict.fromkeys(remove)),
            labels=loose_labels(removed, len(body.nodes)),
            signature_after=_rule_selector(rule, record) if rule else None,
            quote=quote,
            edit_note=selector(note),
            opening=opening,
        )

    def _author_field(self, record: str) -> str | Field | None:
        if self.author is None:
            return None
        if self.author.pattern or self.author.attribute or self.author.is_loose:
            return Field(
                selector=field_selector(self.author.slot, record),
                attribute=self.author.attribute,
                own_text=self.author.is_loose,
                pattern=self.author.pattern,
            )
        slot = self.author.slot.widest()
        selector = field_selector(slot, record, self.body)
        if selector.startswith("a.") and " " not in selector:
            # A guest's name often has the class of a member's, without the link.
            selector = self._either(selector, f"span{selector[1:]}")
        rest = self._without(selector)
        names = Clues(set(self.author.names.values()))
        other = choose_author(rest, None, self.outlines[0].dates, names) if rest else None
        # A guest's name, or one beside no avatar, may stand in other markup at much the same place.
        if other and not other.pattern and abs(other.slot.place - self.author.slot.place) < 12:
            return self._either(selector, field_selector(other.slot.widest(), record))
        return selector

    def _body_selector(self, record: str) -> str:
        selector = _or_unwrapped(field_selector(self.body, record), self.body, record)
        rest = self._without(selector)
        other = post_body.choose_body(rest, None, None) if rest else None
        # An opening post may share its replies' frame, but not the name of their body.
        if other and other.slot.marks and other.slot.depth and not other.slot.first.dates:
            is_prose = other.slot.first.flow > 40 and other.slot.place > self.body.place - 12
            return (
                self._either(selector, field_selector(other.slot, record)) if is_prose else selector
            )
        return selector

    def _time_selector(self, record: str) -> str | None:
        if self.time is None:
            return None
        selector = field_selector(self.time, record, self.body)
        rest = self._without(selector)
        other = choose_time(rest, self.outlines[0].dates, [0] * len(rest.records)) if rest else None
        if other and abs(other[0].place - self.time.place) < 12:
            return self._either(selector, field_selector(other[0], record))
        return selector

    def _without(self, selector: str) -> Table | None:
        """The records in which the selector finds nothing."""
        rest = [r for r in self.table.records if first([n.raw for n in r], selector) is None]
        return Table(rest) if rest else None

    def _either(self, selector: str, other: str) -> str:
        """Both selectors, unless the second would hide what the first finds."""
        both = f"{selector}, {other}"
        for record in self.table.records:
            parts = [node.raw for node in record]
            if (found := first(parts, selector)) is not None and found != first(parts, both):
                return selector
        return both


def _or_unwrapped(selector: str, body: Slot, record: str) -> str:
    """Bare wrappers within a named body may be left out of a trusted member's posts."""
    frames = list(takewhile(lambda slot: slot is not body.widest().parent, body.lineage()))
    if body.marks or len(frames) < 3 or not frames[-1].marks:
        return selector
    wrapper = steps(frames[-2].tag, frames[-2].marks)[0]
    return f"{selector}, {field_selector(frames[-1], record)}:not(:has(> {wrapper}))"


def _rule_selector(rule: Slot, record: str) -> str:
    if rule.tag != "hr":
        is_box = not rule.marks and any(child.tag == "hr" for child in rule.children)
        return f"{rule.tag}:has(> hr:first-child)" if is_box else field_selector(rule, record)
    # Another rule may close every post's heading, and the words are below that one.
    siblings = rule.parent.children if rule.parent else []
    above = [s for s in siblings if s.tag == "hr" and s.support == 1 and s.place < rule.place]
    return "hr ~ " * len(above) + "hr"


def _id_field(post_id: PostId, record: str) -> Field:
    selector = field_selector(post_id.slot, record)
    return Field(selector=selector, attribute=post_id.attribute, pattern=post_id.pattern)


def as_posts(
    found: Sequence[tuple[Outline, Record]], clues: Clues, others: Sequence[Node] = ()
) -> PostTable | None:
    """Try the records, which may come from several pages, as posts. `others` are not theirs."""
    outlines = list({id(outline): outline for outline, _ in found}.values())
    dates = outlines[0].dates
    records, foreign = [record for _, record in found], set(map(id, others))
    table = Table(records, lambda node: id(node) not in foreign) if others else _table(records)
    timed = partial(choose_time, table, dates, [id(page) for page, _ in found], clues.time_marks)
    time, forward = timed() or (None, 0.5)
    author = choose_author(table, time, dates, clues)
    body = post_body.choose_body(table, time, author)
    if body is None:
        return None
    # Where posts are short, the whole frame may pass for the time, and with it a date in the words.
    if time and time is not body.slot and time.holds(body.slot):
        time, forward = timed(body.slot) or (time, forward)
    # A name inside the body is likelier a mention or a quote's header, unless the time is too.
    if author and body.slot.holds(author.slot):
        outside = choose_author(table, time, dates, clues, body.slot)
        is_heading = (
            body.slot.holds(time)
            and author.slot is not body.slot
            and (author.score >= 5 or outside is None)
        )
        is_sure = author.score >= 6 and author.slot.support == 1 and author.slot is not body.slot
        if not is_heading and not (is_sure and (outside is None or outside.score < 4)):
            author = outside
    root = table.roots[0]
    score = (
        body.prose
        * (time.support if time else 0.3)
        * (min(author.score / 6, 1.2) if author else 0.2)
        * (0.7 + 0.3 * forward)
        * (1.2 if hints.POST.search(root.words) else 1)
        * (0.3 if is_aside(root.first) else 1)
    )
    return PostTable(table, outlines, body.slot, author, time, score, forward)


def _table(records: list[Record]) -> Table:
    """A reply that nests in a post is a record of its own, and no part of that post."""
    starts = {id(record[0]) for record in records}
    model = records[0][0]
    nests = any(
        a[0].holds(b[0]) and a[0].raw.parser is b[0].raw.parser for a, b in pairwise(records)
    )
    if not nests:
        return Table(records)
    name = model.tag, model.marks[:1]
    return Table(
        records, lambda n: id(n) not in starts and not (n.marks and (n.tag, n.marks[:1]) == name)
    )


def is_aside(node: Node) -> bool:
    """In a column or a box beside the page's own content."""
    *boxes, page = [node, *node.ancestors()]
    return any(
        box.size < 0.85 * page.size
        if box.tag in ("aside", "footer", "dialog") or "modal" in box.words
        else 2 * box.size < page.size and bool(box.marks and hints.ASIDE.search(box.words))
        for box in boxes
    )


def repeated_posts(outline: Outline, clues: Clues) -> list[PostTable]:
    """Each repeated structure on the page that could be its posts, likeliest first."""
    found = regions(outline, lambda node: node.dates > 0)
    inner = [records for records in around_namesakes(outline) if not _is_known(records, found)]
    tables = _tables(outline, found + inner, clues)
    # Siblings keep their ids and headings, which frames found from the inside may leave out.
    starts = {id(records[0]) for records in inner}
    framed = {t.body.marks[:1] for t in tables if id(t.table.records[0]) not in starts and t.author}
    for table in tables:
        if id(table.table.records[0]) in starts and table.body.marks[:1] in framed:
            table.score *= 0.4
    if not any(table.author for table in tables):
        tables += _tables(outline, regions(outline, _is_worded), clues)
    for table in tables:
        if any(_comments_on(table, other) for other in tables):
            table.score /= 100
    return sorted(tables, key=lambda table: table.score, reverse=True)


def _is_worded(node: Node) -> bool:
    return node.size - node.linked > 20 and node.end > node.order + 2


def _is_known(inner: list[Record], found: list[list[Record]]) -> bool:
    """Some region has a record of its own around each of these."""
    first, last = inner[0][0], inner[-1][0]
    for records in found:
        if len(records) >= len(inner):
            holders = [r for r in records for part in r if part.holds(first) or part.holds(last)]
            if len(holders) > 1 and holders[0] is not holders[-1]:
                return True
    return False


def _comments_on(remarks: PostTable, posts: PostTable) -> bool:
    """Remarks hang under one of several longer posts, as under a question and its answers."""
    if remarks is posts or not (posts.time and posts.author and posts.body.support == 1):
        return False
    if posts.body.marks[:1] == remarks.body.marks[:1] or posts.score < 4:
        return False
    first, last = remarks.table.records[0][0], remarks.table.records[-1][0]
    for body in posts.body.nodes.values():
        frames = (frame for frame in body.ancestors() if frame.holds(first) and frame.holds(last))
        shared = next(frames, None)
        if shared and body.end < first.order and body.flow > 40:
            return sum(map(shared.holds, posts.body.nodes.values())) == 1 or any(
                part.holds(first) for record in posts.table.records for part in record
            )
    return False


def _is_same_region(records: list[Record], table: PostTable) -> bool:
    """They lie within the posts already found, one in each, so they are only parts of them."""
    if not (table.author and table.time and table.score > 25):
        return False
    pairs = list(zip(records, table.table.records, strict=False))
    return all(len(a) <= len(b) and any(part.holds(a[0]) for part in b) for a, b in pairs)


def _are_siblings(records: list[Record]) -> bool:
    return len({id(record[0].parent) for record in records}) == 1


def _tables(outline: Outline, found: list[list[Record]], clues: Clues) -> list[PostTable]:
    def bulk(records: list[Record]) -> float:
        return sum(sqrt(sum(n.size - n.linked for n in record)) for record in records)

    def is_own(records: list[Record]) -> bool:
        parts = (part for record in records[:_RECORDS_A_PAGE] for part in record)
        return not is_chrome(outline, parts, clues.elsewhere)

    # Records that are no siblings may share a class with a side box's rows.
    found = [
        own
        for records in found
        if (own := records if _are_siblings(records) else [r for r in records if is_own([r])])[1:]
    ]
    tables: list[PostTable] = []
    for records in islice(filter(is_own, sorted(found, key=bulk, reverse=True)), _REGIONS_A_PAGE):
        best = max(tables, key=lambda table: table.score, default=None)
        # The best so far may yet turn out to be remarks, if they are only a line or two each.
        if best and bulk(records) < best.score and best.body.tag not in INLINE:
            break
        if any(_is_same_region(records, table) for table in tables):
            continue
        sample = records[:_RECORDS_A_PAGE]
        if table := as_posts([(outline, record) for record in sample], clues):
            table.score *= len(records) / len(sample)
            table.total = len(records)
            tables.append(table)
    return tables
