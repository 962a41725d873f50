from contextlib import closing

from forumspider.store import open_store
from forumspider.store.forgotten import author_mark
from forumspider.store.records import Batch, PostVersion
from tests.support.records import FETCHED, SITE, board, body, post, put, run, site, thread


def contents(store):
    state = list(store.sites()), store.boards(SITE), store.threads(SITE), store.runs(SITE)
    private = set(store.erasure.marks()), store.queries.secret("unused")
    return state, private, store.posts(SITE, "t1"), store.schedule(SITE)


def test_there_and_back(crawler, mongo_url):
    with closing(open_store(crawler.store)) as source:
        old = [PostVersion(body("old"), FETCHED)]
        put(source, site(), board(), thread(), run(), post("p1", versions=old, deleted_at=FETCHED))
        source.write([Batch(site_id=SITE, schedule="soon", run=run("r2"))])
        source.erasure.mark(SITE, [author_mark("Bo")])
        expected = contents(source)
    with closing(open_store(mongo_url)) as target:
        put(target, site(), post("p2", author="Bo"))
    back = f"sqlite:///{crawler.folder}/back.db"
    assert "1 post in 1 thread" in crawler.forumspider("copy", mongo_url).stdout
    assert crawler.forumspider("copy", mongo_url, back).code == 0
    for url in (mongo_url, back):
        with closing(open_store(url)) as copy:
            assert contents(copy) == expected
    assert "the same" in crawler.forumspider("copy", back, back).stderr
