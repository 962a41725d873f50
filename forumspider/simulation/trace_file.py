"""Reads a trace from CSV, as programs write it and spreadsheets save it."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO
from unicodedata import normalize

from forumspider.failures import BadArgument
from forumspider.simulation.trace import Posting, Trace
from forumspider.simulation.trace_times import read_times

SEPARATORS = ",;\t|"
TITLE_LINES = 50


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def read_trace(path: Path) -> Trace:
    try:
        # Names are only told apart, never shown, so they may be in any 8-bit encoding.
        with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            rows = list(_rows(file, _header(file)))
        if not rows:
            raise ValueError("it has a header but no posts")
        times = read_times([(line, time) for line, _, _, time in rows])
    except OSError as error:
        raise BadArgument(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, csv.Error) as error:
        raise BadArgument(f"Cannot use {path}: {error}.") from None
    return Trace(Posting(at, row[1], row[2]) for at, row in zip(times, rows, strict=True))


def _name(cell: str) -> str:
    return "_".join(cell.casefold().replace("-", " ").split())


def _header(file: TextIO) -> Header:
    for number, line in enumerate(islice(file, TITLE_LINES), 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [_name(cell) for cell in cells]
            if "board" in names and "posted_at" in names:
                if twice := [n for n in ("board", "thread", "posted_at") if names.count(n) > 1]:
                    raise ValueError(f"two columns are named {twice[0]}; remove one")
                return Header(number, separator, names)
    raise ValueError(
        "it must be CSV in UTF-8, with a header that names board, thread and posted_at"
    )


def _rows(file: TextIO, header: Header) -> Iterator[tuple[int, str, str, str]]:
    """Each post's line, board, thread and time. With no thread, a post is one of its own."""
    reader = csv.reader(file, delimiter=header.separator, skipinitialspace=True, strict=True)
    for cells in reader:
        line = header.line + reader.line_num
        row = dict(zip(header.names, (normalize("NFKC", c).strip() for c in cells), strict=False))
        board, time = row.get("board", ""), row.get("posted_at", "")
        if not any(row.values()) or (cells[0].startswith("#") and not time):
            continue
        if _name(time) == "posted_at":
            continue  # Files that were joined repeat their header.
        if not board or not time:
            missing = "posted_at" if board else "board"
            raise ValueError(f"line {line} has no {missing}; fill it in or remove the line")
        yield line, board, row.get("thread") or f"line {line}", time
