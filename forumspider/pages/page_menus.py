"""Find the next page where the pager is a drop-down menu, and has no links."""

import re

from selectolax.lexbor import LexborNode

from forumspider.pages.document import Document
from forumspider.pages.fields import text_of
from forumspider.pages.paging import leads_elsewhere

# A menu of marks to rate a thread by counts from one too, so the name must say what it counts.
_NAME = re.compile(r"[a-z_]*(?:page|pg|seite|pagina|start|offset)[a-z_]*|p|st", re.IGNORECASE)
_LABEL = re.compile(r"\D{0,10}(\d{1,6})(?:\D{1,6}\d{1,6})?\D{0,3}")


def next_in_menu(document: Document, here: str) -> str | None:
    """The caller checks that it leads to the same board or thread."""
    for menu in document.tree.tags("select"):
        if (option := _following(menu)) is None:
            continue
        name, value = menu.attrs.get("name") or "", option.attrs.get("value") or text_of(option)
        if "/" in value or "?" in value:
            if (url := document.link(value)) and not leads_elsewhere(url, here):
                return url
        elif value.isdecimal() and _NAME.fullmatch(name):
            return _with_parameter(here, name, value)
    return None


def _following(menu: LexborNode) -> LexborNode | None:
    """The option after the chosen one, in a menu that counts from one."""
    options = menu.css("option")
    if len(options) < 2 or [_number(option) for option in options[:2]] != [1, 2]:
        return None
    chosen = next((n for n, option in enumerate(options) if "selected" in option.attrs), 0)
    return next(iter(options[chosen + 1 :]), None)


def _number(option: LexborNode) -> int | None:
    label = _LABEL.fullmatch(text_of(option))
    return int(label[1]) if label else None


def _with_parameter(url: str, name: str, value: str) -> str:
    """Leaves the rest as it is spelt, since a query may be a route with separators of its own."""
    pair = f"{name}={value}"
    turned, found = re.subn(rf"(?<=[?&;]){name}=[^&;]*", pair, url)
    return turned if found else f"{url}{'&' if '?' in url else '?'}{pair}"
