"""The report's two charts. Pointing at a bar or a cell shows its figure."""

from collections.abc import Mapping, Sequence
from math import ceil

from forumspider.console.text import counted
from forumspider.reporting.markup import Content, Html, tag
from forumspider.reporting.plot import GREY, colour, svg, text, ticks

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WIDTH, _LEFT, _RIGHT = 896, 56, 8
_LABELS, _WIDEST_BAR, _HALF_A_LABEL = 7, 56, 40


def bar_chart(bars: Sequence[tuple[str, int]], name: str) -> Html:
    top, bottom = 10, 190
    steps = ticks(max(count for _, count in bars))
    scale = (bottom - top) / steps[-1]
    pitch = min((_WIDTH - _LEFT - _RIGHT) / len(bars), 2 * _WIDEST_BAR)
    width, every = min(0.82 * pitch, _WIDEST_BAR), ceil(len(bars) / _LABELS)
    parts: list[Content] = []
    for step in steps:
        y = round(bottom - step * scale)
        parts.append(tag("path", d=f"M{_LEFT} {y}H{_WIDTH - _RIGHT}", stroke=GREY, opacity=0.25))
        parts.append(text(f"{step:,}", _LEFT - 8, y + 4, "end"))
    for index, (period, count) in enumerate(bars):
        middle, height = _LEFT + (index + 0.5) * pitch, max(count * scale, bool(count))
        box = middle - width / 2, bottom - height, width, height
        parts.append(_rectangle(box, f"{period}: {counted(count, 'post')}", 1))
        if index % every == 0 and middle < _WIDTH - _HALF_A_LABEL:
            parts.append(tag("path", d=f"M{middle:.1f} {bottom}v5", stroke=GREY))
            parts.append(text(period, round(middle), bottom + 20, "middle"))
    return svg(_WIDTH, bottom + 28, name, parts)


def week_chart(hours: Mapping[tuple[int, int], int]) -> Html:
    across, down, most = (_WIDTH - _LEFT - _RIGHT) / 24, 24, max(hours.values())
    parts: list[Content] = []
    for day, name in enumerate(WEEKDAYS):
        parts.append(text(name[:3], _LEFT - 8, day * down + 16, "end"))
        for hour in range(24):
            count = hours.get((day, hour), 0)
            box = _LEFT + hour * across, day * down, across - 2, down - 2
            title = f"{name} {hour:02}:00: {counted(count, 'post')}"
            parts.append(_rectangle(box, title, 0.06 + 0.94 * count / most))
    for hour in range(0, 24, 3):
        parts.append(text(f"{hour:02}:00", round(_LEFT + hour * across), 7 * down + 15, "start"))
    return svg(_WIDTH, 7 * down + 22, "Posts by weekday and hour", parts)


def _rectangle(box: tuple[float, float, float, float], title: str, strength: float) -> Html:
    x, y, width, height = (round(value, 1) for value in box)
    return tag(
        "rect",
        tag("title", title),
        x=x,
        y=y,
        width=width,
        height=height,
        rx=2,
        fill=colour(0),
        opacity=round(strength, 2),
    )
