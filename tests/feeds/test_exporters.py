import csv
import io
import json
from xml.etree import ElementTree

from forumspider.feeds.exporters import CsvExporter, JsonLinesExporter, XmlExporter


def export(kind, *records, **options):
    exporter = kind(file := io.BytesIO(), encoding="utf-8", **options)
    exporter.start_exporting()
    for record in records:
        exporter.export_item(record)
    exporter.finish_exporting()
    return file.getvalue().decode()


def test_a_record_is_one_line_for_every_reader():
    record = {"text": "a\nb\u2028c\x85d é", "author": None}
    assert [json.loads(line) for line in export(JsonLinesExporter, record).splitlines()] == [record]


def test_chosen_fields():
    assert json.loads(export(JsonLinesExporter, {"a": 1, "b": 2}, fields_to_export=["b"])) == {
        "b": 2
    }


def test_no_cell_is_a_formula_and_lists_are_json():
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "＝1"]
    quotes = [{"author": "Ann", "text": "=2"}]
    records = [{"text": text, "quotes": quotes, "votes": -1} for text in [*texts, "1 = 1"]]
    rows = list(csv.DictReader(io.StringIO(export(CsvExporter, *records))))
    assert [row["text"] for row in rows] == [*(f"'{text}" for text in texts), "1 = 1"]
    assert (json.loads(rows[0]["quotes"]), rows[0]["votes"]) == (quotes, "-1")


def test_xml_stays_well_formed():
    record = {"text": "a\x1b<b>", "author": None, "quotes": [{"text": "\x00"}]}
    item = ElementTree.fromstring(export(XmlExporter, record)).find("item")
    assert (item.findtext("text"), item.findtext("author")) == ("a\ufffd<b>", "")
