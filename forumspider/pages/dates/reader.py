"""Reads a site's times from texts and elements."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import islice

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from forumspider.pages.dates import attributes
from forumspider.pages.dates.finder import finder_for
from forumspider.pages.dates.format import DateFormat, Order
from forumspider.pages.dates.languages import customary_order, language_of
from forumspider.pages.dates.layout import Layout
from forumspider.pages.dates.lexicon import DAY
from forumspider.pages.dates.resolver import day_in_order, read_clock, resolve
from forumspider.pages.dates.zone import Zone, fixed_offset, zone_named
from forumspider.pages.moment import Moment

ANY_TIME = datetime(2068, 12, 31, 23, 59, tzinfo=UTC)
"""A "now" by which relative times, and days with no year, can be put in order."""
_NO_ZONE = Zone()
_ORDERS: dict[str | None, Order] = {"DMY": "dmy", "MDY": "mdy", "YMD": "ymd"}
_MOST_ELEMENTS, _ONE_TIME = 40, 50
_CLOCK_ALONE = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?", re.IGNORECASE)
_QUARTER_HOUR = 900
"""Zones differ by a multiple of it."""
_INLINE = frozenset(["-text", "span", "time", "b", "strong", "em", "i", "small", "font"])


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
            if resolve(text, layout, ANY_TIME, "dmy", _NO_ZONE):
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
            if now is None and resolve(text, layout, ANY_TIME, order, _NO_ZONE):
                return None  # A lesser date in the text is not the one that was asked for.
        return None

    def read_node(self, node: LexborNode, now: datetime | None) -> Moment | None:
        """The time of an element: from its attributes if they tell it, else from its text."""
        text = shown_text(node)
        moment = self.read_attributes(node, now, text)
        if moment is None:
            moment = self.read(text, now) or self._closing_day(text, now)
            # "Today at" is a time only with the clock that follows it.
            if not moment or (moment.precision >= DAY and moment.text.endswith(text[-2:])):
                moment = self.read(self._with_following_clock(node, text), now) or moment
            is_rough = moment and (moment.relative or moment.precision >= DAY)
            return self._sharpened(moment, node, now) if moment and is_rough else moment
        if len(text) > _ONE_TIME and (earlier := self._before_edit(moment, text, now)):
            return earlier
        if moment.precision >= DAY:
            text = self._with_following_clock(node, text)
            moment = self._refined(moment, text, now)
        return Moment(moment.at, moment.precision, self._span(text) or text, moment.relative)

    def _before_edit(self, stated: Moment, text: str, now: datetime | None) -> Moment | None:
        """A tooltip may tell of the post and then of its edit, and the attribute of the edit."""
        shown = [self.read(text[x.start : x.end], now) for x in self._layouts(text) if x.clock]
        if len(shown) != 2 or not (shown[0] and shown[1]):
            return None
        is_edits = (stated.timestamp - shown[1].timestamp) % _QUARTER_HOUR < shown[1].precision
        return shown[0] if is_edits and shown[0].timestamp < shown[1].timestamp else None

    def _sharpened(self, shown: Moment, node: LexborNode, now: datetime | None) -> Moment:
        """Each script for tooltips has its own attribute. One that agrees with the text counts."""
        for element in _elements(node):
            for value in attributes.unnamed(element.attributes):
                exact = attributes.exact_value("time", value) or self.read(value, now)
                if exact is None or exact.relative or exact.precision >= DAY:
                    continue
                at = exact.at if exact.at.tzinfo else self._zone.place(exact.at)
                slack = shown.precision + DAY * ((at.tzinfo is None) != (shown.at.tzinfo is None))
                exact = Moment(at, exact.precision, shown.text)
                if abs(exact.timestamp - shown.timestamp) <= slack:
                    return exact
        return shown

    def _closing_day(self, text: str, now: datetime | None) -> Moment | None:
        """Where a time is expected, "Ann posted this yesterday" states one. So does "09:15"."""
        if _CLOCK_ALONE.fullmatch(text):
            moment = self.read(f"today {text}", now)
            return moment and replace(moment, text=text)
        return self.read(text.rpartition(" ")[2], now) if text[-1:].isalpha() else None

    def read_attributes(self, node: LexborNode, now: datetime | None, text: str) -> Moment | None:
        """From the node, or an element in it, whose attributes give the time that `text` shows."""
        for place, element in enumerate(_elements(node)):
            values = element.attributes
            names = values.keys() & attributes.NAMES.keys()
            if not names or (place and not self._covers_date(element, text)):
                continue
            best = exact = None
            for name in sorted(names, key=attributes.NAMES.__getitem__):
                if moment := self._value(name, (values[name] or "").strip(), now, text):
                    if exact and abs(moment.timestamp - exact.timestamp) >= exact.precision:
                        continue  # It may add the seconds, but not contradict.
                    if moment.precision < DAY and moment.at.tzinfo and not moment.text:
                        if moment.precision <= 1:
                            return moment
                        exact = moment
                    if best is None or _worth(moment) > _worth(best):
                        best = moment
            if best:
                return best
        return None

    def _span(self, text: str) -> str:
        layouts = self._layouts(text)
        return text[layouts[0].start : layouts[0].end] if layouts else ""

    def _covers_date(self, element: LexborNode, text: str) -> bool:
        """A name or an edit mark beside the date may carry a time of its own."""
        inner = shown_text(element)
        return inner == text or inner in (span := self._span(text)) or span in inner

    def _value(self, name: str, value: str, now: datetime | None, text: str) -> Moment | None:
        """Only a value that had to be read like a displayed time has a text."""
        if moment := attributes.exact_value(name, value):
            return moment if moment.at.tzinfo else replace(moment, at=self._zone.place(moment.at))
        moment = self.read(value, now)
        if not moment or moment.relative:
            return None
        if not attributes.fills(value, len(moment.text), moment.precision < DAY):
            return None
        if moment.text != value and (shown := self.read(text, now)):
            # "Last edited Mar 5, 2026, 4:05 pm" is not the time on display.
            same_clock = (shown.at.tzinfo is None) == (moment.at.tzinfo is None)
            slack = shown.precision + (0 if same_clock and not shown.relative else DAY)
            return moment if abs(shown.timestamp - moment.timestamp) <= slack else None
        return moment

    def _with_following_clock(self, node: LexborNode, text: str) -> str:
        """Takes in the clock of `<span title="11-09-2026">Yesterday</span>, 11:50 PM`."""
        longer, sibling = text, node.next
        for _ in range(2):
            if sibling is None or sibling.tag not in _INLINE:
                break
            longer, sibling = f"{longer} {sibling.text()}", sibling.next
        longer = _one_line(longer)
        timed = self.layout(longer)
        return longer if timed and timed.clock and timed.start < len(text) else text

    def _refined(self, day: Moment, text: str, now: datetime | None) -> Moment:
        """An attribute that gives only the day, sharpened by what is displayed."""
        layout = self.layout(text)
        if layout and layout.ago:
            shown = self.read(text, now)
            near = shown and abs(shown.timestamp - day.timestamp) < 2 * DAY
            return shown if shown and near and shown.precision < DAY else day
        if not layout or not layout.clock or day.precision > DAY:
            return day
        clock, precision = read_clock(text, layout.clock)
        assert clock is not None
        offset = fixed_offset(text[layout.clock.offset]) if layout.clock.offset else None
        at = datetime.combine(day.at.date(), clock, offset)
        return Moment(at if offset else self._zone.place(at), precision)

    def _check_order(self, text: str, layout: Layout) -> None:
        other: Order = "dmy" if self.format.order == "mdy" else "mdy"
        fits = day_in_order(text, layout, self.format.order or other, None)
        if not fits and self.format.order != "ymd" and day_in_order(text, layout, other, None):
            self.format = replace(self.format, order=other, order_guessed=False)


def shown_text(node: LexborNode) -> str:
    """On one line. Elements are parted by a space, so that a date and a clock do not run on."""
    return _one_line(node.text(separator=" "))


def _one_line(text: str) -> str:
    return " ".join(text.split()).replace(" ,", ",")


def _worth(moment: Moment) -> tuple[bool, bool, int]:
    return moment.precision < DAY, moment.at.tzinfo is not None, -moment.precision


def _elements(node: LexborNode) -> Iterable[LexborNode]:
    if not node.is_element_node:
        return ()
    child = node.first_child
    is_leaf = child is None or (child.next is None and not child.is_element_node)
    return (node,) if is_leaf else islice(node.traverse(), _MOST_ELEMENTS)
