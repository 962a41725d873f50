"""Which slot of a table of posts is the time, which the author, and which the post's id."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from urllib.parse import unquote

from forumspider.learning import hints
from forumspider.learning.hints import route_of
from forumspider.learning.outline import HEADINGS, Node
from forumspider.learning.slots import Slot, Table
from forumspider.pages.dates import DateReader
from forumspider.pages.moment import Moment
from forumspider.urls import target_of

# Relative times need some "now" to be put in order. It never reaches a record.
_ANY_NOW = datetime(2100, 1, 1, tzinfo=UTC)
_NAME_LENGTH, _TIME_LENGTH, _RIVALS = 45, 130, 7
_NO_NAME = re.compile(r"^\d+[:h]\d\d|^[\W\d_]*$|[:：]\s|[:：?]$|#\d|^(?:re|aw)\b", re.IGNORECASE)
_ID_ATTRIBUTE = re.compile(r"id$|^name$|^data-(?:pk|post|comment|message|reply|msg)$")
_ID_VALUE = re.compile(r"(\D*?)(\d+)(\D*)|(.*?[-_])([a-z\d]{5,})()", re.IGNORECASE)


@dataclass
class Clues:
    """What other pages, or other posts, already told."""

    names: set[str] = field(default_factory=set)
    title: str = ""


def moments(slot: Slot, dates: DateReader) -> dict[int, Moment]:
    found = {number: dates.read_node(node.raw, _ANY_NOW) for number, node in slot.nodes.items()}
    return {number: moment for number, moment in found.items() if moment}


def time_slots(table: Table, dates: DateReader) -> Iterator[tuple[Slot, dict[int, Moment]]]:
    """Each slot that holds one whole date in most records, with what it reads as."""
    near = (s for s in table.slots if any(node.dates for node in s.nodes.values()))
    dated = {id(s): s for s in near if _share(s, "dates") >= 0.6 * s.support}
    seen: set[int] = set()
    for slot in dated.values():
        inner = [child for child in slot.children if id(child) in dated]
        covered = inner and max(_share(child, "dates") for child in inner) >= _share(slot, "dates")
        if _share(slot, "dated") < 0.6 * slot.support and (covered or not _is_brief(slot)):
            continue
        read = moments(slot, dates)
        # The clock time may stand beside the element that holds the day.
        for wider in list(slot.lineage())[1:3]:
            is_coarse = any(moment.precision > 60 for moment in read.values())
            if (
                is_coarse
                and _is_brief(wider)
                and max(node.dates for node in wider.nodes.values()) <= 2
            ):
                again = moments(wider, dates)
                if _sharpens(again, read):
                    slot, read = wider, again
        if read and id(slot) not in seen:
            seen.add(id(slot))
            yield slot, read


def _share(slot: Slot, measure: str) -> float:
    return sum(bool(getattr(n, measure)) for n in slot.nodes.values()) / len(slot.table.records)


def _is_brief(slot: Slot) -> bool:
    return slot.typical_size <= _TIME_LENGTH


def _sharpens(wider: dict[int, Moment], narrow: dict[int, Moment]) -> bool:
    pairs = [(wider[number], old) for number, old in narrow.items() if number in wider]
    return any(
        new.precision < old.precision and new.text != old.text and old.text in new.text
        for new, old in pairs
    )


def rising(times: list[float]) -> float:
    """The share of steps that go forward in time, of those that go anywhere."""
    moves = [later > earlier for earlier, later in pairwise(times) if later != earlier]
    return sum(moves) / len(moves) if moves else 0.5


def choose_time(table: Table, dates: DateReader, pages: list[int]) -> tuple[Slot, float] | None:
    """A post's time runs one way down the page. A join date does not, and has no clock time."""
    best: tuple[float, Slot, float] | None = None
    for slot, read in time_slots(table, dates):
        steps = [
            read[b].timestamp > read[a].timestamp
            for a, b in pairwise(sorted(read))
            if pages[a] == pages[b] and read[a].timestamp != read[b].timestamp
        ]
        forward = sum(steps) / len(steps) if steps else 0.5
        words = " ".join(s.words for s in list(slot.lineage())[:2])
        label = f"{words} {slot.first.own} {slot.parent.first.own if slot.parent else ''}"
        score = (
            4 * len(read) / len(table.records)
            + 2 * (max(forward, 0.9 - forward) - 0.5) * min(len(steps), 4) / 2
            + 1.5 * sum(moment.precision <= 60 for moment in read.values()) / len(read)
            + len({moment.at for moment in read.values()}) / len(read)
            + 0.5 * any(moment.relative for moment in read.values())
            + 0.4 * bool(hints.POST_TIME.search(words))
            - 2 * bool(hints.NOT_POST_TIME.search(label[:200]))
            - 1.5 * (not slot.typical_size)
            - 1.5 * (not _is_brief(slot))
            - slot.place / 1000
        )
        if best is None or score > best[0]:
            best = score, slot, forward
    return best and best[1:]


@dataclass
class Author:
    slot: Slot
    names: dict[int, str]
    score: float
    pattern: str | None = None


def choose_author(
    table: Table, time: Slot | None, dates: DateReader, clues: Clues, body: Slot | None = None
) -> Author | None:
    """A name is short, links to one page for each member, and is echoed by the avatar."""
    candidates = [
        Author(slot, names, 0)
        for slot in table.slots
        if not (body and body.holds(slot))
        and 0 < slot.typical_size <= _NAME_LENGTH
        and _bears_text(slot)
        if (names := _names(slot)) and len(names) >= 0.7 * len(slot.nodes)
    ]
    if time is not None and (byline := _byline(time, dates)):
        candidates.append(byline)
    echoes = [_echoes(record, table) for record in table.records]
    # Labels and buttons abound, so only the most promising candidates are examined closely.
    candidates.sort(key=_promise, reverse=True)
    del candidates[_RIVALS:]
    for author in candidates:
        author.score = _author_score(author, time, echoes, clues)
    best = max(candidates, key=lambda author: author.score, default=None)
    return best if best and best.score > 1.5 else None


def _promise(author: Author) -> float:
    slot, names = author.slot, author.names
    is_link = _link_of(slot.first) is not None
    words = slot.words + (slot.parent.words if slot.parent else "")
    return (
        3 * len(names) / len(slot.table.records)
        + 2 * (len(set(names.values())) > 1)
        + (is_link or bool(author.pattern))
        + 2 * bool(is_link and hints.MEMBER_URL.search(_link_of(slot.first) or ""))
        + 2 * bool(hints.AUTHOR.search(words))
        - slot.place / 200
    )


def _bears_text(slot: Slot) -> bool:
    return 2 * sum(bool(node.own) for node in slot.nodes.values()) >= len(slot.nodes) or (
        slot.tag == "a" and not any(child.typical_size for child in slot.children)
    )


def _names(slot: Slot) -> dict[int, str]:
    return {
        number: text
        for number, text in slot.texts.items()
        if not slot.nodes[number].dates and not _NO_NAME.search(text)
    }


def _link_of(node: Node) -> str | None:
    for candidate in (node, node.parent, node.parent and node.parent.parent):
        if candidate and candidate.href and not candidate.href.startswith(("#", "javascript")):
            return candidate.href
    return None


def _echoes(record: tuple[Node, ...], table: Table) -> Counter[str]:
    """How often each link, and each attribute that could hold a name, occurs in a record."""
    found: Counter[str] = Counter()
    pending = list(record)
    for node in pending:
        if len(pending) < 200 and node.flow < 150:
            pending += filter(table.wanted, node.children)
        if node.tag in ("a", "img", "meta") or node in record:
            for name, value in node.attributes.items():
                if value and name != "class" and len(value) < 200:
                    found[value] += 1
    return found


def _author_score(
    author: Author, time: Slot | None, echoes: list[Counter[str]], clues: Clues
) -> float:
    slot, names = author.slot, author.names
    total, distinct = len(names), len(set(names.values()))
    links = {n: link for n in names if (link := _link_of(slot.nodes[n])) and not author.pattern}
    words = " ".join(s.words for s in list(slot.lineage())[:3] if s.depth)
    own_words = f"{slot.words} {slot.widest().words}"

    def share(matches: Iterator[object]) -> float:
        return sum(map(bool, matches)) / total

    pairs = {(names[number], link) for number, link in links.items()}
    one_to_one = len(pairs) == len({name for name, _ in pairs}) == len({url for _, url in pairs})
    score = (
        4 * total / len(slot.table.records)
        + 2 * (distinct - 1) / max(total - 1, 1)
        + (1.0 if one_to_one else -3.0) * len(links) / total
        + 1.5 * share(hints.MEMBER_URL.search(route_of(link)) for link in links.values())
        - 3.0 * share(not _may_name_member(link, names[n]) for n, link in links.items())
        + 1.0 * share(echoes[number][link] > 1 for number, link in links.items())
        + 1.5 * share(_is_echoed(names[n], links.get(n), echoes[n]) for n in names)
        + 3.0 * share(name in clues.names for name in names.values())
        + 1.0 * bool(hints.AUTHOR.search(own_words))
        + 0.5 * bool(hints.AUTHOR.search(words))
        + 0.5 * any(s.tag in HEADINGS or s.tag in ("b", "strong") for s in list(slot.lineage())[:3])
        - 2.0 * bool(hints.NOT_AUTHOR.search(own_words))
        - 5.0 * share(_acts(link, names[n]) for n, link in links.items())
        - 2.0 * share(name.count(" ") > 3 for name in names.values())
        - 4.0 * share(len(name) > 8 and name in clues.title for name in names.values())
        - min(slot.place, 100) / 60
        - 2.0
    )
    is_named = hints.NAME.search(words) or any(map(hints.MEMBER_URL.search, links.values()))
    if distinct == 1 and total > 1 and not is_named:
        # One member may talk alone, but a button's label is far likelier.
        score -= min(total, 4) * 0.6
    return score + (0.3 if time and slot.distance(time) <= 3 else 0)


def _acts(link: str, name: str) -> bool:
    """A button, unless the telling word is only part of the member's name."""
    verb = hints.ACTION_URL.search(route_of(link))
    return bool(verb and (verb[0] not in name.lower() or re.search("log|regist|sign", verb[0])))


def _may_name_member(link: str, name: str) -> bool:
    """It tells one member from another, by number or by name, and leads to no board or thread."""
    route = route_of(link)
    if hints.CONTENT_URL.search(route) and not hints.MEMBER_URL.search(route):
        return False
    target = target_of(link) if "//" in link[:8] else link
    stem = re.sub(r"\W", "", name.lower())[:3]
    # "Members" leads to /members.php, but Ann to /members/ann.
    detail = re.sub(r"^\W*[\w-]+|[\w-]+\.(?:php|aspx?)", "", unquote(target).lower())
    is_named = stem in re.sub(r"\W", "", detail) or target.startswith(("/@", "/~"))
    return is_named or any(map(str.isdigit, target))


def _is_echoed(name: str, link: str | None, echoes: Counter[str]) -> bool:
    if link and name.lower().replace(" ", "-") in unquote(link).lower():
        return len(name) > 1
    return len(name) > 1 and any(name in value for value in echoes)


def shared_start(texts: list[str]) -> str:
    low, high = min(texts), max(texts)
    return low[: next((i for i, (a, b) in enumerate(zip(low, high, strict=False)) if a != b), None)]


def _byline(time: Slot, dates: DateReader) -> Author | None:
    """A name in running text beside the date: "Posted by Ann on 3 May"."""
    slot = next((s for s in time.lineage() if s.typical_size > time.typical_size), None)
    for holder in (time, slot) if slot and _is_brief(slot) else (time,):
        spans = {number: dates.find(text) for number, text in holder.texts.items()}
        before = {n: holder.texts[n][: span[0]] for n, span in spans.items() if span}
        if len(set(before.values())) < 2:
            continue
        prefix = re.sub(r"[^\s:：]*$", "", shared_start(list(before.values())))
        tails = [text[::-1] for text in before.values()]
        suffix = re.sub(r"^\w*", "", shared_start(tails)[::-1])
        names = {n: text[len(prefix) : len(text) - len(suffix)] for n, text in before.items()}
        if all(0 < len(n) <= _NAME_LENGTH and not _NO_NAME.search(n) for n in names.values()):
            ending = re.escape(suffix) if suffix.strip() else r"\s+\S*\d"
            return Author(holder, names, 0, f"^{re.escape(prefix)}(.+?){ending}")
    return None


@dataclass
class PostId:
    slot: Slot
    attribute: str
    pattern: str
    values: dict[int, str]


def choose_id(table: Table, author: Author | None) -> PostId | None:
    """The value that differs in every record, and that most attributes and links agree on."""
    votes: defaultdict[tuple[str, ...], list[PostId]] = defaultdict(list)
    for slot in table.slots:
        if _is_in_every_post(slot) and not (author and _is_about_member(slot, author)):
            for found in _id_candidates(slot):
                if len(set(found.values.values())) == len(slot.nodes):
                    votes[tuple(found.values[n] for n in sorted(found.values))].append(found)

    def weight(values: tuple[str, ...]) -> float:
        found = votes[values]
        counts_posts = values[0] in ("0", "1", "2") and _is_consecutive(values)
        numbers = [int(value) for value in values if value.isdecimal()]
        return (
            min(len(found), 4)
            + 4 * (len(values) == len(table.records))
            - 4
            + 2 * any(candidate.slot.depth == 0 for candidate in found)
            + 2 * rising(list(map(float, numbers)))
            - 2 * _is_consecutive(values)
            - 9 * (counts_posts and len(found) < 2)
        )

    best = max(votes, key=weight, default=None)
    if best is None or weight(best) < 0:
        return None
    return min(votes[best], key=lambda found: (found.attribute == "href", found.slot.depth))


def _is_in_every_post(slot: Slot) -> bool:
    """An advert in a post's frame is no post."""
    return len(slot.table.records) - len(slot.nodes) <= (len(slot.nodes) > 5) and 0 in slot.nodes


def _is_about_member(slot: Slot, author: Author) -> bool:
    href = slot.first.href
    return (slot.holds(author.slot) and slot.tag == "a") or bool(
        href and hints.MEMBER_URL.search(href)
    )


def _is_consecutive(values: tuple[str, ...]) -> bool:
    if len(values) < 3 or not all(value.isdecimal() for value in values):
        return False
    return sum(int(b) == int(a) + 1 for a, b in pairwise(values)) >= 0.8 * (len(values) - 1)


def _id_candidates(slot: Slot) -> Iterator[PostId]:
    for attribute, sample in slot.first.attributes.items():
        if not sample or len(sample) > 300 or hints.AUTHOR.search(attribute.removeprefix("name")):
            continue
        if attribute == "href" or (attribute == "class" and not slot.depth):
            labels = re.findall(r"([A-Za-z_]*[^\w\s]?)\d+", sample)
            patterns = [rf"(?<![A-Za-z_]){re.escape(label)}(\d+)" for label in labels if label]
        elif _ID_ATTRIBUTE.search(attribute):
            patterns = [r"(\d+)\D*$", r"(\d+)", r"([^\W_]+)$"]
            match = _ID_VALUE.fullmatch(sample)
            patterns = patterns[2:] if match and match[5] else patterns[:2]
        else:
            continue
        for pattern in patterns:
            search = re.compile(pattern).search
            matches = {
                n: search(node.attributes.get(attribute) or "") for n, node in slot.nodes.items()
            }
            values = {number: match[1][:40] for number, match in matches.items() if match}
            if len(values) == len(matches):
                yield PostId(slot, attribute, pattern, values)
                if attribute != "href" and len(set(values.values())) == len(values):
                    break


def choose_permalink(table: Table, post_id: PostId | None, time: Slot | None) -> Slot | None:
    best: tuple[float, Slot] | None = None
    for slot in table.slots:
        href = slot.first.href
        if not href or slot.support < 0.9 or href.startswith("javascript"):
            continue
        if len({node.href for node in slot.nodes.values()}) < len(slot.nodes):
            continue
        number = next(iter(slot.nodes))
        label = slot.texts[number]
        shows_post = slot.holds(time) or bool(time and time.holds(slot)) or label.startswith("#")
        acts = bool(hints.ACTION_URL.search(href.partition("#")[0].rstrip("/").rpartition("/")[2]))
        score = (
            2 * bool(post_id and post_id.values.get(number, "\0") in href)
            + ("#" in href)
            + 2 * shows_post
            - 3 * (acts and not shows_post and "#" not in href)
            - 3 * (href.startswith("http") and href.count("http") > 1)
        )
        if score >= 2 and (best is None or score > best[0]):
            best = score, slot
    return best and best[1]
