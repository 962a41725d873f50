"""Refuses, before parsing, markup on which an HTML parser takes quadratic time.

This only counts tags, to bound the parser's work. Nothing is read from a page here.
"""

import re
from collections import Counter

MAX_DEPTH = 2000
MAX_ATTRIBUTES = 2000
MAX_OPTIONS = 10_000
MAX_CARRIED = 500
"""Different formatting tags left open, each of which the parser copies into every later block."""
_HARMLESS_SIZE = 100_000

_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*+)([^<>]*+)",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = r"""\s++[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+"""
_CROWDED_TAG = re.compile(rf"<[a-zA-Z][^\s<>]*+(?:{_ATTRIBUTE}){{{MAX_ATTRIBUTES + 1}}}")
_EMPTY = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
_EMPTY |= {"source", "track", "wbr", "path", "circle", "line", "polygon", "rect", "stop", "use"}
_ENDED_BY_THE_NEXT = {"a", "p", "li", "dt", "dd", "tr", "td", "th", "option", "optgroup"}
_FORMATTING = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong"}
_FORMATTING |= {"tt", "u"}
_CELLS = {"td", "th", "tr", "table"}


def excess(html: str) -> str | None:
    """The limit that the page passes, in words, if it passes one."""
    if len(html) > _HARMLESS_SIZE and _CROWDED_TAG.search(html):
        return f"a tag has more than {MAX_ATTRIBUTES:,} attributes"
    brackets = html.count("<")
    if brackets <= MAX_DEPTH or brackets - html.count("</") <= MAX_DEPTH:
        return None
    tags = _OpenTags()
    for match in _TAG.finditer(html):
        _, closes, name, attributes = match.groups()
        if name is None or (name := name.lower()) in _EMPTY:
            continue
        if closes:
            tags.close(name)
        else:
            tags.open(name, attributes)
        if len(tags.stack) > MAX_DEPTH:
            return f"nested more than {MAX_DEPTH:,} deep"
        if len(tags.carried) > MAX_CARRIED:
            return f"more than {MAX_CARRIED:,} formatting tags are left open"
        if tags.options > MAX_OPTIONS:
            return f"a menu has more than {MAX_OPTIONS:,} options"
    return None


class _OpenTags:
    def __init__(self) -> None:
        self.stack: list[tuple[str, str]] = []
        self.carried: set[tuple[str, str]] = set()
        self.options = 0
        self._counts: Counter[str] = Counter()

    def open(self, name: str, attributes: str) -> None:
        if name == "select":
            self.options = 0
        self.options += name == "option"
        if name in _ENDED_BY_THE_NEXT and self._counts[name] and self._is_sibling(name):
            self.close(name)
        self.stack.append((name, attributes))
        self._counts[name] += 1

    def close(self, name: str) -> None:
        while self._counts[name]:
            tag = self.stack.pop()
            self._counts[tag[0]] -= 1
            if tag[0] == name:
                return
            if tag[0] in _FORMATTING and name not in _CELLS:
                self.carried.add(tag)

    def _is_sibling(self, name: str) -> bool:
        for above, _ in self.stack[:-9:-1]:
            if above == name:
                return True
            if above not in _ENDED_BY_THE_NEXT and above not in _FORMATTING and above != "span":
                break
        return False
