import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from random import Random

import pytest

from forumspider.failures import CrawlError, Outcome
from forumspider.store import open_store
from forumspider.store.queries import Selection
from forumspider.store.sqlite import database
from forumspider.store.sqlite.schema import FORMAT, MIGRATIONS
from tests.support.crawling import ROOT
from tests.support.records import SITE, post, put, thread

WRITER = """
import sys
from forumspider.store import open_store
from tests.support.records import SITE, post, put, thread
store = open_store(sys.argv[1])
for number in range(20_000):
    name = f"{sys.argv[2]}-{number}"
    posts = [post(f"{name}-{n}", thread_id=name, position=n) for n in range(1, 21)]
    put(store, thread(name, post_count=20), *posts)
    if number == 0:
        print(flush=True)
"""


@pytest.fixture
def store_url(tmp_path):
    return f"sqlite:///{tmp_path / 'store.db'}"


def test_addresses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for address, name in [
        ("sqlite:///new/a b?.db", "new/a b?.db"),
        (f" sqlite:///{tmp_path}/c.db\n", "c.db"),
        (None, "forumspider/forums.db"),
    ]:
        with closing(open_store(address)) as store:
            assert store.location == str(tmp_path / name)
            assert (tmp_path / name).is_file()


@pytest.mark.parametrize("address", ["a.db", "sqlite://a.db", "sqlite:///", "mongo://u:secret@h/d"])
def test_an_address_that_is_not_understood(address):
    with pytest.raises(CrawlError, match="sqlite:///relative") as failure:
        open_store(address)
    assert "secret" not in str(failure.value)


def test_a_newer_store_is_refused(store, store_url):
    with closing(sqlite3.connect(store.location)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(CrawlError, match="upgrade forumspider"):
        open_store(store_url)


def test_an_older_store_is_migrated_once(store, store_url, monkeypatch):
    put(store, post("p1"))
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, ["CREATE TABLE later (x)"]])
    monkeypatch.setattr(database, "FORMAT", FORMAT + 1)
    for _ in range(2):
        with closing(open_store(store_url)) as migrated:
            assert migrated.posts(SITE, "t1") == [post("p1")]
    with closing(sqlite3.connect(store.location)) as connection:
        assert connection.execute("SELECT * FROM later").fetchall() == []


def test_other_files_are_left_alone(tmp_path):
    (tmp_path / "notes").write_text("Not a database. " * 100)
    with closing(sqlite3.connect(tmp_path / "theirs")) as connection:
        connection.execute("CREATE TABLE posts (x)")
    for path in (tmp_path / "notes", tmp_path / "theirs"):
        before = path.read_bytes()
        with pytest.raises(CrawlError, match="something other than"):
            open_store(f"sqlite:///{path}")
        assert path.read_bytes() == before
    with pytest.raises(CrawlError, match="check the path"):
        open_store(f"sqlite:///{tmp_path}/notes/store.db")


def test_a_full_disk_loses_nothing(store):
    put(store, thread(), post("p1"))
    batch = thread(owed=False), post("p2", "x" * 100_000)
    store._database.rows("PRAGMA max_page_count = 1")
    with pytest.raises(CrawlError, match="out of disk space") as failure:
        put(store, *batch)
    assert failure.value.outcome is Outcome.STORE_FAILURE
    assert (store.threads(SITE), store.posts(SITE, "t1")) == ([thread()], [post("p1")])
    store._database.rows("PRAGMA max_page_count = 10000")
    put(store, *batch)
    assert len(store.posts(SITE, "t1")) == 2


def test_readers_see_whole_pages_while_a_writer_runs_and_after_it_is_killed(store_url):
    def assert_whole():
        with closing(open_store(store_url, create=False)) as store:
            [tally] = store.queries.tallies(SITE)
            assert tally.posts == tally.seen == 20 * tally.threads

    random = Random(1)
    for attempt in range(4):
        command = [sys.executable, "-c", WRITER, store_url, str(attempt)]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as writer:
            try:
                writer.stdout.readline()
                assert_whole()
                time.sleep(random.random() / 20)
            finally:
                writer.kill()
        assert_whole()


def test_a_long_read_holds_up_no_writer(store):
    put(store, post("p1"), post("p2"), post("p3"))
    reading = store.queries.posts(Selection())
    next(reading)
    put(store, post("p4"))
    assert [found.id for _, found in reading] == ["p2", "p3"]
