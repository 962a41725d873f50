"""Reads the times that forums display, in any language that dateparser has data for."""

from forumspider.pages.dates.attributes import machine_date
from forumspider.pages.dates.format import DateFormat, Order
from forumspider.pages.dates.reader import DateReader

__all__ = ["DateFormat", "DateReader", "Order", "machine_date"]
