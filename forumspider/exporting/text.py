"""JSON Lines, JSON and CSV, just as a crawl's feed has them."""

from io import BytesIO
from typing import BinaryIO, cast

from msgspec import json

from forumspider.exporting.formats import Rows
from forumspider.feeds.exporters import CsvExporter, JsonLinesExporter


def write_json_lines(rows: Rows, file: BinaryIO) -> None:
    export = JsonLinesExporter(cast(BytesIO, file), encoding="utf-8").export_item
    for record in rows.records():
        export(record)


def write_json(rows: Rows, file: BinaryIO) -> None:
    file.write(b"[")
    for number, record in enumerate(rows.records()):
        file.write((b",\n" if number else b"\n") + json.encode(record))
    file.write(b"\n]\n")


def write_csv(rows: Rows, file: BinaryIO) -> None:
    """Quotes its own cells: `csv` spends longer on that than all the rest of an export takes."""
    make_safe = CsvExporter(BytesIO()).serialize_field

    def cell(value: object) -> str:
        if value is None:
            return ""
        if type(value) is int or value == []:
            return str(value)
        if not (type(value) is str and value[:1].isalnum()):
            value = str(make_safe({}, "", value))
        return '"' + value.replace('"', '""') + '"'

    # Without a byte order mark, Excel takes UTF-8 for the local code page.
    file.write(f"{','.join(rows.fields)}\r\n".encode("utf-8-sig"))
    for record in rows.records():
        file.write(f"{','.join(map(cell, record.values()))}\r\n".encode())
