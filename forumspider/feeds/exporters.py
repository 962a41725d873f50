"""Scrapy's exporters, made faster or safer for what strangers wrote."""

import re
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from scrapy import exporters

from forumspider.feeds.encoding import csv_value, json_line

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class JsonLinesExporter(exporters.JsonLinesItemExporter):
    def export_item(self, item: Any) -> None:
        if self.fields_to_export is None and self.encoding == "utf-8":
            self.file.write(json_line(item))
        else:
            super().export_item(item)


class CsvExporter(exporters.CsvItemExporter):
    """A file that is added to keeps its one header."""

    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        if getattr(file, "mode", "") == "ab" and file.seekable() and file.tell():
            kwargs["include_headers_line"] = False
        super().__init__(file, **kwargs)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return csv_value(value)


class XmlExporter(exporters.XmlItemExporter):
    def _serialize_value(self, value: Any) -> Any:
        if isinstance(value, str):
            return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", value)
        return "" if value is None else super()._serialize_value(value)
