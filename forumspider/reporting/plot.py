"""Charts as SVG, which need no library and look the same in a page and in a file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from forumspider.reporting.markup import Content, Html, tag

Point = tuple[float, float]

COLOURS = ("#0072b2", "#e69f00", "#cc79a7", "#009e73", "#d55e00", "#56b4e9")
"""Okabe and Ito's, which the colour-blind can tell apart."""
GREY = "#7d8590"
"""Legible on light and on dark."""
_LEFT, _RIGHT, _TOP, _BOTTOM = 68, 28, 36, 46
_LETTER_WIDTH = 7


@dataclass(frozen=True)
class Line:
    name: str
    points: Sequence[Point]
    """By rising x. Both axes start at 0."""


def line_chart(
    lines: Sequence[Line], x_label: str, y_label: str, *, width: int = 860, height: int = 380
) -> Html:
    xs = ticks(max((x for line in lines for x, _ in line.points), default=0))
    ys = ticks(max((y for line in lines for _, y in line.points), default=0))
    right, bottom = width - _RIGHT, height - _BOTTOM

    def place(x: float, y: float) -> tuple[int, int]:
        across, up = x / xs[-1] * (right - _LEFT), y / ys[-1] * (bottom - _TOP)
        return round(_LEFT + across), round(bottom - up)

    parts: list[Content] = [_legend(lines)]
    for y in ys:
        at = place(0, y)[1]
        parts.append(tag("path", d=f"M{_LEFT} {at}H{right}", stroke=GREY, opacity=0.3))
        parts.append(text(f"{y:,}", _LEFT - 8, at + 4, "end"))
    parts += (text(f"{x:,}", place(x, 0)[0], bottom + 18, "middle") for x in xs)
    parts.append(text(x_label, (_LEFT + right) // 2, height - 6, "middle"))
    upright = text(y_label, -(_TOP + bottom) // 2, 13, "middle")
    parts.append(tag("g", upright, transform="rotate(-90)"))
    # The first line is drawn last, so that it lies on top.
    for index, line in reversed(list(enumerate(lines))):
        parts.append(_curve([place(*point) for point in line.points], colour(index)))
    return svg(width, height, f"{y_label} against {x_label}", parts)


def svg(width: int, height: int, label: str, *contents: Content) -> Html:
    return tag(
        "svg",
        contents,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        aria_label=label,
        font_family="system-ui, sans-serif",
        font_size=13,
    )


def share_bar(
    shares: Sequence[float], colours: Sequence[str], label: str, *, width: int = 280
) -> Html:
    """One bar, divided by shares that add up to 1."""
    height, start = 14, 0.0
    pieces = []
    for share, fill in zip(shares, colours, strict=True):
        size = round(share * width, 1)
        pieces.append(tag("rect", x=round(start, 1), width=size, height=height, fill=fill))
        start += size
    return svg(width, height, label, pieces)


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def ticks(top: float) -> range:
    """At most six round steps from 0, the last of them at or above `top`."""
    top = max(top, 1)
    unit = 10 ** max(0, math.floor(math.log10(top / 6)))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 6 >= top)
    return range(0, math.ceil(top / step) * step + 1, step)


def _curve(pixels: list[tuple[int, int]], stroke: str) -> Content:
    if not pixels:
        return None
    # One point for each column of pixels keeps the file small however long the line is.
    thinned = [pixels[0], *dict(pixels).items()]
    points = " ".join(f"{x},{y}" for x, y in thinned)
    return (
        tag("polyline", points=points, fill="none", stroke=stroke, stroke_width=2),
        tag("circle", cx=pixels[-1][0], cy=pixels[-1][1], r=4, fill=stroke),
    )


def _legend(lines: Sequence[Line]) -> list[Html]:
    parts, x = [], _LEFT
    for index, line in enumerate(lines):
        parts.append(tag("circle", cx=x + 5, cy=12, r=5, fill=colour(index)))
        parts.append(text(line.name, x + 15, 17, "start"))
        x += 36 + _LETTER_WIDTH * len(line.name)
    return parts


def text(words: str, x: int, y: int, anchor: str) -> Html:
    return tag("text", words, x=x, y=y, text_anchor=anchor, fill=GREY)
