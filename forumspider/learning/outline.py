"""A page's elements, with the measures that learning asks for again and again."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from zlib import crc32

from selectolax.lexbor import LexborNode

from forumspider.learning.dates import guess_language
from forumspider.pages.dates import DateFormat, DateReader, machine_date
from forumspider.pages.document import Document
from forumspider.pages.fields import text_of, words_of

INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "big",
        "cite",
        "em",
        "font",
        "i",
        "label",
        "s",
        "small",
        "span",
        "strong",
        "sub",
        "sup",
        "time",
        "u",
    ]
)
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_ALWAYS_FLOW = (INLINE - {"a", "label", "time", "cite"}) | {"p", "pre", "code", "center"}
_FLOW_IF_BARE = frozenset(("div", "ul", "ol", "li"))
_UNSEEN = frozenset(
    [
        "script",
        "style",
        "svg",
        "select",
        "textarea",
        "template",
        "iframe",
        "br",
        "wbr",
        "input",
        "link",
        "-comment",
    ]
)
_ROLES = (
    "itemprop",
    "component",
    "data-role",
    "itemtype",
    "role",
    "rel",
    "property",
    "data-testid",
)
_LOOKS = ("colspan", "rowspan", "valign", "align", "size", "width")
_NAMING = frozenset(("id", *_ROLES, *_LOOKS))
_PLAIN_CLASS = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
NUMBERED_CLASS = re.compile(r"^[a-z]{3,}\d{3,}$|(?<!col)(?<!-..)[-_]\d+$|[-_]\d\d+[-_]")
_GRADED_CLASS = re.compile(r"[\w-]+(?:level|heat|grade)(?=[-_]?\d$)")
"""A count may change its class as it grows."""
_ID = re.compile(r"([A-Za-z_:.-]*)(.*)", re.DOTALL)
_MAX_DEPTH, _DATE_LENGTH, _OWN_TEXT, _FEATURE_BITS = 150, 110, 400, 768
_SENTENCE = re.compile(r"(?:\w+\W+){5}\w+[.!?](?: |$)|\w{5}[。！？]")
_MAX_ELEMENTS = 40_000
"""The start of a larger page is sample enough. Applying a profile has no such bound."""


class Node:
    __slots__ = (
        *("attributes", "bits", "children", "dated", "dates", "depth", "end", "flow", "is_flow"),
        *("linked", "marks", "order", "own", "parent", "raw", "size", "tag"),
    )

    def __init__(self, raw: LexborNode, tag: str, parent: "Node | None", order: int) -> None:
        self.raw, self.tag, self.parent = raw, tag, parent
        self.attributes: Mapping[str, str | None] = raw.attributes
        names = self.attributes
        plain = _NAMING.isdisjoint(names)
        marks, bits, is_flow = _traits(
            parent.tag if parent else "",
            tag,
            names.get("class"),
            () if plain else _other_marks(names),
        )
        self.marks = marks
        """Selector fragments that match the element, most telling first."""
        self.bits = bits
        """The set of tags and marks below, hashed, so that likeness is two integer operations."""
        self.is_flow = is_flow
        """Its text runs on with its parent's, as a paragraph's or a bold word's does."""
        self.children: list[Node] = []
        self.depth: int = parent.depth + 1 if parent else 0
        self.order = self.end = order
        """The element and its descendants are numbered from `order` to `end`."""
        self.own = ""
        self.size = self.linked = self.flow = self.dates = 0
        """Characters in all, in links, and in running text; and elements that hold a date."""
        self.dated = False

    @property
    def text(self) -> str:
        return words_of(self.raw) if self.children or self.tag == "a" else text_of(self.raw)

    @property
    def words(self) -> str:
        return " ".join(self.marks).lower()

    @property
    def href(self) -> str | None:
        return self.attributes.get("href") if self.tag == "a" else None

    @property
    def is_hidden(self) -> bool:
        style = (self.attributes.get("style") or "").replace(" ", "")
        return "display:none" in style or "hidden" in self.attributes

    @property
    def previous(self) -> "Node | None":
        siblings = self.parent.children if self.parent else [self]
        index = siblings.index(self)
        return siblings[index - 1] if index else None

    def holds(self, other: "Node") -> bool:
        return self.order <= other.order <= self.end

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def prose(self, limit: int) -> str:
        """The start of its running text: no links, no dates, no boxes."""
        text = "" if self.dated and self.flow < 30 else self.own
        for child in self.children:
            if len(text) < limit and child.flow and child.is_flow:
                text += " " + child.prose(limit - len(text))
        return text[:limit]

    def likeness(self, other: "Node") -> float:
        """From 0 to 1. A long post has all that a short one has, and more."""
        shared = (self.bits & other.bits).bit_count()
        smaller = min(self.bits.bit_count(), other.bits.bit_count())
        return (shared / smaller + shared / (self.bits | other.bits).bit_count()) / 2


class Outline:
    def __init__(self, document: Document, dates: DateFormat | None = None) -> None:
        self.document = document
        self.nodes: list[Node] = []
        self._texts: list[tuple[Node, str]] = []
        if (body := document.tree.body) is not None:
            self._add(body, "body", None)
        self.format = dates or DateFormat(
            language=guess_language(self.locale, [text for _, text in self._texts])
        )
        self.dates = DateReader(self.format)
        self._measure()

    @cached_property
    def by_id(self) -> dict[int, Node]:
        return {node.raw.mem_id: node for node in self.nodes}

    @cached_property
    def anchors(self) -> list[Node]:
        return [node for node in self.nodes if node.tag == "a" and node.href]

    @cached_property
    def places(self) -> set[str | None]:
        """What a link's fragment can name on this page."""
        return {node.attributes.get(name) for node in self.nodes for name in ("id", "name")}

    @property
    def locale(self) -> str | None:
        root = self.document.tree.root
        return None if root is None else root.attrs.get("lang") or root.attrs.get("xml:lang")

    def below(self, node: Node) -> list[Node]:
        return self.nodes[node.order : node.end + 1]

    def select(self, selector: str) -> list[Node]:
        found = (self.by_id.get(raw.mem_id) for raw in self.document.tree.css(selector))
        return [node for node in found if node is not None]

    def _add(self, raw: LexborNode, tag: str, parent: Node | None) -> Node:
        nodes = self.nodes
        node = Node(raw, tag, parent, len(nodes))
        nodes.append(node)
        if tag == "pre" or node.depth >= _MAX_DEPTH:
            node.own = raw.text()
            node.size = node.flow = len(node.own)
            node.own = node.own[:_OWN_TEXT]
            return node
        child = raw.first_child
        while child is not None and len(nodes) < _MAX_ELEMENTS:
            name = child.tag
            if name != "-text":
                if name and name not in _UNSEEN:
                    node.children.append(self._add(child, name, node))
            elif (text := child.text_content) and not text.isspace():
                text = " ".join(text.split())
                node.size += len(text)
                if len(node.own) < _OWN_TEXT:
                    node.own = f"{node.own}\n{text}" if node.own else text
                if len(text) <= _DATE_LENGTH:
                    self._texts.append((node, text))
                else:
                    node.flow += len(text)
            child = child.next
        node.end = len(nodes) - 1
        return node

    def _measure(self) -> None:
        find = self.dates.find
        for node, text in self._texts:
            # A short post may mention a date, but in a sentence.
            span = find(text)
            if span and not _SENTENCE.search(text[: span[0]] + text[span[1] :]):
                node.dated = True
            else:
                node.flow += len(text)
        for node in reversed(self.nodes):
            attributes = node.attributes
            may_tell = len(attributes) > ("class" in attributes) + ("href" in attributes)
            if node.dated or (may_tell and node.size <= _DATE_LENGTH and machine_date(attributes)):
                node.dated = True
                node.dates += 1
            if node.tag == "a" and "href" in attributes:
                node.linked, node.flow = node.size, 0
            if (parent := node.parent) is not None:
                parent.bits |= node.bits
                parent.dates += node.dates
                if node.size:
                    parent.size += node.size
                    parent.linked += node.linked
                    parent.flow += node.flow if node.is_flow else 0


def _other_marks(attributes: Mapping[str, str | None]) -> tuple[str, ...]:
    marks = _id_marks(name) if (name := attributes.get("id")) else ()
    for key in _ROLES:
        if key in attributes:
            marks += attribute_marks(key, attributes[key])
    if not marks and not attributes.get("class"):
        for key in _LOOKS:
            if key in attributes:
                marks += attribute_marks(key, attributes[key])
    return marks


@lru_cache(maxsize=16384)
def _traits(
    parent: str, tag: str, classes: str | None, others: tuple[str, ...]
) -> tuple[tuple[str, ...], int, bool]:
    marks = (_class_marks(classes) if classes else ()) + others
    bits = 0
    for feature in (f"{parent}>{tag}", *marks[:3]):
        bits |= 1 << crc32(feature.encode(errors="replace")) % _FEATURE_BITS
    return marks, bits, tag in _ALWAYS_FLOW or (tag in _FLOW_IF_BARE and not marks)


def _class_marks(classes: str) -> tuple[str, ...]:
    """Classes such as `post-347` name one record, so they count only where there is no other."""
    names = [name for name in dict.fromkeys(classes.split()) if _is_quotable(name)]
    names = [name for name in names if not NUMBERED_CLASS.search(name)] or names
    return tuple(map(_class_mark, names))


def _class_mark(name: str) -> str:
    if graded := _GRADED_CLASS.match(name):
        return f'[class*="{graded[0]}"]'
    return f".{name}" if _PLAIN_CLASS.fullmatch(name) else f'[class~="{name}"]'


def _id_marks(name: str) -> tuple[str, ...]:
    match = _ID.fullmatch(name)
    if match is None or not match[1]:
        return ("[id]",)
    return (f'[id^="{match[1]}"]',) if match[2] else (f'[id="{name}"]',)


def attribute_marks(key: str, value: str | None) -> tuple[str, ...]:
    return (f'[{key}="{value}"]',) if value and _is_quotable(value) and value != "nofollow" else ()


def _is_quotable(value: str) -> bool:
    return value.isprintable() and '"' not in value and "\\" not in value
