"""Turn a post's body into the author's own words, its quotes, and what it links to."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from forumspider.pages import furniture
from forumspider.pages.fields import every, following, text_of
from forumspider.pages.layout import BLOCK, LINE, PARAGRAPH, SPACE, finish, last_line, preformatted
from forumspider.pages.profile import PostRule
from forumspider.pages.records import Body, Link, Quote

Resolver = Callable[[str | None], str | None]

_UNSEEN = frozenset(
    [
        "script",
        "style",
        "button",
        "input",
        "select",
        "textarea",
        "svg",
        "template",
        "object",
        "embed",
        "form",
        "link",
        "meta",
    ]
)
_PARAGRAPHS = frozenset(
    ["p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "dl", "figure", "hr", "details"]
)
_BLOCKS = frozenset(
    [
        "div",
        "tr",
        "dt",
        "dd",
        "section",
        "article",
        "aside",
        "header",
        "footer",
        "summary",
        "fieldset",
        "legend",
        "center",
    ]
)
_BOXES = ("div", "table", "fieldset")
_DIVIDERS = ("|", "·", "•", "-", "/")
_EMOJI = re.compile(r"smil|emoji|emot|twemoji", re.IGNORECASE)
ATTACHMENT = re.compile(r"attach|/download|/uploads?/|/files?[/.]|dlattach", re.IGNORECASE)
# Deeper markup is read as plain text, which keeps the walk within Python's stack.
_MAX_DEPTH = 120
_INTRODUCTION_PARTS = 40


def read_body(
    node: LexborNode,
    resolve: Resolver,
    rule: PostRule | None = None,
    others: frozenset[int] = frozenset(),
) -> Body:
    """`others` holds the `mem_id`s of other posts, which a threaded page may nest in this one."""
    walk = _Walk(node, resolve, rule, others)
    walk.children(node, 0)
    html = node.inner_html or ""
    for part in walk.cut:
        html = "".join(html.rpartition(part.html or "")[::2]) if part.html else html
    text, typed = furniture.without_typed_quotes(
        finish(walk.parts), bool(rule and rule.typed_quotes)
    )
    return Body(
        text=text,
        html=html.strip(),
        quotes=walk.quotes + [Quote(furniture.quoted_author(node, by), said) for by, said in typed],
        links=walk.links,
        images=walk.images,
        attachments=walk.attachments,
    )


def _ids(node: LexborNode, selector: str | None) -> set[int]:
    return {found.mem_id for found in node.css(selector)} - {node.mem_id} if selector else set()


class _Walk:
    def __init__(
        self, root: LexborNode, resolve: Resolver, rule: PostRule | None, others: frozenset[int]
    ) -> None:
        self.resolve, self.others = resolve, others
        self.parts: list[str] = []
        self.quotes: list[Quote] = []
        self.links: list[Link] = []
        self.images: list[Link] = []
        self.attachments: list[Link] = []
        self.cut: list[LexborNode] = []
        self.header: str | None = None
        self.last_quote: tuple[str, str | None] | None = None
        self.skipped: set[int] = set()
        self.in_code, self.quoting = root.tag == "pre", False
        self.indent = 0
        self.removed = _ids(root, ", ".join(rule.remove)) if rule else set()
        self.labels = rule.labels if rule else ()
        self.marked_quotes = _ids(root, rule.quote) if rule else set()
        self.marked_headers = _ids(root, rule.quote_header) if rule else set()
        if rule and rule.signature_after:
            self._remove_signature(root, rule.signature_after)

    def _remove_signature(self, root: LexborNode, separator: str) -> None:
        found = [node for node in every([root], separator) if node.parent == root]
        # A rule with no words above it only closes the post's heading.
        node = found[-1] if found and self._follows_words(found[-1]) else None
        while node is not None:
            self.removed.add(node.mem_id)
            node = node.next

    def _follows_words(self, node: LexborNode) -> bool:
        above = node.prev
        while above is not None:
            is_shown = above.text(strip=True) or (above.is_element_node and above.css_first("img"))
            if is_shown and above.mem_id not in self.removed:
                return True
            above = above.prev
        return False

    def children(self, node: LexborNode, depth: int) -> None:
        for child in node.iter(include_text=True):
            tag = child.tag
            if self.removed and child.mem_id in self.removed:
                self.cut.append(child)
            elif tag == "-text":
                text = child.text_content or ""
                if not (self.removed and self._is_label(child, text)):
                    self.parts.append(preformatted(text) if self.in_code else text)
            elif tag == "br":
                self.parts.append(LINE)
            elif tag == "textarea" and furniture.is_in_code_box(child):
                self.code(child, depth)
            elif tag is None or tag[0] == "-" or tag in _UNSEEN:
                continue
            elif child.mem_id in self.others:
                self.cut.append(child)
            elif depth > _MAX_DEPTH:
                self.parts.append(child.text(separator=" "))
            elif child.mem_id not in self.skipped:
                self.element(child, tag, depth)

    def _is_label(self, node: LexborNode, text: str) -> bool:
        """It introduces a removed part, or divides two."""
        if self.labels and " ".join(text.split()) in self.labels:
            return any(n is not None and n.mem_id in self.removed for n in (node.prev, node.next))
        return bool(self.cut) and node.prev == self.cut[-1] and text.strip() in _DIVIDERS

    def element(self, node: LexborNode, tag: str, depth: int) -> None:
        attributes = node.attributes
        classes = attributes.get("class") or ""
        if attributes and furniture.is_chrome(node, attributes, classes):
            return
        caption = furniture.labels(node, tag, attributes, nested=depth > 0)
        if caption == "quote" or self.is_marked_header(node, classes):
            self.header = text_of(node)
            self.absolutise(node)
        elif caption == "code" or (tag == "td" and furniture.is_gutter(node)):
            return
        elif self.is_quote(node, tag, classes):
            if (code := furniture.code_in(node)) is not None:
                self.code(code, depth)
            else:
                self.quote(node, tag, depth)
        elif tag == "a":
            self.anchor(node, attributes.get("href"), classes, depth)
        elif tag in ("img", "iframe", "video", "audio", "source"):
            self.media(node, tag, attributes, classes)
        elif tag in ("ul", "ol"):
            self.items(node, tag, depth)
        elif tag == "pre" or (tag == "code" and node.css_first("br") is not None):
            self.code(node, depth)
        elif tag != "noscript":
            gap = PARAGRAPH if tag in _PARAGRAPHS else BLOCK if tag in _BLOCKS else ""
            self.parts.append(gap)
            self.children(node, depth + 1)
            self.parts.append(" " if tag in ("td", "th") else gap)

    def is_marked_header(self, node: LexborNode, classes: str) -> bool:
        """By the profile, or as a line with a class of its own above what that calls a quote."""
        if node.mem_id in self.marked_headers:
            return True
        quotes = self.marked_quotes
        if not (quotes and classes) or node.mem_id in quotes:
            return False
        if node.tag != "div" and not (node.tag == "p" and text_of(node).endswith(":")):
            return False
        below = following(node)
        if below is None or below.mem_id not in quotes:
            return False
        # Above a box with a caption of its own, the line is the member's.
        is_bare = furniture.code_in(below) is None and not furniture.is_headed_as_quote(below)
        return is_bare and furniture.is_a_label(node, text_of(node))

    def is_quote(self, node: LexborNode, tag: str, classes: str) -> bool:
        if tag == "q":
            return furniture.is_a_line(node)
        if furniture.is_quote(tag, classes) or node.mem_id in self.marked_quotes:
            return True
        return tag in _BOXES and not self.quoting and furniture.is_headed_as_quote(node)

    def quote(self, node: LexborNode, tag: str, depth: int) -> None:
        header, self.header = self.header or self.take_introduction(), None
        if (line := furniture.quote_header(node)) is not None:
            header = text_of(line)
            self.skipped.add(line.mem_id)
            self.absolutise(line)
        outer = self.parts, self.quotes, self.quoting
        self.parts, self.quotes, self.quoting = [], [], True
        self.children(node, depth + 1)
        text = finish(self.parts)
        if header is None:
            header, text = furniture.split_header(text)
        quote = Quote(furniture.quoted_author(node, header), text, self.quotes)
        self.parts, self.quotes, self.quoting = outer
        self.parts.append(PARAGRAPH)
        kind = tag, node.attrs.get("class")
        is_box, self.last_quote = kind != self.last_quote, kind
        if is_box and not quote.text and len(quote.quotes) == 1:
            # A quote within a quote has the same markup. This is a box around the quote proper.
            inner = quote.quotes[0]
            quote = Quote(quote.author or inner.author, inner.text, inner.quotes)
        if quote.text or quote.quotes or node.css_first("img") is not None:
            self.quotes.append(quote)

    def take_introduction(self) -> str | None:
        """The line just written, if a Quote button typed it: "Ann wrote:"."""
        start = max(len(self.parts) - _INTRODUCTION_PARTS, 0)
        before, line = last_line("".join(self.parts[start:]))
        if not furniture.introduces_quote(line):
            return None
        self.parts[start:] = [before]
        return line

    def anchor(self, node: LexborNode, href: str | None, classes: str, depth: int) -> None:
        is_button = href is not None and (href == "#" or href.startswith("javascript:"))
        if is_button and node.css_first("img") is None:
            return
        start = len(self.parts)
        self.children(node, depth + 1)
        if (url := self.address(node, "href")) and not self.quoting:
            link = Link(url, finish(self.parts[start:]))
            is_file = ATTACHMENT.search(classes) or ATTACHMENT.search(href or "")
            (self.attachments if is_file else self.links).append(link)

    def media(
        self, node: LexborNode, tag: str, attributes: furniture.Attributes, classes: str
    ) -> None:
        shown, lazy = self.address(node, "src"), self.address(node, "data-src")
        url, alt = lazy or shown, attributes.get("alt") or ""
        if tag == "img" and (_EMOJI.search(f"{classes} {url}") or "smilieid" in attributes):
            self.parts.append(alt or attributes.get("title") or "")
        elif url and not self.quoting:
            (self.images if tag == "img" else self.links).append(Link(url, alt))
        for source in node.iter():
            self.media(source, "source", source.attributes, "")

    def items(self, node: LexborNode, tag: str, depth: int) -> None:
        # Some engines number the lines of a code box with a list.
        is_listing = self.in_code or furniture.is_in_code_box(node)
        gap = BLOCK if self.indent else PARAGRAPH
        self.parts.append(gap)
        self.indent += 1
        for number, item in enumerate(node.iter(), 1):
            start = len(self.parts)
            self.children(item, depth + 2)
            text = "".join(self.parts[start:]).strip(f" \n\t{LINE}{BLOCK}{PARAGRAPH}")
            bullet = "" if is_listing else f"{number}. " if tag == "ol" else "- "
            indent = SPACE * 2 * (self.indent - 1)
            shown = text.replace("\xa0", SPACE) if is_listing else text
            self.parts[start:] = [BLOCK, indent, bullet, shown] if text else []
        self.indent -= 1
        self.parts.append(gap)

    def code(self, node: LexborNode, depth: int) -> None:
        outer, start = self.in_code, len(self.parts)
        self.in_code = True
        self.children(node, depth + 1)
        self.in_code = outer
        text = "".join(self.parts[start:])
        if "<br>\n" in (node.html or ""):
            text = text.replace(LINE * 2, LINE)
        self.parts[start:] = [PARAGRAPH, text, PARAGRAPH]

    def address(self, node: LexborNode, name: str) -> str | None:
        """Also makes the attribute absolute, for the stored HTML."""
        if url := self.resolve(node.attrs.get(name)):
            node.attrs[name] = url
        return url

    def absolutise(self, node: LexborNode) -> None:
        for linked in node.css("[href], [src]"):
            self.address(linked, "href")
            self.address(linked, "src")
