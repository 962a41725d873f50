"""A fetched page, parsed at most once."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from forumspider.routes import Route
from forumspider.urls import resolve

# XHTML closes any element with a slash. Read as HTML, it would swallow what follows.
_SELF_CLOSED = re.compile(
    r"<(iframe|script|textarea|div|span|a|b|i|em|ins|strong)(?:\s[^<>]*[\"'\s])?/>"
)
_CODE = "style, script:not([id], [type*=json])"
_VOID = ("<br", "<img", "<input", "<meta", "<link", "<hr", "<path", "<use", "<circle", "<col")


def _closed(html: str) -> str:
    # The pattern is slow to scan a whole page, so it first looks at the few tags that end so.
    for piece in html.split("/>")[:-1]:
        if not piece.startswith(_VOID, piece.rfind("<")):
            break
    else:
        return html
    # Where every such tag has an end tag too, the slash is a slip, and browsers ignore it.
    names = {name for name in set(_SELF_CLOSED.findall(html)) if _lacks_end_tags(html, name)}
    return _SELF_CLOSED.sub(lambda tag: tag[0] + f"</{tag[1]}>" * (tag[1] in names), html)


def _lacks_end_tags(html: str, name: str) -> bool:
    return sum(html.count(f"<{name}{after}") for after in " \n\t>/") > html.count(f"</{name}>")


@dataclass(eq=False)
class Document:
    url: str
    """Where the page was found, after redirects."""
    text: str
    fetched_at: datetime | None = None
    """The response's own time, with an offset. Relative times are read against it."""
    source: object = None
    """The response that it came in, which only an archive looks into."""

    @cached_property
    def tree(self) -> LexborHTMLParser:
        tree = LexborHTMLParser(_closed(self.text))
        # Code within a name, a time or a pager's link would be read as part of its text.
        for code in tree.body.css(_CODE) if tree.body else ():
            if (text := code.first_child) is not None:
                text.decompose()
        return tree

    @cached_property
    def base(self) -> str:
        base = self.tree.head and self.tree.head.css_first("base[href]")
        return (base and resolve(self.url, base.attrs.get("href") or "")) or self.url

    def link(self, href: str | None) -> str | None:
        """The absolute http(s) URL that `href` leads to, if it leads to one."""
        return None if href is None else resolve(self.base, href)


Fetch = Callable[[Route], Awaitable[Document]]
"""Raises PageError for one page, and CrawlError when the whole site must be left."""
