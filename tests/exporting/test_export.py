"""Each format, read back by its usual reader."""

import gzip
import json
import mailbox
from email import message_from_binary_file, policy

import pandas
import pytest
from pyarrow import parquet

from forumspider import extras, read_posts
from forumspider.exporting.export import Export
from forumspider.exporting.formats import FORMATS, choose_format
from forumspider.failures import CrawlError
from forumspider.pages.records import Link, Quote
from forumspider.store.queries import Selection
from forumspider.store.records import PostVersion
from tests.support.crawling import Crawler
from tests.support.records import FETCHED, board, body, post, put, site, thread

TITLE = "<script>alert(1)</script>\nBcc: x@example.org 论坛"
AWKWARD = 'From here,\n"quoted"; 你好\u2028 \nFrom there \n.\n' + "long " * 50
NESTED = Quote("Bo", "outer", [Quote(None, "inner")])
POSTS = [
    post("p1", AWKWARD, author='Zoë "Z" <z>', at="2024-03-05T10:00:00+02:00"),
    post("p2", "=HYPERLINK(1)", author="@cmd", quotes=[NESTED], reactions=-1),
    post("p3", author=None, at=None, reply_to="p2", versions=[PostVersion(body("old"), FETCHED)]),
    post(
        "p4",
        body=body("", attachments=[Link("https://forum.example/a", "a.pdf")]),
        author="=?utf-8?q?x?=",
    ),
    post("p5", deleted_at=FETCHED),
]


@pytest.fixture
def export(store, tmp_path):
    put(store, site(), board(), thread(title=TITLE), *POSTS)

    def export(name, selection=None, **options):
        path = tmp_path / name
        Export(choose_format(path, None), path, **options).run(store, selection or Selection())
        return path

    return export


def messages(path):
    box = mailbox.mbox(path, lambda file: message_from_binary_file(file, policy=policy.default))
    return list(box)


def test_json(export, store_url):
    expected = list(read_posts(store_url))
    assert [record["post_id"] for record in expected] == ["p1", "p2", "p3", "p4"]
    assert list(map(json.loads, export("a.jsonl").read_text().splitlines())) == expected
    assert json.loads(export("a.JSON").read_text()) == expected
    assert gzip.decompress(export("a.jsonl.gz").read_bytes()) == export("b.jl").read_bytes()
    assert pandas.read_json(export("c.jsonl"), lines=True)["text"][0] == AWKWARD


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
def test_csv_holds_no_formula(export, store_url, name):
    frame = pandas.read_csv(export(name))
    assert list(frame.columns) == list(next(read_posts(store_url)))
    assert list(frame["text"][:2]) == [AWKWARD, "'=HYPERLINK(1)"]
    assert (frame["author"][1], frame["reactions"][1]) == ("'@cmd", -1)
    assert json.loads(frame["quotes"][1])[0]["text"] == "outer"


def test_parquet(export):
    zoned, unzoned, undated, _ = parquet.read_table(export("a.parquet", versions=True)).to_pylist()
    assert (zoned["text"], zoned["posted_at"]) == (AWKWARD, "2024-03-05T10:00:00+02:00")
    assert (zoned["posted_at_local"].hour, zoned["posted_at_utc"].hour) == (10, 8)
    assert unzoned["posted_at_utc"] is undated["posted_at_local"] is None
    assert [(q["text"], q["depth"]) for q in unzoned["quotes"]] == [("outer", 0), ("inner", 1)]
    assert undated["versions"][0]["text"] == "old"


def test_mbox_is_threaded_and_its_headers_stay_text(export):
    first, second, third, fourth = messages(export("a.mbox"))
    assert first.get_content() == AWKWARD + "\n"
    assert (first["Subject"], first["Bcc"]) == (TITLE.replace("\n", " "), None)
    assert first["From"].addresses[0].display_name == 'Zoë "Z" <z>'
    assert first["Date"].datetime == POSTS[0].time.at
    parents = [message["In-Reply-To"] for message in (first, second, third, fourth)]
    assert parents == [None, first["Message-ID"], second["Message-ID"], first["Message-ID"]]
    assert second.get_content().startswith("Bo wrote:\n> > inner\n> outer\n")
    assert "a.pdf" in fourth.get_content()
    [alone] = messages(export("b.mbox", Selection(author="@cmd")))
    assert alone["In-Reply-To"] == first["Message-ID"]


def test_an_empty_export_is_still_readable(export):
    nobody = Selection(author="nobody")
    assert "text" in pandas.read_csv(export("a.csv", nobody))
    assert "text" in pandas.read_parquet(export("a.parquet", nobody))
    assert json.loads(export("a.json", nobody).read_text()) == []


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_can_be_pseudonymised(export, name):
    path = export(f"a.{name}", secret="key", versions=True)
    text = str(parquet.read_table(path).to_pylist()) if name == "parquet" else path.read_text()
    assert "user-" in text
    assert not [word for word in ("Zoë", "Ada", "https:", "<p>", "a.pdf", "p2") if word in text]


def test_an_earlier_file_is_kept_and_a_failed_export_leaves_none(export, store, tmp_path):
    whole = export("a.jsonl").read_bytes()
    export("a.jsonl", Selection(author="nobody"))
    assert sorted(path.read_bytes() for path in tmp_path.glob("a.*")) == [b"", whole]
    store.close()
    with pytest.raises(CrawlError):
        export("b.jsonl")
    assert not list(tmp_path.glob("*b.jsonl*"))


def test_cursors(store, store_url, tmp_path):
    def export(*words):
        result = crawler.export(*words)
        assert result.code == 0, result
        return [
            (r["post_id"], bool(r["deleted_at"])) for r in result.records
        ], result.stdout.strip()

    crawler = Crawler(tmp_path, store_url)
    put(store, site(), thread(), post("p1"), post("p2"), post("p3"))
    posts, cursor = export("--after", "0")
    assert len(posts) == 3
    put(store, post("p1"), post("p2", "Edit"), post("p3", deleted_at=FETCHED), post("p4"))
    (tmp_path / "cursor").write_text(f"\ufeff{cursor}\r\n")
    failed = crawler.forumspider("export", "-o", "cursor/a.csv", "--cursor-file", "cursor")
    assert failed.code == 2 and "cannot be written" in failed.stderr
    assert export("--cursor-file", "cursor")[0] == [("p2", False), ("p3", True), ("p4", False)]
    assert export("--cursor-file", "cursor")[0] == []
    assert "not from this store" in crawler.export("--after", "00000000-1").stderr


def test_mistakes_get_one_sentence(crawler):
    for words, code, message in [
        (("-o", "a.xlsx"), 2, "give one of jsonl"),
        (("a.csv",), 2, "name the file with -o"),
        (("-o", "a.csv"), 9, "There is no store"),
    ]:
        result = crawler.forumspider("export", *words)
        assert (result.code, result.stderr.count("\n")) == (code, 1)
        assert message in result.stderr


def test_a_missing_library_gets_its_install_command():
    with pytest.raises(CrawlError, match=r"pip install .*absent_library`"):
        extras.require("absent_library", "This")


def test_standard_output_is_the_default(export, store_url, tmp_path):
    result = Crawler(tmp_path, store_url).forumspider("export")
    assert (result.stdout, result.stderr) == (export("a.jsonl").read_text(), "Wrote 4 posts\n")
