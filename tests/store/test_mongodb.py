import traceback
from contextlib import closing
from datetime import UTC, datetime

import pytest
from pymongo import monitoring

from forumspider.failures import CrawlError, Outcome
from forumspider.store import open_store
from forumspider.store.forgotten import author_mark
from forumspider.store.leases import Holder, LeaseLost
from forumspider.store.mongodb.schema import FORMAT
from forumspider.store.mongodb.writing import Write
from forumspider.store.queries import Selection, Term
from forumspider.store.records import Batch
from tests.support.forum import generate
from tests.support.mongo import MongoServer
from tests.support.records import SITE, board, post, put, run, site, thread
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite

OUT_OF_DISK_SPACE = 14031


@pytest.fixture
def store_url(mongo_url):
    return mongo_url


@pytest.fixture
def database(mongo_server, mongo_url):
    with mongo_server.client() as client:
        yield client[mongo_url.rpartition("/")[2]]


class Commands(monitoring.CommandListener):
    """Hears the commands of clients made later. pymongo cannot unregister a listener."""

    on_command = None

    def started(self, event):
        if self.on_command:
            self.on_command(event.command)

    def succeeded(self, event):
        pass

    failed = succeeded


@pytest.fixture
def commands():
    listener = Commands()
    monitoring.register(listener)
    yield listener
    listener.on_command = None


def test_documents_can_be_queried_by_hand(store, database):
    put(store, thread(), post("p1", "Hi", at="2024-03-05T10:00:00+02:00"), post("p2", at=None))
    morning = datetime(2024, 3, 5, 8, tzinfo=UTC)
    [found] = database.posts.find({"site": SITE, "author": "Ada", "posted_at": morning})
    assert (found["body"]["text"], found["posted_at_local"].hour) == ("Hi", 10)
    assert isinstance(found["fetched_at"], datetime)
    assert database.threads.find_one({"id": found["thread_id"]})["title"] == "Thread t1"


def test_every_query_has_an_index(commands, store, database):
    put(store, site(), board(), thread(), post("p1"), run())
    store.erasure.mark("another", ["mark"])
    finds = []
    commands.on_command = lambda command: "find" in command and finds.append(command)
    put(store, thread(), post("p1"))
    store.site(SITE), list(store.sites()), store.boards(SITE), store.runs(SITE)
    store.threads(SITE), store.threads(SITE, owed=True), store.threads_by_key(SITE, ["k"])
    store.posts(SITE, "t1"), store.posts_by_id(SITE, ["p1"]), store.schedule(SITE)
    store.queries.tallies(SITE), store.leases.held("host")
    list(store.queries.posts(Selection(boards=((SITE, "b1"),), author="Ada")))
    store.queries.search([Term(("hello",))], Selection(), 1, lambda *_: None)
    commands.on_command = None
    assert len(finds) > 15
    for find in finds:
        indexes = database[find["find"]].index_information().values()
        leading = {"_id", *(index["key"][0][0] for index in indexes)}
        assert is_narrowed_by(leading, find["filter"]), find


def test_an_index_answers_all_of_each_query_of_a_crawl(commands, mongo_url, database):
    forum = generate(threads=8, replies=(0, 25))
    bench, asked = Bench(PlainSite(forum), mongo_url), []
    commands.on_command = asked.append
    bench.visit()
    thread = max(forum.threads.values(), key=lambda one: len(one.posts))
    forum.reply(thread), forum.delete(thread.posts[3]), forum.rename(thread)
    bench.visit(), bench.visit(full="1")
    commands.on_command = None
    bench.store.close()
    queries = [(one["find"], one["filter"], one.get("sort", {})) for one in asked if "find" in one]
    queries += [(one["update"], up["q"], {}) for one in asked for up in one.get("updates", ())]
    shapes = {(name, frozenset([*match, *order])) for name, match, order in queries}
    assert len(shapes) > 8
    for name, fields in shapes:
        indexes = [index["key"] for index in database[name].index_information().values()]
        prefixes = [{field for field, _ in index[: len(fields)]} for index in indexes]
        assert "_id" in fields or fields in prefixes, (name, fields)


def is_narrowed_by(fields, query):
    """What a planner needs in order to use an index. SecantusDB's `explain` is not MongoDB's."""
    branches = [is_narrowed_by(fields, branch) for branch in query.get("$or", ())]
    parts = [is_narrowed_by(fields, part) for part in query.get("$and", ())]
    return bool(fields & query.keys()) or any(parts) or (bool(branches) and all(branches))


def test_a_newer_store_is_refused(store, store_url, database):
    database.meta.update_one({}, {"$set": {"format": FORMAT + 1}})
    with pytest.raises(CrawlError, match="upgrade forumspider"):
        open_store(store_url)


def test_another_programs_database_is_left_alone(store_url, database):
    database.posts.insert_one({"theirs": True})
    with pytest.raises(CrawlError, match="something other than"):
        open_store(store_url)
    assert database.list_collection_names() == ["posts"]


@pytest.mark.parametrize(
    "address",
    [
        "mongodb://user:hunter2@127.0.0.1:{port}/db",
        "mongodb://user:hunter2@127.0.0.1:{closed}/db?serverSelectionTimeoutMS=100",
        "mongodb://user:a@hunter2@127.0.0.1:{port}/db",
        "mongodb://127.0.0.1:{port}/hunter2@127.0.0.1",
        "mongodb://127.0.0.1:hunter2",
        "mongodb://user:a?hunter2=b@127.0.0.1:{port}/db",
    ],
)
def test_no_failure_shows_a_password(address, mongo_server, tmp_path, recwarn):
    with pytest.raises(CrawlError) as failure:
        open_store(address.format(port=mongo_server.port, closed=MongoServer(tmp_path).port))
    shown = traceback.format_exception(failure.value, limit=0) + [str(w.message) for w in recwarn]
    assert "hunter2" not in "".join(shown)


def test_a_server_that_dies_and_comes_back(tmp_path):
    with MongoServer(tmp_path) as server:
        url = server.new_url() + "?serverSelectionTimeoutMS=1000&journal=true"
        with closing(open_store(url)) as store:
            put(store, post("p1"))
            server.kill()
            with pytest.raises(CrawlError, match="cannot be reached") as failure:
                put(store, post("p2"))
            assert failure.value.outcome is Outcome.STORE_FAILURE
        server.start()
        with closing(open_store(url, create=False)) as store:
            assert store.posts(SITE, "t1") == [post("p1")]


@pytest.mark.parametrize("writes_that_succeed", range(6))
def test_a_disk_that_fills_at_any_point_leaves_no_state_ahead_of_its_posts(
    store, mongo_server, writes_that_succeed
):
    page = post("p1"), thread(owed=False), board(owed=False), site()
    mongo_server.fail(["insert", "update"], OUT_OF_DISK_SPACE, skip=writes_that_succeed)
    try:
        with pytest.raises(CrawlError, match="out of disk space"):
            put(store, *page)
    finally:
        mongo_server.recover()
    stored, records = store.posts(SITE, "t1"), store.threads(SITE) + store.boards(SITE)
    assert len(records) == 2 if stored else all(record.owed for record in records)
    put(store, *page)
    assert len(list(store.queries.posts(Selection(changes=(0, store.queries.last_change()))))) == 1


def test_a_writer_that_stalls_after_checking_its_lease_is_still_fenced(store):
    old = store.leases.claim("host", Holder("one", 1), -1)
    stalled = Write(store._connection, {SITE: old})
    new = store.leases.claim("host", Holder("two", 2), 60)
    put(store, thread(title="new"), leases={SITE: new})
    stalled.run([Batch(site_id=SITE, threads=[thread(title="old")], site=site())])
    assert stalled.lost == {SITE}
    assert (store.threads(SITE)[0].title, store.site(SITE)) == ("new", None)
    with pytest.raises(LeaseLost):
        put(store, thread(), leases={SITE: old})


def test_a_reader_that_stalls_with_a_number_hides_no_change_from_another(
    commands, store, store_url
):
    seen, cursor = [], 0

    def export(reader):
        nonlocal cursor
        last = reader.queries.last_change()
        found = reader.queries.posts(Selection(changes=(cursor, last)))
        seen.extend(post.body.text for _, post in found)
        cursor = last

    def overtake(command):
        if command.get("update") == "posts":
            commands.on_command = None
            export(other)
            put(other, post("p1", "edited"), post("p2", "added"))

    with closing(open_store(store_url)) as other:
        put(store, post("p1", "first"))
        commands.on_command = overtake
        store.queries.last_change()
        export(other)
    assert seen == ["first", "edited", "added"]


def test_a_write_that_a_forget_overtakes_is_swept(commands, store, store_url):
    def overtake(command):
        if command.get("insert") == "posts":
            commands.on_command = None
            other.erasure.mark(SITE, [author_mark("Bo")])

    with closing(open_store(store_url)) as other:
        commands.on_command = overtake
        put(store, post("p1"), post("p2", author="Bo"))
    assert store.posts(SITE, "t1") == [post("p1")]


def test_a_new_post_that_another_node_inserts_first_is_replaced(commands, store, store_url):
    def overtake(command):
        if command.get("insert") == "posts":
            commands.on_command = None
            put(other, post("p1", "theirs"))

    with closing(open_store(store_url)) as other:
        commands.on_command = overtake
        put(store, post("p1", "ours"), post("p2"))
    assert commands.on_command is None
    assert store.posts(SITE, "t1") == [post("p1", "ours"), post("p2")]


def test_a_purge_removes_only_the_overflow_of_deleted_records(store, database):
    kept, gone = (post(name, reactions=2**63) for name in ("p1", "p2"))
    put(store, kept, gone)
    assert database.overflow.count_documents({}) == 2
    store.erasure.mark(SITE, ["mark"])
    store.erasure.delete_posts(SITE, ["p2"])
    store.erasure.purge()
    assert database.overflow.count_documents({}) == 1
    assert store.posts(SITE, "t1") == [kept]
