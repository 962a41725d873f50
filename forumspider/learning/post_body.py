"""Which slot of a table of posts is the body."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt

from forumspider.learning import hints
from forumspider.learning.outline import HEADINGS, INLINE, Node
from forumspider.learning.post_author import Author
from forumspider.learning.slots import Slot, Table
from forumspider.learning.trimmings import (
    WORD,
    follows_author,
    is_heading,
    is_label,
    is_last,
    is_subject,
)

_SAMPLE, _RIVALS = 300, 7


@dataclass
class BodyChoice:
    slot: Slot
    prose: float
    """Grows with the number of posts, and more slowly with their length."""


def choose_body(table: Table, time: Slot | None, author: Author | None) -> BodyChoice | None:
    """The slot with the most running text that the other records do not share."""

    def bulk(slot: Slot) -> float:
        return sum(sqrt(node.flow) for node in slot.nodes.values()) * slot.support

    candidates = [
        slot
        for slot in table.slots
        if slot.tag not in HEADINGS and slot.tag not in ("a", "button") and not _is_paragraph(slot)
        if not (author and slot is author.slot) or slot.typical_size > 45
    ]
    best: tuple[float, BodyChoice] | None = None
    for slot in sorted(candidates, key=bulk, reverse=True)[:_RIVALS]:
        prose = _novel_prose(slot) * slot.support
        words = " ".join(s.words for s in list(slot.lineage())[:2] if s is slot or not slot.marks)
        score = (
            prose
            * (1.3 if hints.BODY.search(words) else 1)
            * (0.55 if hints.NOT_BODY.search(slot.words) else 1)
            * (0.7 if is_heading(slot, time, author) else 1)
            * (0.6 if follows_author(slot, author) else 1)
            # A post may hold a second copy of its words, for the Quote button.
            * (0.3 if any(frame.first.is_hidden for frame in slot.lineage()) else 1)
            * (1 - slot.depth / 1000)
        )
        if prose and (best is None or score > best[0]):
            best = score, BodyChoice(slot, prose)
    if best is None:
        return None
    choice = best[1]
    choice.slot = _enclosing(_innermost(_rendered(choice.slot)), time, author)
    return choice


def _rendered(slot: Slot) -> Slot:
    """A style sheet may be what hides that copy. It has the words as typed, with no markup."""
    is_plain = not any(node.children for node in slot.nodes.values())
    for twin in slot.parent.children if slot.parent and is_plain else ():
        if twin.support >= slot.support and any(node.children for node in twin.nodes.values()):
            pairs = ((text, twin.texts.get(number, "")) for number, text in slot.texts.items())
            words = [(set(WORD.findall(typed)), set(WORD.findall(shown))) for typed, shown in pairs]
            if sum(len(a & b) for a, b in words) > 0.8 * sum(len(a | b) for a, b in words):
                return twin
    return slot


def _innermost(slot: Slot) -> Slot:
    """Go down into a named wrapper that every post has: what stands beside it was added."""
    for child in slot.children:
        if child.support < slot.support or _is_paragraph(child):
            continue
        # A bare wrapper might be a paragraph, unless a heading shows that its parent is a frame.
        if not child.marks and not (child.tag == "div" and any(map(is_subject, slot.children))):
            continue
        bare = any(
            node.flow > 30 and len(node.own) > 30 and not node.dated for node in slot.nodes.values()
        )
        flows = [(inner.flow, slot.nodes.get(n, inner).flow) for n, inner in child.nodes.items()]
        is_most = sum(inner for inner, _ in flows) > 0.6 * sum(outer for _, outer in flows)
        if is_most and not bare and len(flows) > 2 and all(n.size for n in child.nodes.values()):
            return _innermost(child)
    return slot


def _is_paragraph(slot: Slot) -> bool:
    """Part of what a member wrote, which the next post may have two of, or none."""
    if slot.parent is None or slot.tag not in ("p", "li", "ul", "ol", "pre", "code", "b", "i"):
        return False
    twins = (s for s in slot.parent.children if s is not slot and s.tag == slot.tag)
    return not slot.marks or slot.support < 1 or any(twin.marks == slot.marks for twin in twins)


def _novel_prose(slot: Slot) -> float:
    texts = {n: node.prose(_SAMPLE) for n, node in slot.nodes.items()}
    words = {number: WORD.findall(text) for number, text in texts.items()}
    spread = Counter(word for found in words.values() for word in set(found))
    common = max(2, 0.75 * len(texts))
    repeats = Counter(texts.values())
    # Words that differ only in their numbers may still be posts, as in a counting game.
    floor = 0.4 if len(repeats) == len(texts) and any(words.values()) else 0.0
    prose = 0.0
    for number, found in words.items():
        novel = (
            sum(spread[word] < common and (len(word) > 1 or not word.isascii()) for word in found)
            / len(found)
            if found
            else 0.1
        )
        prose += sqrt(slot.nodes[number].flow) * max(novel, floor) / repeats[texts[number]]
    return prose


def _enclosing(slot: Slot, time: Slot | None, author: Author | None) -> Slot:
    """Go up while the slot is only one piece of the body."""
    while (parent := slot.parent) is not None:
        twins = [s for s in parent.children if s is not slot and s.tag == slot.tag]
        is_piece = any(
            twin.marks == slot.marks and not _is_furniture(twin, time, author) for twin in twins
        )
        elsewhere = any(n not in slot.nodes and node.size for n, node in parent.nodes.items())
        has_heading = is_heading(parent, time, author)
        # Bare blocks, of which some posts have more, are paragraphs even beside a heading.
        is_run = not slot.marks and any(_continues(twin, slot) for twin in twins)
        # An inline element is closed before a quote or a listing, and opened again after it.
        is_part = is_piece or elsewhere or slot.tag in INLINE
        if not is_run and (has_heading or not is_part):
            break
        slot = parent
    return slot


def _continues(twin: Slot, slot: Slot) -> bool:
    """In the shorter posts, the foot may stand in its place."""
    filled = [node for node in twin.nodes.values() if node.size and not _is_foot(node)]
    is_prose = all(node.flow > 20 and not node.dates for node in filled)
    is_own = len({node.text for node in filled}) == len(filled) > 1
    return not twin.marks and len(filled) < len(slot.nodes) and is_prose and is_own


def _is_foot(node: Node) -> bool:
    return node.linked > 0 and node.flow <= 20 and is_last(node)


def _is_furniture(slot: Slot, time: Slot | None, author: Author | None) -> bool:
    if is_heading(slot, time, author) or not slot.typical_size:
        return True
    return is_label(slot) or follows_author(slot, author)
