"""How a title in a list may differ from the thread's own."""

import re

_ELLIPSES = ("...", "…")
_LABEL = re.compile(r"^(?:\w{2,15} ?[:：]|\[[^\]]{1,20}\]|【[^】]{1,9}】) ?")


def is_cut(shown: str) -> bool:
    return shown.endswith(_ELLIPSES)


def stem(shown: str) -> str:
    """What the whole title has too, whether or not this one is cut short."""
    return shown.rstrip(".… ")


def is_cut_from(shown: str, title: str) -> bool:
    return is_cut(shown) and title.startswith(stem(shown))


def without_label(shown: str) -> str:
    """A list may put "Sticky:" or "[Poll]" before a title, or "Re:" before its latest post's."""
    return _LABEL.sub("", shown) or shown


def is_marked(shown: str, title: str) -> bool:
    """It is the title after a pinned thread's symbol, or in other capitals."""
    mark = shown.removesuffix(f" {title}")
    is_symbol = mark != shown and not any(map(str.isalnum, mark))
    return is_symbol or (shown != title and shown.casefold() == title.casefold())
