"""A table of posts, and the rule that reads its like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from selectolax.lexbor import LexborNode

from forumspider.learning import post_body
from forumspider.learning.outline import Node, Outline
from forumspider.learning.post_author import Author, Clues, choose_author
from forumspider.learning.post_identity import PostId, choose_id, choose_permalink
from forumspider.learning.quotes import are_typed, quote_above, quote_selector
from forumspider.learning.selectors import field_selector, record_selector, removal_selector, steps
from forumspider.learning.slots import Slot, Table
from forumspider.learning.time_slots import choose_time
from forumspider.learning.trimmings import (
    edit_note,
    is_label,
    loose_labels,
    not_the_authors,
    signature_separator,
)
from forumspider.pages.fields import first, value
from forumspider.pages.posts import locate
from forumspider.pages.profile import Field, PostRule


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

    def rule(self, opening: bool = False, impostors: Sequence[Node] = ()) -> PostRule:
        rule = self._rule(opening, impostors)
        misread = list(self._misread(rule)) if self.time and not opening else []
        return self._rule(opening, [*impostors, *misread]) if misread else rule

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

    def _rule(self, opening: bool, impostors: Sequence[Node]) -> PostRule:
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
            quote_above=quote_above(list(body.nodes.values())),
            typed_quotes=are_typed(list(body.nodes.values())),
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
        frame, gap, name = selector.rpartition(" ")
        if name.startswith("a."):
            # A guest's name often has the class of a member's, without the link.
            selector = self._either(selector, f"{frame}{gap}span{name[1:]}")
        if (rest := self._without(selector, undated=True)) is None:
            return selector
        labels = self._labels_beside(slot)
        rest = Table(rest.records, lambda node: id(node) not in labels)
        names = Clues(set(self.author.names.values()))
        other = choose_author(rest, None, self.outlines[0].dates, names)
        # A guest's name, or one beside no avatar, may stand in other markup at much the same place.
        if other and not other.pattern and abs(other.slot.place - self.author.slot.place) < 12:
            return self._either(selector, field_selector(other.slot.widest(), record), undated=True)
        return selector

    def _labels_beside(self, name: Slot) -> set[int]:
        """In a post with no name, only the other posts tell that "Reply" is none."""
        slots = (slot for slot in self.table.slots if not slot.holds(name) and is_label(slot))
        return {id(node) for slot in slots for node in slot.nodes.values()}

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

    def _finds(self, selector: str, undated: bool) -> Iterator[LexborNode | None]:
        """In each record. Where a name has other markup, the time's link may be found for it."""
        for record in self.table.records:
            found = first([node.raw for node in record], selector)
            nodes = (page.by_id.get(found.mem_id) for page in self.outlines if found and undated)
            yield None if any(node and node.dates for node in nodes) else found

    def _without(self, selector: str, undated: bool = False) -> Table | None:
        """The records in which the selector finds nothing."""
        finds = zip(self.table.records, self._finds(selector, undated), strict=True)
        rest = [record for record, found in finds if found is None]
        return Table(rest) if rest else None

    def _either(self, selector: str, other: str, undated: bool = False) -> str:
        """Both selectors, unless the second would hide what the first finds."""
        both = f"{selector}, {other}"
        finds = zip(self._finds(selector, undated), self._finds(both, undated), strict=True)
        return both if all(old is None or old == new for old, new in finds) else selector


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
