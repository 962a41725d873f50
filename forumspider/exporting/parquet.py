"""Parquet, a row group at a time."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, BinaryIO

import pyarrow as pa  # type: ignore[import-untyped]
from pyarrow import parquet

from forumspider.exporting.formats import Rows
from forumspider.store.feed import FeedRecord
from forumspider.store.groups import in_groups

_ROWS_A_BATCH = 500
_BYTES_A_GROUP = 16 * 2**20

_LINKS = pa.list_(pa.struct({"url": pa.string(), "text": pa.string()}))
# A Parquet type cannot contain itself, so a quote within a quote follows it, one deeper.
_QUOTES = pa.list_(pa.struct({"author": pa.string(), "text": pa.string(), "depth": pa.int32()}))
_VERSION = {"fetched_at": pa.string(), "text": pa.string(), "quotes": _QUOTES, "html": pa.string()}
_TYPES = {
    "position": pa.int64(),
    "posted_at_precision": pa.int64(),
    "reactions": pa.int64(),
    "quotes": _QUOTES,
    "links": _LINKS,
    "images": _LINKS,
    "attachments": _LINKS,
    "versions": pa.list_(pa.struct(_VERSION)),
}
_TIMESTAMPS = {"posted_at_local": pa.timestamp("ms"), "posted_at_utc": pa.timestamp("ms", "UTC")}


def write_parquet(rows: Rows, file: BinaryIO) -> None:
    schema = pa.schema({name: _TYPES.get(name, pa.string()) for name in rows.fields} | _TIMESTAMPS)
    with parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        group, size = [], 0
        for records in in_groups(map(_row, rows.records()), _ROWS_A_BATCH):
            group.append(pa.RecordBatch.from_pylist(records, schema))
            size += group[-1].nbytes
            if size >= _BYTES_A_GROUP:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        writer.write_table(pa.Table.from_batches(group, schema))


def _row(record: dict[str, Any]) -> FeedRecord:
    for holder in (record, *record.get("versions", ())):
        if holder["quotes"]:
            holder["quotes"] = list(_flattened(holder["quotes"], 0))
    if record["posted_at"]:
        time = datetime.fromisoformat(record["posted_at"])
        record["posted_at_local"] = time.replace(tzinfo=None)
        record["posted_at_utc"] = time if time.tzinfo else None
    return record


def _flattened(quotes: Sequence[Any], depth: int) -> Iterator[dict[str, object]]:
    for quote in quotes:
        yield {"author": quote["author"], "text": quote["text"], "depth": depth}
        yield from _flattened(quote.get("quotes", ()), depth + 1)
