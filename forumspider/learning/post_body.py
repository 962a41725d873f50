"""Which slot of a table of posts is the body, and what in it is not the author's own words."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

from forumspider.learning import hints
from forumspider.learning.outline import HEADINGS, INLINE, Node
from forumspider.learning.post_author import Author
from forumspider.learning.selectors import steps
from forumspider.learning.slots import Slot, Table
from forumspider.pages.fields import following

_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+")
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
            * (0.7 if _is_heading(slot, time, author) else 1)
            * (0.6 if _follows_author(slot, author) else 1)
            * (0.3 if any(_is_hidden(frame.first) for frame in slot.lineage()) else 1)
            * (1 - slot.depth / 1000)
        )
        if prose and (best is None or score > best[0]):
            best = score, BodyChoice(slot, prose)
    if best is None:
        return None
    choice = best[1]
    choice.slot = _enclosing(_innermost(choice.slot), time, author)
    return choice


def _is_heading(slot: Slot, time: Slot | None, author: Author | None) -> bool:
    return slot.holds(time) or slot.holds(author.slot if author else None)


def _is_hidden(node: Node) -> bool:
    """A post may hold a second copy of its words, for the Quote button."""
    style = (node.attributes.get("style") or "").replace(" ", "")
    return "display:none" in style or "hidden" in node.attributes


def _innermost(slot: Slot) -> Slot:
    """Go down into a named wrapper that every post has: what stands beside it was added."""
    for child in slot.children:
        if child.support < slot.support or _is_paragraph(child):
            continue
        # A bare wrapper might be a paragraph, unless a heading shows that its parent is a frame.
        if not child.marks and not (child.tag == "div" and any(map(_is_subject, slot.children))):
            continue
        bare = any(
            node.flow > 30 and len(node.own) > 30 and not node.dated for node in slot.nodes.values()
        )
        flows = [(inner.flow, slot.nodes.get(n, inner).flow) for n, inner in child.nodes.items()]
        is_most = sum(inner for inner, _ in flows) > 0.6 * sum(outer for _, outer in flows)
        if is_most and not bare and len(flows) > 2 and all(n.size for n in child.nodes.values()):
            return _innermost(child)
    return slot


def _is_subject(slot: Slot) -> bool:
    if slot.support <= 0.8 or len(slot.nodes) < 3:
        return False
    return slot.tag in HEADINGS or any(
        _is_subject(child) and child.typical_size > 0.7 * slot.typical_size
        for child in slot.children
    )


def _is_paragraph(slot: Slot) -> bool:
    """Part of what a member wrote, which the next post may have two of, or none."""
    if slot.parent is None or slot.tag not in ("p", "li", "ul", "ol", "pre", "code", "b", "i"):
        return False
    twins = (s for s in slot.parent.children if s is not slot and s.tag == slot.tag)
    return not slot.marks or slot.support < 1 or any(twin.marks == slot.marks for twin in twins)


def _novel_prose(slot: Slot) -> float:
    texts = {n: node.prose(_SAMPLE) for n, node in slot.nodes.items()}
    words = {number: _WORD.findall(text) for number, text in texts.items()}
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


def _follows_author(slot: Slot, author: Author | None) -> bool:
    """The same under each of a member's posts, as a signature or a location is."""
    said = _by_author(slot, author)
    return bool(said) and all(len(set(texts)) == 1 for texts in said)


def _by_author(slot: Slot, author: Author | None) -> list[list[str]]:
    said: defaultdict[str, list[str]] = defaultdict(list)
    for number, text in slot.texts.items() if author else ():
        if author and text and number in author.names:
            said[author.names[number]].append(text)
    return [texts for texts in said.values() if len(texts) > 1]


def _enclosing(slot: Slot, time: Slot | None, author: Author | None) -> Slot:
    """Go up while the slot is only one piece of the body."""
    while (parent := slot.parent) is not None:
        twins = [s for s in parent.children if s is not slot and s.tag == slot.tag]
        is_piece = any(
            twin.marks == slot.marks and not _is_furniture(twin, time, author) for twin in twins
        )
        elsewhere = any(n not in slot.nodes and node.size for n, node in parent.nodes.items())
        has_heading = _is_heading(parent, time, author)
        # Bare blocks, of which some posts have more, are paragraphs even beside a heading.
        is_run = is_piece and not slot.marks and any(_continues(twin, slot) for twin in twins)
        if (has_heading and not is_run) or not (
            is_piece or elsewhere or (slot.tag in INLINE and not slot.marks)
        ):
            break
        slot = parent
    return slot


def _continues(twin: Slot, slot: Slot) -> bool:
    is_prose = all(node.flow > 20 and not node.dates for node in twin.nodes.values())
    is_own = len(set(twin.texts.values())) == len(twin.nodes) > 1
    return not twin.marks and twin.support < slot.support and is_prose and is_own


def _is_furniture(slot: Slot, time: Slot | None, author: Author | None) -> bool:
    if _is_heading(slot, time, author) or not slot.typical_size:
        return True
    return _is_label(slot) or _follows_author(slot, author)


def _is_label(slot: Slot) -> bool:
    """The same words in nearly every post, whatever the numbers."""
    if slot.support < 0.8 or len(slot.nodes) < 2 or not slot.typical_size:
        return False
    texts = Counter(" ".join(_WORD.findall(text)[-6:]) for text in slot.texts.values())
    return texts.most_common(1)[0][1] >= max(2, 0.8 * len(slot.nodes))


def not_the_authors(body: Slot, time: Slot | None, author: Author | None) -> Iterator[Slot]:
    """Headings, buttons and signatures that share an element with the post's words."""
    for child in body.children:
        if child.tag in ("blockquote", "pre", "code", "img", "hr"):
            continue
        is_heading = _is_heading(child, time, author)
        is_worded = not _is_label(child) or len(set(child.texts.values())) == len(child.nodes)
        if is_worded and not is_heading and _is_most_of(child, body, "flow"):
            yield from not_the_authors(child, time, author) if child.tag != "p" else ()
            continue
        is_wrapper = _is_most_of(child, body, "size") and is_worded and not child.first.dated
        if is_wrapper and (not is_heading or child.typical_size > 130):
            yield from not_the_authors(child, time, author)
        elif is_heading or _is_subject(child) or _is_label(child) or _is_signature(child, author):
            yield child


def _is_most_of(child: Slot, body: Slot, measure: str) -> bool:
    part, whole = (sum(getattr(n, measure) for n in s.nodes.values()) for s in (child, body))
    return child.support > 0.8 and part > 0.6 * whole


def _is_signature(slot: Slot, author: Author | None) -> bool:
    if not slot.marks or slot.tag in INLINE - {"span", "small", "font"}:
        return False
    # A note of an edit may stand below it.
    closes = sum(map(_is_last, slot.nodes.values())) > 0.6 * len(slot.nodes)
    return closes and _follows_author(slot, author)


def _is_last(node: Node) -> bool:
    return following(node.raw) is None


def signature_separator(body: Slot, author: Author | None) -> Slot | None:
    """A rule across the body, below which each member always says the same."""
    for slot in body.children:
        is_rule = slot.tag == "hr" or all(
            re.fullmatch(r"[-_–—]{2,}", t) for t in slot.texts.values()
        )
        if not is_rule or author is None:
            continue
        said: defaultdict[str, list[str]] = defaultdict(list)
        for number, node in slot.nodes.items():
            # Buttons or a note of an edit may follow the signature.
            below = following(node.raw)
            if below is not None and number in author.names:
                said[author.names[number]].append(below.text().strip())
        repeated = [tails for tails in said.values() if len(tails) > 1]
        if repeated and all(len(set(tails)) == 1 for tails in repeated):
            return slot
    return None


def quote_selector(
    bodies: Sequence[Node], signatures: list[tuple[str, ...]], names: Collection[str]
) -> str | None:
    """The kind of element in which posts repeat the words of earlier ones, or name their author."""
    earlier: list[str] = []
    quoting: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for body in bodies:
        pending = list(body.children)
        for node in pending:
            if node.tag in ("blockquote", "pre", "code", "a") or node.size < 20:
                continue
            if node.marks and node.marks in signatures:
                continue
            is_box = node.marks or node.tag in ("fieldset", "table")
            if not is_box or node.tag == "p" or node.size >= body.size:
                pending.extend(node.children)
            elif node.raw.css_first("blockquote, pre, code") is None:
                tail = node.text[-60:]
                head = next((child.text for child in node.children if child.size), "")
                is_credited = len(head) < min(80, node.size) and any(n in head for n in names)
                is_echo = any(tail[-40:] in text for text in earlier)
                # A signature closes a post, and repeats earlier words too.
                kind = quoting if (is_echo or is_credited) and not _is_last(node) else others
                kind[steps(node.tag, node.marks)[0]] += 1
        earlier = [*earlier[-40:], body.text[:3000]]
    found = [step for step, count in quoting.most_common() if count > others[step]]
    return found[0] if found else None
