"""The `forumspider` command itself, and what all commands share."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from pkgutil import iter_modules

import pytest

from forumspider import __version__, commands
from forumspider.store import open_store
from forumspider.watching.arguments import NAMES
from tests.support import records
from tests.support.crawling import FORUMSPIDER


@pytest.fixture
def stored(crawler):
    with closing(open_store(crawler.store)) as store:
        records.put(store, records.site(), records.board(), records.thread())
        records.put(store, records.post("p1", "Hello 北京"))
    return crawler


def test_every_command_is_listed_here_and_by_scrapy(crawler):
    modules = {one.name for one in iter_modules(commands.__path__) if one.name[0] != "_"}
    assert modules == commands.SUMMARIES.keys()
    for listing in (crawler.forumspider().stdout, crawler.scrapy().stdout):
        assert all(summary in listing for summary in commands.SUMMARIES.values())


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["statsu"], "`forumspider status`"),
        (["watch"], "`forumspider crawl watch`"),
        (["http://127.0.0.1/f"], "crawl board_forum -a site=http://127.0.0.1/f"),
        (["-s", "FORUM_STORE=sqlite:///a.db", "status"], "put the command first"),
        (["xyzzy"], "forumspider -h"),
        (["copy", "--froce"], "no option --froce"),
        (["status", "-s", "FORUM_STORE"], "NAME=VALUE"),
        (["inspect", "page.html", "-a", "timezone"], "NAME=VALUE"),
        (["crawl", "board_forum", "-o", "a.parquet"], "forumspider export -o a.parquet"),
    ],
)
def test_a_slip_gets_advice(crawler, words, advice):
    result = crawler.forumspider(*words)
    assert result.code == 2 and advice in result.stderr.splitlines()[-1], result


def test_help_and_version(crawler):
    assert "forumspider export [-o FILE]" in crawler.forumspider("help", "export").stdout
    assert crawler.forumspider("version").stdout == f"forumspider {__version__}\n"
    assert "watch" in crawler.forumspider("list").stdout
    shown = crawler.forumspider("crawl", "-h").stdout
    assert [name for name in NAMES if name not in shown] == []


@pytest.mark.parametrize("runner", ["forumspider", "scrapy"])
def test_settings_and_log_options_are_taken(stored, runner):
    stored.env["FORUM_STORE"] = "sqlite:///nowhere.db"
    words = ("status", "-s", f"FORUM_STORE={stored.store}", "-L", "WARNING", "--nolog")
    assert "1 post" in getattr(stored, runner)(*words).stdout


@pytest.mark.parametrize(
    "words", ["-h", "status", "search hello", "export", "export -o a.html", "report"]
)
def test_what_only_reads_the_store_does_not_load_scrapy(stored, words):
    stored.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = stored.forumspider(*words.split())
    assert result.code == 0 and " forumspider.cli" in result.stderr
    assert " scrapy\n" not in result.stderr


@pytest.mark.parametrize("command", ["compare", "inspect", "reparse", "export"])
def test_a_profile_is_never_overwritten_with_timings(crawler, command):
    (file := crawler.folder / "mine.json").write_text(" ")
    assert crawler.forumspider(command, "127.0.0.1:1", "--profile", file).code == 2
    assert file.read_text() == " "


def test_an_output_that_lacks_a_script(stored):
    stored.env["PYTHONIOENCODING"] = "cp1252"
    assert "Hello \\u5317" in stored.forumspider("search", "hello").stdout


def run_into(stored, output, *words):
    env = os.environ | stored.env
    return subprocess.run([*FORUMSPIDER, *words], env=env, stdout=output, stderr=subprocess.PIPE)


@pytest.mark.parametrize("word", ["-h", "status", "export"])
def test_a_reader_that_has_gone(stored, word):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        result = run_into(stored, pipe, word)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk(stored):
    with Path("/dev/full").open("w") as full:
        result = run_into(stored, full, "status")
    assert (result.returncode, result.stderr) == (9, b"The disk is full: make room on it.\n")
