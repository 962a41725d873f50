"""JSON Lines, JSON and CSV, just as a crawl's feed has them."""

from typing import BinaryIO

from msgspec import json

from forumspider.exporting.formats import Rows
from forumspider.feeds.encoding import csv_value, json_line


def write_json_lines(rows: Rows, file: BinaryIO) -> None:
    file.writelines(map(json_line, rows.records()))


def write_json(rows: Rows, file: BinaryIO) -> None:
    file.write(b"[")
    for number, record in enumerate(rows.records()):
        file.write((b",\n" if number else b"\n") + json.encode(record))
    file.write(b"\n]\n")


def write_csv(rows: Rows, file: BinaryIO) -> None:
    """Quotes its own cells: `csv` spends longer on that than all the rest of an export takes."""
    # Without a byte order mark, Excel takes UTF-8 for the local code page.
    file.write(f"{','.join(rows.fields)}\r\n".encode("utf-8-sig"))
    for record in rows.records():
        cells = []
        for value in record.values():
            if value is None:
                cells.append("")
            elif type(value) is str and value[:1].isalnum() and '"' not in value:
                cells.append(f'"{value}"')
            elif type(value) is int or value == []:
                cells.append(f"{value}")
            else:
                cells.append('"' + str(csv_value(value)).replace('"', '""') + '"')
        file.write(f"{','.join(cells)}\r\n".encode())
