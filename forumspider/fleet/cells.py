"""Undoes what a spreadsheet does to numbers and dates. What reads two ways is left as is."""

import re
from contextlib import suppress
from datetime import datetime
from unicodedata import normalize

DATES = (
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%Y/%m/%d",
    "%Y-%m-%d",
    "%d %b %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
)


def plain_value(name: str, cell: str) -> str:
    if name in ("rate", "budget"):
        return _number(normalize("NFKC", cell))
    return _date(cell) if name in ("since", "until") else cell


def _number(cell: str) -> str:
    has_decimal_comma = re.fullmatch(r"0,\d+|\d+,(\d{1,2}|\d{4,})", cell)
    return cell.replace(",", ".") if has_decimal_comma else cell


def _date(cell: str) -> str:
    if re.match(r"\d{4}-\d\d-\d\d", cell):
        return cell
    readings = set()
    for layout in DATES:
        with suppress(ValueError):
            readings.add(datetime.strptime(cell, layout).date().isoformat())
    return readings.pop() if len(readings) == 1 else cell
