"""Pieces that the report's sections share."""

from forumspider.reporting.markup import Content, Html, tag


def section(title: str, *contents: Content) -> Html:
    return tag("section", tag("h2", title), contents)


def note(*contents: Content) -> Html:
    return tag("p", contents, class_="note")


def tiles(*figures: tuple[str, str]) -> Html:
    """Each is a figure and its name."""
    boxes = (tag("div", tag("dt", name), tag("dd", figure)) for figure, name in figures)
    return tag("dl", boxes, class_="tiles")


def bar(share: float) -> Html:
    return tag("div", tag("div", style=f"width: {share:.1%}"), class_="bar")
