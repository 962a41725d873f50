"""Signs, in a page as the server sent it, that scripts would show more."""

import re

from forumspider.browser.controls import MORE
from forumspider.pages.directions import NEXT
from forumspider.pages.document import Document

_SCRIPTS = (
    "script:not([type*=json]), [onclick], [onload], a[href^='javascript:' i],"
    " meta[http-equiv=refresh i]"
)
_HANDLED = (
    "button, input[type=button], input[type=submit], [onclick], [role=button],"
    " a[href^='javascript:' i], a[href='#'], a:not([href])"
)
_SCROLLING = re.compile(r"IntersectionObserver|infinite.?scroll|endless.?scroll", re.IGNORECASE)
SHELL_LENGTH = 200


def has_scripts(document: Document) -> bool:
    is_html = document.text[:99].lstrip()[:1] not in ("{", "[")
    return is_html and document.tree.css_first(_SCRIPTS) is not None


def needs_scripts(document: Document) -> bool:
    """It is an empty shell, or most of its links are calls."""
    tree = document.tree.clone()
    tree.strip_tags(["script", "style", "noscript", "template", "nav", "header", "footer"])
    calls = len(tree.css("a[href^='javascript:' i], [onclick]"))
    is_shell = len("".join((tree.body.text() if tree.body else "").split())) < SHELL_LENGTH
    return has_scripts(document) and (is_shell or 2 * calls > len(tree.css("a[href]")))


def has_script_pager(document: Document) -> bool:
    for node in document.tree.css(_HANDLED):
        label = " ".join((node.attrs.get("value") or node.text()).split())
        if label == "2" or (4 < len(label) < 40 and MORE.search(label)):
            return True
        if len(label) < 16 and NEXT.search(label) and (node.tag != "a" or "href" in node.attrs):
            return True
    return bool(_SCROLLING.search(document.text))
