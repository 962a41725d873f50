"""Bring each engine's own markup in a post down to what `read_body` knows."""

import re
from html import escape
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from forumspider.pages.fields import text_of
from forumspider.pages.furniture import quoted_author

_AVATAR_OWNER = re.compile(r"/user_avatar/[^/]+/([^/]+)/")
_DISCOURSE_CHROME = "a.anchor, .lightbox .meta, .poll-info, .hashtag-icon-placeholder"
_PREVIEWS = "aside.onebox, .lazy-video-container, .video-placeholder-container"
_SHORT_HEADER = 2
"""The words of "@name said:". More may be the author's own."""


def simplify_discourse(root: LexborNode) -> None:
    if root.css_first("[class]") is None:
        return
    for node in root.css(_DISCOURSE_CHROME):
        node.remove()
    for lightbox in root.css("a.lightbox[href]"):
        if (image := lightbox.css_first("img")) is not None:
            image.attrs["src"] = lightbox.attrs["href"]
            if "srcset" in image.attrs:
                del image.attrs["srcset"]
            lightbox.unwrap()
    for preview in reversed(root.css(_PREVIEWS)):
        _replace_by_link(preview)
    for quote in root.css("aside.quote:not([data-username])"):
        _name_by_avatar(quote)


def _replace_by_link(preview: LexborNode) -> None:
    """The author wrote an address. The rest is the words of the page that it leads to."""
    anchor = preview.css_first("a[href]")
    url = preview.attrs.get("data-onebox-src") or preview.attrs.get("data-video-src")
    if url := url or (anchor.attrs.get("href") if anchor else None):
        link = LexborHTMLParser(f'<p><a href="{escape(url)}">{escape(url)}</a>').css_first("p")
        assert link is not None
        preview.replace_with(link)


def _name_by_avatar(quote: LexborNode) -> None:
    """A quote from another topic is headed by that topic's title, which is no author."""
    title = next((child for child in quote.iter() if child.attrs.get("class") == "title"), None)
    if title is None or title.css_first("a[href]") is None:
        return
    avatar = title.css_first("img.avatar")
    if owner := _AVATAR_OWNER.search((avatar and avatar.attrs.get("src")) or ""):
        quote.attrs["data-username"] = unquote(owner[1])
    else:
        title.remove()


def simplify_flarum(root: LexborNode) -> None:
    for mention in root.css("a.PostMention"):
        name = text_of(mention)
        if quote := _quote_opened_by(mention):
            quote.attrs["data-username"] = name
            mention.remove()
        else:
            # The page shows an arrow there. As typed, it is an at sign.
            mention.insert_before("@")


def _quote_opened_by(node: LexborNode) -> LexborNode | None:
    while (parent := node.parent) is not None and not _before(node):
        if parent.tag == "blockquote":
            return parent
        node = parent
    return None


def simplify_nodebb(root: LexborNode) -> None:
    """The Quote button writes "@name said in Title:" as a paragraph above the quote."""
    for quote in root.css("p + blockquote"):
        header = _before(quote)
        if header is not None and header.tag == "p" and (author := _named_in(header, quote)):
            quote.attrs["data-username"] = author
            header.remove()


def _named_in(header: LexborNode, quote: LexborNode) -> str | None:
    text = text_of(header)
    names_post = header.css_first("a[href*='/post/']") is not None
    is_short = text.startswith("@") and len(text.split()) <= _SHORT_HEADER
    if not text.endswith((":", "：")) or not (names_post or is_short):
        return None
    anchor = header.css_first("a")
    if anchor is not None and (mention := text_of(anchor))[:1] == "@" and text.startswith(mention):
        return mention[1:]
    if text.startswith("@"):
        return text.split()[0].strip("@:：")
    return quoted_author(quote, text) if " said in " in text else None


def _before(node: LexborNode) -> LexborNode | None:
    """The nearest earlier sibling that has words."""
    sibling = node.prev
    while sibling is not None and not (sibling.text() or "").strip():
        sibling = sibling.prev
    return sibling
