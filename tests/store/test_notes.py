from forumspider.store.records import Batch
from tests.support.records import thread


def test_notes_are_kept_by_kind_and_name(store):
    store.notes.put("one", {"a": "1", "b c": "2", "": "3"})
    store.notes.put("one b", {"c": "other"})
    store.notes.put("one", {"a": "new"})
    store.notes.put("one", {})
    store.notes.remove("one", ["b c", "missing"])
    assert store.notes.read("one") == {"a": "new", "": "3"}
    assert store.notes.read("one b") == {"c": "other"}


def test_sites_are_found_by_titles_and_their_owed_threads_counted(store):
    many = [thread(f"t{n}", title=f"Title {n}", owed=n > 0) for n in range(3)]
    one = [thread("t1", title="Title 1", owed=True, skipped="out of scope")]
    store.write([Batch(site_id="many", threads=many), Batch(site_id="one", threads=one)])
    titles = ["Title 1", "Title 2", "Unknown"]
    assert store.sites_with_titles(titles, 1) == ["many", "one"]
    assert store.sites_with_titles(titles, 2) == ["many"]
    assert store.queries.owed_threads() == {"many": 2}
