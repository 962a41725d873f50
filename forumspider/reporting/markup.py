"""Build HTML in which every plain string is text, whoever wrote it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import TypeAlias

_VOID = frozenset({"br", "hr", "img", "meta"})


class Html(str):
    """Markup that is safe as it stands. Any string operation on it gives plain text again."""

    __slots__ = ()


Content: TypeAlias = str | int | Iterable["Content"] | None


def joined(*contents: Content) -> Html:
    return Html(_markup(contents))


def tag(name: str, /, *contents: Content, **attributes: str | float | None) -> Html:
    """Write `class_` for `class`, and `aria_label` for `aria-label`. None leaves one out."""
    start = name
    for key, value in attributes.items():
        if value is not None:
            start += _attribute(key, value)
    return Html(f"<{start}>" if name in _VOID else f"<{start}>{_markup(contents)}</{name}>")


def _markup(contents: Iterable[Content]) -> str:
    parts: list[str] = []
    for content in contents:
        if isinstance(content, str):
            parts.append(content if type(content) is Html else escape(content))
        elif content is not None:
            parts.append(str(content) if isinstance(content, int) else _markup(content))
    return "".join(parts)


@lru_cache(maxsize=256, typed=True)
def _attribute(key: str, value: str | float) -> str:
    return f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'


def link(url: str, *contents: Content) -> Html:
    """Only a web address becomes a link: a forum's `javascript:` stays text."""
    if not url.startswith(("http://", "https://")):
        return joined(contents or url)
    return tag("a", contents or url, href=url, rel="noreferrer")


def table(heads: Sequence[Content], rows: Iterable[Sequence[Content]], words: int = 1) -> Html:
    """The first `words` columns hold text, and the others figures."""

    def row(name: str, cells: Sequence[Content]) -> Html:
        return tag(
            "tr",
            (
                tag(name, cell, class_="figure" if index >= words else None)
                for index, cell in enumerate(cells)
            ),
        )

    body = tag("tbody", (row("td", cells) for cells in rows))
    return tag("div", tag("table", tag("thead", row("th", heads)), body), class_="scrolls")
