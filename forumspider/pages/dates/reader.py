"""Reads a site's times from texts and elements."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from forumspider.pages.dates import attributes
from forumspider.pages.dates.finder import finder_for
from forumspider.pages.dates.format import DateFormat, Order
from forumspider.pages.dates.languages import customary_order, language_of
from forumspider.pages.dates.layout import Layout
from forumspider.pages.dates.lexicon import DAY
from forumspider.pages.dates.resolver import day_in_order, resolve
from forumspider.pages.dates.zone import Zone, zone_named
from forumspider.pages.moment import Moment

_ANY_TIME = datetime(2068, 12, 31, 23, 59, tzinfo=UTC)
_NO_ZONE = Zone()
_ORDERS: dict[str | None, Order] = {"DMY": "dmy", "MDY": "mdy", "YMD": "ymd"}
_MOST_LABELS = 12


def usual_order(locale: str | None, separator: str) -> Order:
    """Nobody puts the month first between dots."""
    order = _ORDERS.get(customary_order(locale), "mdy")
    return "dmy" if order == "mdy" and separator == "." else order


class DateReader:
    def __init__(self, format: DateFormat, timezone: str | None = None) -> None:
        """`timezone` is the user's word, and beats the learned zone."""
        self.format = format
        """Changes when a date contradicts an order that was only guessed."""
        self._zone = zone_named(timezone or format.zone)
        self._layouts = finder_for(language_of(format.language)).layouts
        self._usual = {mark: usual_order(format.language, mark) for mark in ("", "-", "/", ".")}

    def find(self, text: str) -> tuple[int, int] | None:
        """The span of the best date or time in a short text."""
        layout = self.layout(text)
        return (layout.start, layout.end) if layout else None

    def layout(self, text: str) -> Layout | None:
        """Where the parts of that date stand."""
        for layout in self._layouts(text):
            if resolve(text, layout, _ANY_TIME, "dmy", _NO_ZONE):
                return layout
        return None

    def read(self, text: str, now: datetime | None) -> Moment | None:
        """The best date or time in a short text. One that counts from `now` needs it."""
        if now and now.tzinfo is None:
            now = now.replace(tzinfo=UTC)
        for layout in self._layouts(text):
            if self.format.order_guessed and len(layout.numbers) == 3:
                self._check_order(text, layout)
            order = self.format.order or self._usual[layout.separator]
            if moment := resolve(text, layout, now, order, self._zone):
                return moment
            if now is None and resolve(text, layout, _ANY_TIME, order, _NO_ZONE):
                return None  # A lesser date in the text is not the one that was asked for.
        return None

    def read_node(self, node: LexborNode, now: datetime | None) -> Moment | None:
        """The time of an element: from its attributes if they tell it, else from its text."""
        text = shown_text(node)
        moment = self.read_attributes(node, now)
        if moment is None:
            return self.read(text, now)
        layout = self.layout(text)
        if moment.precision >= DAY:
            if not (layout and layout.clock):
                text, layout = self._with_following_clock(node, text, layout)
            if layout:
                moment = self._refined(moment, text, layout, now)
        shown = text[layout.start : layout.end] if layout else text
        return Moment(moment.at, moment.precision, shown, moment.relative)

    def read_attributes(self, node: LexborNode, now: datetime | None) -> Moment | None:
        """From the first element, of the node and those in it, whose attributes give a time."""
        for element in _labelled(node):
            values = element.attributes
            best = None
            for name in attributes.MACHINE + attributes.LABELS:
                if name in values and (moment := self._value(name, values[name] or "", now)):
                    if moment.precision < DAY and moment.at.tzinfo:
                        return moment
                    if best is None or moment.precision < best.precision:
                        best = moment
            if best:
                return best
        return None

    def _value(self, name: str, value: str, now: datetime | None) -> Moment | None:
        value = value.strip()
        if moment := attributes.exact_value(name, value):
            return moment if moment.at.tzinfo else replace(moment, at=self._zone.place(moment.at))
        moment = self.read(value, now)
        if moment and not moment.relative and attributes.fills(value, 0, len(moment.text)):
            return moment
        return None

    def _with_following_clock(
        self, node: LexborNode, text: str, layout: Layout | None
    ) -> tuple[str, Layout | None]:
        """Takes in the clock of `<span title="11-09-2026">Yesterday</span>, 11:50 PM`."""
        longer, sibling = text, node.next
        for _ in range(2):
            if sibling is not None:
                longer, sibling = f"{longer}{sibling.text()}", sibling.next
        longer = " ".join(longer.split())
        timed = self.layout(longer)
        return (
            (longer, timed) if timed and timed.clock and timed.start < len(text) else (text, layout)
        )

    def _refined(self, day: Moment, text: str, layout: Layout, now: datetime | None) -> Moment:
        """An attribute that gives only the day, sharpened by what is displayed."""
        shown = self.read(text, now if layout.ago else _ANY_TIME)
        if shown is None or (shown.precision >= DAY and not layout.clock):
            return day
        if layout.ago:
            return shown if abs(shown.timestamp - day.timestamp) < 2 * DAY else day
        assert layout.clock
        at = datetime.combine(day.at.date(), shown.at.time())
        precision = 1 if layout.clock.second else 60
        if layout.clock.offset and shown.at.tzinfo:
            return Moment(at.replace(tzinfo=shown.at.tzinfo), precision)
        return Moment(self._zone.place(at), precision)

    def _check_order(self, text: str, layout: Layout) -> None:
        other: Order = "dmy" if self.format.order == "mdy" else "mdy"
        fits = day_in_order(text, layout, self.format.order or other, None)
        if not fits and self.format.order != "ymd" and day_in_order(text, layout, other, None):
            self.format = replace(self.format, order=other, order_guessed=False)


def shown_text(node: LexborNode) -> str:
    """On one line. Elements are parted by a space, so that a date and a clock do not run on."""
    return " ".join(node.text(separator=" ").split()).replace(" ,", ",")


def _labelled(node: LexborNode) -> Iterator[LexborNode]:
    if not node.is_element_node:
        return
    yield node
    child = node.first_child
    if child is not None and (child.is_element_node or child.next is not None):
        for count, element in enumerate(node.traverse()):
            if count > 3 * _MOST_LABELS:
                return
            if count:
                yield element
