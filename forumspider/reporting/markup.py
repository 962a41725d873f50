"""Build HTML in which every plain string is text, whoever wrote it."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeAlias

_VOID = frozenset({"br", "hr", "img", "meta"})


class Html(str):
    """Markup that is safe as it stands. Any string operation on it gives plain text again."""

    __slots__ = ()


Content: TypeAlias = str | int | Iterable["Content"] | None


def joined(*contents: Content) -> Html:
    parts: list[str] = []
    for content in contents:
        if isinstance(content, Html):
            parts.append(content)
        elif isinstance(content, str | int):
            parts.append(escape(str(content)))
        elif content is not None:
            parts.append(joined(*content))
    return Html("".join(parts))


def tag(name: str, /, *contents: Content, **attributes: str | float | None) -> Html:
    """Write `class_` for `class`, and `aria_label` for `aria-label`. None leaves one out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    rest = "" if name in _VOID else f"{joined(*contents)}</{name}>"
    return Html(f"<{name}{written}>{rest}")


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
