"""A list of forums: one address a line, or CSV with a column for each argument."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from unicodedata import normalize

from w3lib.encoding import html_to_unicode

from forumspider.failures import BadArgument
from forumspider.fleet.cells import plain_value

MAX_BYTES = 32 * 1024 * 1024
SEPARATORS = ",;\t|"
SITE_COLUMNS = ("site", "url", "address", "link", "website", "domain", "forum", "host")
"""Of several, the first that holds addresses counts."""
_ADDRESS = re.compile(r"\S*://.*|localhost\b\S*|[^\s/.]+(\.[^\s/.]+)+\.?([/?]\S*)?|\S+:\d+(/\S*)?")
_REMARK = re.compile(r"(^|\s)#.*")
# A forum's path may hold commas and semicolons, so only these are sure to part two cells.
_SECOND_CELL = re.compile(r"\s|^(\w+://)?[^/]*[,;|]|/[,;|]|[,;|](https?:|\w+/[A-Z])")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))


@dataclass
class Row:
    line: int
    arguments: dict[str, str]
    fault: str = ""


@dataclass
class SitesFile:
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was passed over."""


def read_sites(path: Path, names: Collection[str]) -> SitesFile:
    """`names` are the arguments that a column may give."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ValueError(f"it is over {MAX_BYTES >> 20} MiB; split it")
        found = _parse(html_to_unicode(None, data)[1].translate(_INVISIBLE), names)
    except OSError as error:
        raise BadArgument(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, csv.Error) as error:
        raise BadArgument(f"Cannot use {path}: {error}.") from None
    return found


def _parse(text: str, names: Collection[str]) -> SitesFile:
    if "\0" in text:
        raise ValueError("it is not plain text; save it as CSV in UTF-8")
    lines, found = io.StringIO(text, newline=None).readlines(), SitesFile()
    for number, line in enumerate(lines):
        if separator := _header_separator(line):
            found.rows = list(_Table(lines[number:], number, separator, names, found.notes).rows())
            break
        if _ADDRESS.fullmatch(re.split(r"[\s,;|\"]", _bare(line))[0]):
            found.rows = list(_listed(lines, number))
            break
        if _bare(line) and not found.notes:
            found.notes.append(f"line {number + 1} is taken for a title")
    if not found.rows:
        raise ValueError("it names no forum; give one address a line, or CSV with a column `site`")
    return found


def _bare(line: str) -> str:
    """As a spreadsheet saves a single column: quoted, and with empty cells around it."""
    return _REMARK.sub("", _tidy(line).strip(f'{SEPARATORS}" ')).strip(f"{SEPARATORS}\"' ")


def _tidy(cell: str) -> str:
    return normalize("NFC", cell).strip()


def _listed(lines: list[str], first: int) -> Iterator[Row]:
    for number, line in enumerate(lines[first:], first + 1):
        if address := _bare(line):
            row = _checked(Row(number, {"site": address}))
            if _SECOND_CELL.search(address):
                row.fault = "Give one address a line, or begin with a header such as site,timezone."
            yield row


def _checked(row: Row) -> Row:
    address = row.arguments.get("site", "")
    if any("\ufffd" in value for value in row.arguments.values()):
        row.fault = "It is not UTF-8 text; save the file as such."
    elif not address:
        row.fault = "It has no address; fill it in or remove the line."
    elif not _ADDRESS.fullmatch(address):
        row.fault = f"{address[:80]!r} is no web address; mend it, or begin the line with #."
    return row


def _column_name(cell: str) -> str:
    name = re.sub(r"[\W_]", "", cell.casefold())
    plain = name.removeprefix("forum").removeprefix("site") or name
    return next((one for one in SITE_COLUMNS if plain in (one, f"{one}s", f"{one}es")), name)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _header_separator(line: str) -> str | None:
    if "://" in line or line.lstrip().startswith("#"):
        return None
    for separator in sorted(SEPARATORS, key=line.count, reverse=True):
        cells = [cell.strip() for cell in _cells(line, separator) if cell.strip()]
        named = [_column_name(cell) for cell in cells]
        # "Forums" by itself is a title.
        if named != ["forum"] and set(named) & set(SITE_COLUMNS):
            return None if any(map(_ADDRESS.fullmatch, cells)) else separator
    return None


class _Table:
    def __init__(
        self,
        lines: list[str],
        before: int,
        separator: str,
        names: Collection[str],
        notes: list[str],
    ) -> None:
        self._separator, self._notes = separator, notes
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            table = [(before + reader.line_num, list(map(_tidy, cells))) for cells in reader]
        except csv.Error as error:
            line = before + reader.line_num
            raise ValueError(f"by line {line} it is no valid CSV ({error})") from None
        (_, self._header), *self._body = table
        self._columns = self._name_columns(names)

    def rows(self) -> Iterator[Row]:
        width = len(self._header)
        for line, cells in self._body:
            # Files that were joined repeat their header.
            if not any(cells) or cells[0].startswith("#") or cells == self._header:
                continue
            if width == 1:
                cells = [self._separator.join(cells).rstrip(self._separator)]
            given = {name: cells[at] for name, at in self._columns.items() if at < len(cells)}
            row = _checked(
                Row(line, {n: plain_value(n, value) for n, value in given.items() if value})
            )
            if any(cells[width:]):
                row.fault = "It has more cells than the header; put quotes around a list."
            yield row

    def _name_columns(self, names: Collection[str]) -> dict[str, int]:
        headings = [_column_name(cell) for cell in self._header]
        known = {name.replace("_", ""): name for name in names} | {"zone": "timezone"}
        columns = {"site": self._site_column(headings)}
        for at, heading in enumerate(headings):
            if at == columns["site"] or not heading:
                continue
            if (name := known.get(heading)) in columns and heading != "site":
                raise ValueError(f"two columns are named {name}; remove one")
            if name and name != "site":
                columns[name] = at
            else:
                self._pass_over(self._header[at], heading, set(names) - {"site", *headings})
        return columns

    def _site_column(self, headings: list[str]) -> int:
        """Beside `url`, a column `site` or `forum` may well hold names."""
        places = [headings.index(name) for name in SITE_COLUMNS if name in headings]
        if twice := [name for name in SITE_COLUMNS if headings.count(name) > 1]:
            raise ValueError(f"two columns are named {twice[0]}; remove one")
        return max(places, key=self._addresses_in)

    def _addresses_in(self, at: int) -> int:
        return sum(bool(_ADDRESS.fullmatch(row[at])) for _, row in self._body if at < len(row))

    def _pass_over(self, title: str, heading: str, unused: set[str]) -> None:
        """To pass over a misspelt `rate` or `since` would crawl more than was meant."""
        if near := [name for name in sorted(unused) if _is_misspelt(heading, name)]:
            raise ValueError(f"the column {title!r} is no argument; rename it, as to {near[0]}")
        self._notes.append(f"the column {title[:40]!r} is no argument here, and is passed over")


def _is_misspelt(heading: str, name: str) -> bool:
    similar = sorted(heading) == sorted(name) or heading.rstrip("s") == name.rstrip("s")
    return similar or SequenceMatcher(None, heading, name).ratio() > 0.8
