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
    # Without a byte order mark, Excel takes UTF-8 for the local code page.
    exporter = CsvExporter(cast(BytesIO, file), encoding="utf-8-sig")
    write, cell = exporter.csv_writer.writerow, exporter.serialize_field
    try:
        write(rows.fields)
        for record in rows.records():
            write([cell({}, name, value) for name, value in record.items()])
    finally:
        exporter.finish_exporting()
