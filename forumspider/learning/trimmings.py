"""What in a post's body is not the author's own words: headings, labels and signatures."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from forumspider.learning.outline import HEADINGS, INLINE, Node
from forumspider.learning.post_author import Author
from forumspider.learning.slots import Slot
from forumspider.learning.time_slots import is_brief, moments
from forumspider.pages.body import ATTACHMENT
from forumspider.pages.dates import DateReader
from forumspider.pages.fields import following, text_of
from forumspider.pages.furniture import code_in, is_quote

WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+")
_RULE = re.compile(r"[-_–—]{2,}")
_SUBJECT_LENGTH = 90
_TO_A_POST = re.compile(r"#\D{0,12}\d+")


def not_the_authors(body: Slot, time: Slot | None, author: Author | None) -> Iterator[Slot]:
    """Headings, buttons and signatures that share an element with the post's words."""
    for child in body.children:
        if child.tag in ("blockquote", "pre", "code", "img", "hr"):
            continue
        # As in a mail, the date may be a line of the text, which then has to stay.
        is_head = is_heading(child, time, author) and not (
            child is time and _is_all_of(child, body)
        )
        is_worded = not is_label(child) or len(set(child.texts.values())) == len(child.nodes)
        if is_worded and not is_head and _is_most_of(child, body, "flow"):
            yield from not_the_authors(child, time, author) if child.tag != "p" else ()
            continue
        is_wrapper = _is_most_of(child, body, "size") and is_worded and not child.first.dated
        if is_wrapper and (not is_head or child.typical_size > 130):
            yield from not_the_authors(child, time, author)
        elif (
            is_head
            or is_subject(child)
            or _repeats_title(child)
            or is_label(child)
            or _is_icon_bar(child)
            or _points_back(child)
            or _is_link_box(child)
            or _is_signature(child, author)
        ):
            yield child


def edit_note(body: Slot, time: Slot | None, dates: DateReader) -> Slot | None:
    """A block below the words of some posts, which adds a later time to one fixed phrase."""
    written = moments(time, dates) if time else {}
    for block in body.children:
        # A bare paragraph may be no more than the note's wrapper.
        inner = (one for one in block.children if one.widest() is block and not block.marks)
        slot = next(inner, block)
        is_apart = slot.marks and block.tag in ("p", "div", "small") and slot.support < 0.8
        if not (is_apart and is_brief(slot) and all(n.dates for n in slot.nodes.values())):
            continue
        stated = moments(slot, dates)
        later = [
            n for n, at in stated.items() if n in written and at.timestamp >= written[n].timestamp
        ]
        phrases = {tuple(WORD.findall(text)[:1]) for text in slot.texts.values()}
        is_below = all(map(_follows_the_words, block.nodes.values()))
        if len(later) == len(slot.nodes) > len(phrases) == 1 and is_below:
            return slot
    return None


def _follows_the_words(node: Node) -> bool:
    """A quote's header is followed by them."""
    after = following(node.raw)
    is_last_block = after is None or (after.is_element_node and "class" in after.attrs)
    return is_last_block and not (after and is_quote(after.tag or "", after.attrs["class"] or ""))


def loose_labels(removed: Iterable[Slot], posts: int) -> tuple[str, ...]:
    """Words with no element of their own that nearly every post has beside a removed part."""
    beside = {
        (number, text)
        for slot in removed
        for number, node in slot.nodes.items()
        for side in (node.raw.prev, node.raw.next)
        if side is not None and side.is_text_node and (text := " ".join(side.text().split()))
    }
    counts = Counter(text for _, text in beside)
    return tuple(sorted(text for text, count in counts.items() if count >= max(3, 0.8 * posts)))


def _repeats_title(slot: Slot) -> bool:
    """Every post has a place for a subject, though only an opening post may fill it."""
    subjects = [(slot.nodes[number], text) for number, text in slot.texts.items() if text]
    if not (slot.marks and slot.support > 0.9 and subjects and len(slot.nodes) > 1):
        return False
    titles = ((node.raw.parser.css_first("head title"), text) for node, text in subjects)
    return all(title and text.rpartition(": ")[2] in text_of(title) for title, text in titles)


def _is_icon_bar(slot: Slot) -> bool:
    """The same pictures in every post, and no words but perhaps a subject."""
    if slot.support < 1 or len(slot.nodes) < 3 or any(node.flow for node in slot.nodes.values()):
        return False
    bars = [{i.attrs.get("src") for i in node.raw.css("img")} for node in slot.nodes.values()]
    return slot.typical_size < _SUBJECT_LENGTH and bool(set.intersection(*bars))


def _points_back(slot: Slot) -> bool:
    """A link below the words, to the post that they answer."""
    nodes = slot.nodes.values()
    if not slot.marks or len(nodes) < 2 or not all(0 < n.size == n.linked for n in nodes):
        return False
    links = (link.attrs.get("href") or "" for node in nodes for link in node.raw.css("a"))
    return all(map(_TO_A_POST.fullmatch, links)) and all(map(_follows_the_words, nodes))


def _is_link_box(slot: Slot) -> bool:
    """Tags or related threads: links within the site, in every post or under fixed words."""
    nodes = slot.nodes.values()
    if slot.tag in INLINE or len(nodes) < 2 or not all(n.linked and is_last(n) for n in nodes):
        return False
    links = [link.attrs.get("href") or "" for node in nodes for link in node.raw.css("a")]
    if any("//" in link or ATTACHMENT.search(link) for link in links):
        return False
    labels = {node.size - node.linked for node in nodes}
    is_tags = labels == {0} and slot.support == 1 and len(nodes) > 2
    return is_tags or (len(labels) == 1 and labels != {0} and bool(slot.marks))


def _is_all_of(child: Slot, body: Slot) -> bool:
    return child.support == body.support and child.widest().holds(body)


def _is_most_of(child: Slot, body: Slot, measure: str) -> bool:
    part, whole = (sum(getattr(n, measure) for n in s.nodes.values()) for s in (child, body))
    return child.support > 0.8 and part > 0.6 * whole


def _is_signature(slot: Slot, author: Author | None) -> bool:
    if not slot.marks or slot.tag in INLINE - {"span", "small", "font"}:
        return False
    if all(code_in(node.raw) for node in slot.nodes.values()):
        return False
    # A note of an edit may stand below it.
    closes = sum(map(is_last, slot.nodes.values())) > 0.6 * len(slot.nodes)
    return closes and follows_author(slot, author) and _is_habit(slot, author)


def _is_habit(slot: Slot, author: Author | None) -> bool:
    """Those who have it have it in most posts. A member may well paste one listing twice."""
    names = author.names if author else {}
    users = {names[number] for number in slot.nodes.keys() & names.keys()}
    return len(slot.nodes) > 0.6 * sum(name in users for name in names.values())


def signature_separator(body: Slot, author: Author | None) -> Slot | None:
    """A rule across the body, below which each member always says the same."""
    for slot in body.children:
        is_box = all(map(_begins_with_rule, slot.nodes.values()))
        is_rule = slot.tag == "hr" or all(map(_RULE.fullmatch, slot.texts.values()))
        if not (is_rule or is_box) or author is None:
            continue
        said: defaultdict[str, list[str]] = defaultdict(list)
        for number, node in slot.nodes.items():
            # Buttons or a note of an edit may follow the signature.
            below = node.raw if is_box else following(node.raw)
            if below is not None and number in author.names:
                said[author.names[number]].append(below.text().strip())
        repeated = [tails for tails in said.values() if len(tails) > 1]
        if repeated and all(len(set(tails)) == 1 for tails in repeated):
            return slot
    return None


def _begins_with_rule(node: Node) -> bool:
    parts = node.raw.iter(include_text=True, skip_empty=True)
    first = next((part for part in parts if part.tag != "-comment"), None)
    return bool(node.size) and first is not None and first.tag == "hr"


def is_heading(slot: Slot, time: Slot | None, author: Author | None) -> bool:
    return slot.holds(time) or slot.holds(author.slot if author else None)


def is_subject(slot: Slot) -> bool:
    if slot.support <= 0.8 or len(slot.nodes) < 3:
        return False
    return slot.tag in HEADINGS or any(
        is_subject(child) and child.typical_size > 0.7 * slot.typical_size
        for child in slot.children
    )


def is_label(slot: Slot) -> bool:
    """The same words in nearly every post, whatever the numbers."""
    if slot.support < 0.8 or len(slot.nodes) < 2 or not slot.typical_size:
        return False
    texts = Counter(" ".join(WORD.findall(text)[-6:]) for text in slot.texts.values())
    return texts.most_common(1)[0][1] >= max(2, 0.8 * len(slot.nodes))


def follows_author(slot: Slot, author: Author | None) -> bool:
    """The same under each of a member's posts, as a signature or a location is."""
    said = _by_author(slot, author)
    return bool(said) and all(len(set(texts)) == 1 for texts in said)


def _by_author(slot: Slot, author: Author | None) -> list[list[str]]:
    said: defaultdict[str, list[str]] = defaultdict(list)
    for number, text in slot.texts.items() if author else ():
        if author and text and number in author.names:
            said[author.names[number]].append(text)
    return [texts for texts in said.values() if len(texts) > 1]


def is_last(node: Node) -> bool:
    return following(node.raw) is None
