"""A post's markup made safe to show, and made to lead to local pages and files."""

import re
from html import escape

import nh3
from selectolax.lexbor import LexborHTMLParser, LexborNode

from forumspider.archiving.layout import IMAGES, suffix_of
from forumspider.exporting.website.addresses import Addresses
from forumspider.exporting.website.media import Media
from forumspider.pages import furniture
from forumspider.pages.records import Body, Quote
from forumspider.reporting.markup import Html, joined, tag
from forumspider.urls import resolve

_INLINE_PICTURE = re.compile(r"data:image/(?:png|gif|jpeg|webp);")
_PLAYERS = ("iframe", "video", "audio", "embed", "object")
_SMILEY = re.compile(r"smil|emoji|emot", re.IGNORECASE)


def _only_pictures_inline(element: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if value.startswith("media/") or _INLINE_PICTURE.match(value) else None
    return None if attribute == "href" and "data:" in value[:40].lower() else value


# It has the last word: nothing touches the markup after it.
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"area", "map", "nav", "footer", "article"},
    clean_content_tags={"script", "style", "button", "select", "textarea", "svg", "template"},
    attributes={
        "*": {"dir", "lang", "title", "style"},
        "a": {"href"},
        "img": {"src", "alt"},
        "ol": {"start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    attribute_filter=_only_pictures_inline,
    allowed_classes={"div": {"quote"}, "a": {"absent"}, "img": {"smiley"}},
    # Colours were chosen for the forum's background, and may vanish on ours.
    filter_style_properties={"font-weight", "font-style", "text-decoration", "text-align"},
    url_schemes={"http", "https", "mailto", "data"},
    set_tag_attribute_values={"img": {"loading": "lazy"}},
)


class Bodies:
    def __init__(self, addresses: Addresses, media: Media) -> None:
        self._addresses, self._media = addresses, media

    def html(self, body: Body, base: str) -> Html:
        """Pseudonymised posts have no markup, so theirs is made from the text."""
        if not body.html:
            return _from_text(body.text, body.quotes)
        # Most posts have no attribute, picture or caption, and so nothing to rewrite.
        is_plain = not any(sign in body.html for sign in ("=", "<img", "<cite"))
        return Html(_CLEANER.clean(body.html if is_plain else self._rewritten(body.html, base)))

    def href(self, url: str) -> str:
        return self._addresses.find(url) or self._media.href(url) or url

    def _rewritten(self, html: str, base: str) -> str:
        root = LexborHTMLParser(f"<body>{html}").body
        assert root is not None
        # From the inside out, so that none is touched once it has been removed.
        for node in reversed([node for node in root.css("body *") if _is_control(node)]):
            node.decompose()
        for node in root.css("div[class]"):
            _mark_quote(node)
        for node in root.css("a[href]"):
            self._link(node, base)
        for node in root.css("img"):
            self._picture(node, base)
        for node in reversed(root.css(", ".join(_PLAYERS))):
            _player(node, base)
        return root.inner_html or ""

    def _link(self, node: LexborNode, base: str) -> None:
        href = node.attrs.get("href") or ""
        if url := resolve(base, href):
            node.attrs["href"] = self.href(url)
        elif not href.startswith("mailto:"):
            del node.attrs["href"]

    def _picture(self, node: LexborNode, base: str) -> None:
        attributes = node.attributes
        source = attributes.get("data-src") or attributes.get("src") or ""
        if _INLINE_PICTURE.match(source):
            return
        url, alt = resolve(base, source) if source else None, attributes.get("alt") or ""
        is_smiley = _SMILEY.search(f"{attributes.get('class')} {source}")
        local = self._media.href(url) if url else None
        if local and suffix_of(local) in IMAGES:
            node.attrs["src"], node.attrs["class"] = local, "smiley" if is_smiley else ""
        elif is_smiley or not url:
            node.replace_with(alt)
        else:
            self._media.lacking += local is None
            _stand_in(node, local or url, f"Picture: {alt}" if alt else "Picture")


def _is_control(node: LexborNode) -> bool:
    """Such as "Code: Select all", which does nothing without the forum's scripts."""
    attributes = node.attributes
    if node.css_first("img") is not None:
        return False
    if attributes and furniture.is_chrome(node, attributes, attributes.get("class") or ""):
        return True
    nested = node.parent is not None and node.parent.tag != "body"
    return furniture.labels(node, node.tag or "", attributes, nested) == "code"


def _mark_quote(node: LexborNode) -> None:
    """Engines have their own classes for a quote, whose styles are not ours."""
    is_quote = furniture.is_quote("div", node.attrs.get("class") or "")
    parent = node.parent
    is_boxed = node.css_first("blockquote") is not None or (parent and parent.tag == "blockquote")
    node.attrs["class"] = "quote" if is_quote and not is_boxed else ""


def _player(node: LexborNode, base: str) -> None:
    inner = node.css_first("source[src]")
    source = node.attrs.get("src") or node.attrs.get("data") or (inner and inner.attrs.get("src"))
    if url := source and resolve(base, source):
        _stand_in(node, url, "Embedded media")


def _stand_in(node: LexborNode, url: str, label: str) -> None:
    """A link, as the pages never fetch anything by themselves. Within a link, mere words."""
    parent = node.parent
    if parent is not None and parent.tag == "a" and "href" in parent.attrs:
        node.replace_with(f"[{label}]")
        return
    link = LexborHTMLParser(f'<a class=absent href="{escape(url)}">{escape(label)}</a>')
    node.replace_with(link.css("a")[0])


def _from_text(text: str, quotes: list[Quote]) -> Html:
    quoted = (
        tag(
            "blockquote",
            tag("cite", quote.author) if quote.author else None,
            _from_text(quote.text, quote.quotes),
        )
        for quote in quotes
    )
    return joined(quoted, tag("div", text, class_="plain"))
