"""Scrapy's exporters, made faster or safer for what strangers wrote."""

import re
from collections.abc import Mapping
from io import BytesIO
from typing import Any

import msgspec
from scrapy import exporters

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_LINE_ENDS = {end.encode(): b"\\u%04x" % ord(end) for end in "\x85\u2028\u2029"}
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class JsonLinesExporter(exporters.JsonLinesItemExporter):
    def export_item(self, item: Any) -> None:
        if self.fields_to_export is None and self.encoding == "utf-8":
            self.file.write(_one_line(msgspec.json.encode(item)) + b"\n")
        else:
            super().export_item(item)


def _one_line(data: bytes) -> bytes:
    """Escape the Unicode line ends, at which some readers would split a record."""
    for end, escaped in _LINE_ENDS.items():
        if end[-1] in data:  # One byte is found many times faster than a sequence.
            data = data.replace(end, escaped)
    return data


class CsvExporter(exporters.CsvItemExporter):
    """Lists are JSON, and no cell is a formula. A file that is added to keeps its one header."""

    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        if getattr(file, "mode", "") == "ab" and file.seekable() and file.tell():
            kwargs["include_headers_line"] = False
        super().__init__(file, **kwargs)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        if isinstance(value, list | dict):
            return msgspec.json.encode(value).decode()
        if isinstance(value, str) and _FORMULA.match(value):
            return f"'{value}"
        return value


class XmlExporter(exporters.XmlItemExporter):
    def _serialize_value(self, value: Any) -> Any:
        if isinstance(value, str):
            return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", value)
        return "" if value is None else super()._serialize_value(value)
