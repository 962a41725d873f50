"""Every link on a page that a traditional crawler would follow."""

from selectolax.lexbor import LexborNode

from forumspider.pages.document import Document
from forumspider.urls import without_fragment

_LINKS = "a[href], area[href], link[rel~=next][href]"
_LABEL_LENGTH = 60


def links_on(document: Document) -> dict[str, LexborNode]:
    """In page order, each with the first element that leads there."""
    found: dict[str, LexborNode] = {}
    for node in document.tree.css(_LINKS):
        attributes = node.attrs
        # With `data-method`, a script sends it as a form: it is a button.
        if "data-method" not in attributes and (url := document.link(attributes.get("href"))):
            found.setdefault(without_fragment(url), node)
    return found


def label_of(node: LexborNode) -> str:
    words = " ".join(node.text().split()) or node.attrs.get("title") or ""
    return words[:_LABEL_LENGTH]


def is_sponsored(node: LexborNode) -> bool:
    return "sponsored" in (node.attrs.get("rel") or "").lower().split()
