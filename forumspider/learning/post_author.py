"""Which slot of a table of posts is the author."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from forumspider.learning import hints
from forumspider.learning.chrome import Excerpt, Prints
from forumspider.learning.hints import route_of
from forumspider.learning.mining import Record
from forumspider.learning.outline import HEADINGS, Node
from forumspider.learning.slots import Slot, Table
from forumspider.learning.time_slots import is_brief
from forumspider.pages.dates import DateReader
from forumspider.pages.moment import Moment
from forumspider.urls import target_of

NAME_LENGTH, _RIVALS = 45, 7
_NAME_ATTRIBUTES = ("username", "data-username", "author", "data-author")
_POST_ANCHOR = re.compile(r"#[A-Za-z_-]{0,12}\d+$")
_NO_NAME = re.compile(
    r"^\d+[:h]\d\d|^\d+ \w+ \d+$|^[\W\d_]*$|[:：]\s|[:：?]$|(?<!\w)#\d|#\d{1,3}$|^(?:re|aw)\b",
    re.IGNORECASE,
)


@dataclass
class Clues:
    """What other pages, or other posts, already told."""

    names: set[str] = field(default_factory=set)
    title: str = ""
    elsewhere: Prints = frozenset()
    """What the list that led here shows, and which is therefore no post."""
    excerpt: Excerpt | None = None
    are_rows: Callable[[Sequence[Record]], bool] = lambda _: False
    time_marks: tuple[str, ...] = ()
    """Of the replies' times. An opening post alone cannot tell its own from a join date."""
    first_replies: Sequence[Moment | None] = ()
    """When each of the opening posts in hand was first answered."""
    counts: set[int] = field(default_factory=set)
    """The numbers in the thread's row, one of which may count its posts or its replies."""


@dataclass
class Author:
    slot: Slot
    names: dict[int, str]
    score: float
    pattern: str | None = None
    is_loose: bool = False
    """The name is its element's own text, beside children that show other things."""
    attribute: str | None = None


def choose_author(
    table: Table, time: Slot | None, dates: DateReader, clues: Clues, body: Slot | None = None
) -> Author | None:
    """A name is short, links to one page for each member, and is echoed by the avatar."""
    candidates = [
        Author(slot, names, 0, is_loose=_has_trimmings(slot))
        for slot in table.slots
        if slot.tag not in ("sup", "h1")
        and not (body and body.holds(slot))
        and 0 < slot.typical_size <= NAME_LENGTH
        and _bears_text(slot)
        if (names := _names(slot)) and len(names) >= 0.7 * len(slot.nodes)
    ]
    byline = (_byline(time, dates) or _loose_name(time, clues)) if time else None
    if byline and not any(_is_name_in(other, byline) for other in candidates):
        candidates.append(byline)
    echoes = [_echoes(record, table) for record in table.records]
    # Labels and buttons abound, so only the most promising candidates are examined closely.
    candidates.sort(key=_promise, reverse=True)
    del candidates[_RIVALS:]
    for author in candidates:
        author.score = _author_score(author, time, echoes, clues)
    best = max(candidates, key=lambda author: author.score, default=None)
    return best if best and best.score > 1.5 else _in_attribute(table)


def _in_attribute(table: Table) -> Author | None:
    """A script may be what puts the name on show."""
    for slot in table.slots:
        for key in _NAME_ATTRIBUTES if slot.support == 1 else ():
            if key in slot.first.attributes:
                names = {n: node.attributes.get(key) or "" for n, node in slot.nodes.items()}
                if not any(map(_NO_NAME.search, names.values())):
                    return Author(slot, names, 5, attribute=key)
    return None


def _is_name_in(author: Author, byline: Author) -> bool:
    """What tells the lines apart has an element of its own. The rest is a label or a rank."""
    pairs = {(author.names.get(n, "\0"), line) for n, line in byline.names.items()}
    # A post with no name has only that rest.
    rests = {line.replace(name, "").strip() for name, line in pairs if name in line}
    pairs = {(name, line) for name, line in pairs if line not in rests}
    is_part = all(name in line and name != line for name, line in pairs)
    return is_part and len({name for name, _ in pairs}) == len(pairs) > 2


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
    texts = {n: node.own for n, node in slot.nodes.items()} if _has_trimmings(slot) else slot.texts
    return {
        number: text
        for number, text in texts.items()
        if not slot.nodes[number].dates and not _NO_NAME.search(text)
    }


def _has_trimmings(slot: Slot) -> bool:
    return _has_initials(slot) or _has_badges(slot)


def _has_badges(slot: Slot) -> bool:
    """A few members have a word such as "Mod" within their name's element."""
    nodes = slot.nodes.values()
    badged = [node for node in nodes if any(c.marks and c.size for c in node.children)]
    return 0 < len(badged) < len(nodes) and all(any(map(str.isalpha, n.own)) for n in nodes)


def _has_initials(slot: Slot) -> bool:
    """The name's element also holds an avatar that is drawn from its first letter."""
    lettered = (node for node in slot.nodes.values() if 0 < node.size - len(node.own) <= 2)
    return any(n.own and n.text[:1].lower() == n.own[:1].lower() for n in lettered)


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

    # Names that the avatars or the row bear are members', whatever their links look like.
    pages = {id(slot.nodes[number].raw.parser) for number in names}
    are_listed = distinct > len(pages) and not clues.names.isdisjoint(names.values())
    plain = {n: link for n, link in links.items() if echoes[n][names[n]] < 2 and not are_listed}
    pairs = {(names[number], link) for number, link in links.items()}
    one_to_one = len(pairs) == len({name for name, _ in pairs}) == len({url for _, url in pairs})
    score = (
        4 * total / len(slot.table.records)
        + 2 * (distinct - 1) / max(total - 1, 1)
        + (1.0 if one_to_one else -3.0) * len(links) / total
        + 1.5 * share(hints.is_member(link) for link in links.values())
        - 3.0 * share(not _may_name_member(link, names[n]) for n, link in plain.items())
        - 4.0 * share(_leads_to_content(link) for link in plain.values())
        - 3.0 * share(_is_about_post(link, slot.table.records[n][0]) for n, link in links.items())
        + 1.0 * share(echoes[number][link] > 1 for number, link in links.items())
        + 1.5 * share(_is_echoed(names[n], links.get(n), echoes[n]) for n in names)
        + 3.0 * share(name in clues.names for name in names.values())
        + 1.0 * bool(hints.AUTHOR.search(own_words))
        + 0.5 * bool(hints.AUTHOR.search(words))
        + 0.5 * any(s.tag in HEADINGS or s.tag in ("b", "strong") for s in list(slot.lineage())[:3])
        # An avatar may be the first letter of the name.
        - 5.0 * share(len(name) == 1 for name in names.values())
        - 2.0 * share(hints.RANK.fullmatch(name) for name in names.values())
        - 2.0 * bool(hints.NOT_AUTHOR.search(own_words) and not slot.holds(time))
        - 5.0 * share(_acts(link, names[n]) for n, link in links.items())
        - 2.0 * share(name.count(" ") > 3 for name in names.values())
        - 4.0 * share(len(name) > 8 and name in clues.title for name in names.values())
        - 4.0 * share(_POST_ANCHOR.search(link) for link in links.values())
        - min(slot.place, 100) / 60
        - 2.0
    )
    is_named = hints.NAME.search(words) or any(map(hints.MEMBER_URL.search, links.values()))
    if distinct == 1 and len(pairs) > 2:
        score -= 4  # One word for many members' pages is a button's label.
    elif distinct == 1 and total > 1 and not is_named:
        # One member may talk alone, but a button's label is far likelier.
        score -= min(total, 4) * 0.6
    if time and _signs_a_later_time(slot, time):
        score -= 3
    return score + (0.3 if time and slot.distance(time) <= 3 else 0)


def _signs_a_later_time(name: Slot, time: Slot) -> bool:
    """A byline may go on to say who replied or edited last, and when."""
    line, clause = time.parent, name.parent
    if line is None or clause is None or clause is line or time.holds(name) or not is_brief(line):
        return False
    return line.holds(clause) and name.place > time.place and clause.first.dates > 0


def _acts(link: str, name: str) -> bool:
    """A button, unless the telling word is only part of a member's name."""
    route = route_of(link)
    verb = hints.ACTION_URL.search(route)
    is_in_name = verb and verb[0] in name.lower() and hints.MEMBER_URL.search(route)
    return bool(verb) and not (is_in_name and not hints.SITE_PAGE.search(route))


def _leads_to_content(link: str) -> bool:
    route = route_of(link)
    return bool(hints.CONTENT_URL.search(route)) and not hints.MEMBER_URL.search(route)


def _may_name_member(link: str, name: str) -> bool:
    """It tells one member from another, by number or by name, and leads to no board or thread."""
    if _leads_to_content(link):
        return False
    target = target_of(link) if "//" in link[:8] else link
    stem = re.sub(r"\W", "", name.lower())[:3]
    is_named = stem in re.sub(r"\W", "", _detail(link)) or target.startswith(("/@", "/~"))
    return is_named or any(map(str.isdigit, target))


def _detail(link: str) -> str:
    """The link without the word for its kind: "Members" leads to /members, Ann to /members/ann."""
    target = target_of(link) if "//" in link[:8] else link
    return re.sub(
        r"^[./?]*[\w-]+|[\w-]+\.(?:php|aspx?)|\b(?:action|do|mode?)=\w+",
        "",
        unquote(target).lower(),
    )


def _is_about_post(link: str, record: Node) -> bool:
    """It carries the post's own number, as a button does."""
    own = re.findall(r"\d{3,}", record.attributes.get("id") or "")
    return bool(own) and own[-1] in re.findall(r"\d+", link) and not hints.MEMBER_URL.search(link)


def _is_echoed(name: str, link: str | None, echoes: Counter[str]) -> bool:
    if link and name.lower().replace(" ", "-") in _detail(link):
        return len(name) > 1
    return len(name) > 1 and any(name in value for value in echoes if value != link)


def shared_start(texts: list[str]) -> str:
    low, high = min(texts), max(texts)
    return low[: next((i for i, (a, b) in enumerate(zip(low, high, strict=False)) if a != b), None)]


def _byline(time: Slot, dates: DateReader) -> Author | None:
    """A name in running text beside the date: "Posted by Ann on 3 May"."""
    slot = next((s for s in time.lineage() if s.typical_size > time.typical_size), None)
    for holder in (time, slot) if slot and is_brief(slot) else (time,):
        spans = {number: dates.find(text) for number, text in holder.texts.items()}
        before = {n: holder.texts[n][: span[0]] for n, span in spans.items() if span}
        if len(set(before.values())) < 2:
            continue
        prefix = re.sub(r"[^\s:：]*$", "", shared_start(list(before.values())))
        tails = [text[::-1] for text in before.values()]
        suffix = re.sub(r"^\w*", "", shared_start(tails)[::-1])
        names = {n: text[len(prefix) : len(text) - len(suffix)] for n, text in before.items()}
        if all(0 < len(n) <= NAME_LENGTH and not _NO_NAME.search(n) for n in names.values()):
            # With no word between the name and the date, the reader cuts at the date.
            ending = f"?){re.escape(suffix)}" if suffix.strip() else ")"
            return Author(holder, names, 0, f"^{re.escape(prefix)}(.+{ending}")
    return None


def _loose_name(time: Slot, clues: Clues) -> Author | None:
    """All the text of a heading that has no element of its own, where its time and number have."""
    for frame in list(time.lineage())[1:4]:
        texts = {number: node.own for number, node in frame.nodes.items()}
        label = re.sub(r"[^:：]*$", "", shared_start(list(texts.values())))
        names = {number: text[len(label) :].strip() for number, text in texts.items()}
        distinct = set(names.values())
        are_names = all(
            0 < len(name) <= NAME_LENGTH and "\n" not in name and not _NO_NAME.search(name)
            for name in distinct
        )
        is_varied = len(distinct) > 1 and " " not in shared_start(list(distinct))
        if are_names and is_brief(frame) and (is_varied or distinct <= clues.names):
            pattern = f"^{re.escape(label)}(.+)" if label else None
            return Author(frame, names, 0, pattern, is_loose=True)
    return None
