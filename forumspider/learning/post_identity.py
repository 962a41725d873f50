"""Which slots of a table of posts give a post's id and its permalink."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from forumspider.learning import hints
from forumspider.learning.post_author import Author
from forumspider.learning.slots import Slot, Table
from forumspider.learning.time_slots import rising

# An id with a prefix and a colon is a script's, and new each time that the page is made.
_ID_ATTRIBUTE = re.compile(r"^[^:]*id$|^name$|^data-(?:pk|post|comment|message|reply|msg)$")
_HASH = re.compile(r"(?=[\d-]*[a-f])[\da-f-]{12,}")
_ID_VALUE = re.compile(r"(\D*?)(\d+)(\D*)|(.*?[-_])([a-z\d]{5,})()", re.IGNORECASE)


@dataclass
class PostId:
    slot: Slot
    attribute: str
    pattern: str
    values: dict[int, str]


def choose_id(table: Table, author: Author | None, pages: int) -> PostId | None:
    """The value that differs in every record, and that most attributes and links agree on."""
    # Each page's opening post may have none, and neither has an advert in a post's frame.
    enough = max(len(table.records) - pages - (len(table.records) > 5), 3, len(table.records) // 2)
    enough = min(enough, len(table.records))
    votes: defaultdict[tuple[str, ...], list[PostId]] = defaultdict(list)
    for slot in table.slots:
        if len(slot.nodes) >= enough and not (author and _is_about_member(slot, author)):
            for found in _id_candidates(slot, enough):
                if len(set(found.values.values())) == len(found.values):
                    votes[tuple(found.values[n] for n in sorted(found.values))].append(found)

    def weight(values: tuple[str, ...]) -> float:
        found = votes[values]
        counts_posts = values[0] in ("0", "1", "2") and _is_consecutive(values)
        numbers = [int(value) for value in values if value.isdecimal()]
        return (
            min(len(found), 4)
            - 3 * (len(values) < len(table.records))
            + 2 * any(candidate.slot.depth == 0 for candidate in found)
            + 2 * rising(list(map(float, numbers)))
            - 2 * _is_consecutive(values)
            - 9 * (counts_posts and len(found) < 2)
        )

    best = max(votes, key=weight, default=None)
    if best is None or weight(best) < 0:
        return None
    return min(votes[best], key=lambda found: (found.attribute == "href", found.slot.depth))


def _is_about_member(slot: Slot, author: Author) -> bool:
    href = slot.first.href
    is_avatar = not slot.first.size and slot.first.raw.css_first("img") and "//" in (href or "")
    is_member = href and (hints.MEMBER_URL.search(href) or (is_avatar and "#" not in href))
    return (slot.holds(author.slot) and slot.tag == "a") or bool(is_member)


def _is_consecutive(values: tuple[str, ...]) -> bool:
    if len(values) < 3 or not all(value.isdecimal() for value in values):
        return False
    return sum(int(b) == int(a) + 1 for a, b in pairwise(values)) >= 0.8 * (len(values) - 1)


def _id_candidates(slot: Slot, enough: int) -> Iterator[PostId]:
    fullest = max(slot.nodes.values(), key=lambda node: len(node.attributes))
    for attribute, sample in fullest.attributes.items():
        if not sample or len(sample) > 300 or hints.AUTHOR.search(attribute.removeprefix("name")):
            continue
        if attribute == "href" or (attribute == "class" and not slot.depth):
            labels = re.findall(r"([A-Za-z_]*[^\w\s]?)\d+", sample)
            patterns = [rf"(?<![A-Za-z_]){re.escape(label)}(\d+)" for label in labels if label]
        elif _ID_ATTRIBUTE.search(attribute):
            patterns = [r"(\d+)\D*$", r"(\d+)", r"([^\W_]+)$"]
            match = _ID_VALUE.fullmatch(sample)
            patterns = patterns[2:] if match and match[5] else patterns[:2]
            if _HASH.fullmatch(sample) or (len(patterns) > 1 and _is_jumbled(slot, attribute)):
                patterns = [r"(.+)"]
            patterns += [r"(.+)"] if attribute == "id" and not slot.depth else []
        else:
            continue
        for pattern in patterns:
            search = re.compile(pattern).search
            matches = {
                n: search(node.attributes.get(attribute) or "") for n, node in slot.nodes.items()
            }
            values = {number: match[1] for number, match in matches.items() if match}
            # Two numbered classes may be stripes.
            if len(values) >= enough and (attribute != "class" or len(values) > 2):
                yield PostId(slot, attribute, pattern, values)
                if attribute != "href" and len(set(values.values())) == len(values):
                    break


def _is_jumbled(slot: Slot, attribute: str) -> bool:
    """The letters vary too, so a number among them may recur on another page."""
    values = (node.attributes.get(attribute) or "" for node in slot.nodes.values())
    return len({re.sub(r"\d", "", value) for value in values}) > 3


def choose_permalink(table: Table, post_id: PostId | None, time: Slot | None) -> Slot | None:
    best: tuple[float, Slot] | None = None
    for slot in table.slots:
        href = slot.first.href
        if not href or slot.support < 0.7 or href.startswith("javascript"):
            continue
        if len({node.href for node in slot.nodes.values()}) < len(slot.nodes):
            continue
        number = next(iter(slot.nodes))
        label = slot.texts[number]
        route = hints.route_of(href)
        is_plain = not (hints.ACTION_URL.search(route) or hints.MEMBER_URL.search(route))
        is_timed = slot.holds(time) or bool(time and time.holds(slot) and is_plain)
        shows_post = is_timed or label.startswith("#")
        script = href.partition("#")[0].rstrip("/").rpartition("/")[2]
        icons = (node.attributes.get("alt") or "" for node in slot.first.children)
        acts = any(map(hints.ACTION_URL.search, (script, label, *icons)))
        names_a_place = any(map(str.isdigit, href.partition("#")[2]))
        has_id = bool(post_id and post_id.values.get(number, "\0") in href)
        score = (
            (2 + 1.5 * href.startswith("#")) * has_id
            + names_a_place
            + 2 * shows_post
            - 3 * (acts and not shows_post and not names_a_place)
            - 3 * (href.startswith("http") and href.count("http") > 1)
        )
        if score >= 2 and (best is None or score > best[0]):
            best = score, slot
    return best and best[1]
