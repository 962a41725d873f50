from datetime import date, datetime

import pytest

from forumspider import read_posts
from forumspider.corpus.filters import select
from forumspider.failures import CrawlError
from forumspider.store.records import PostVersion
from tests.support.records import FETCHED, SITE, board, body, post, put, site, thread


@pytest.fixture
def store_url(tmp_path):
    return f"sqlite:///{tmp_path / 'store.db'}"


@pytest.fixture(autouse=True)
def _filled(store):
    boards = board(name="Café Talk"), board("b2", parent_id="b1"), board("b3")
    edited = post("p1", "new", versions=[PostVersion(body("old"), FETCHED)])
    put(store, site(), *boards, thread(), edited, post("p2", deleted_at=FETCHED))
    for name in ("host.example/a", "host.example/ab", "lone.example/forum"):
        put(store, site(name), site_id=name)


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("https://WWW.Forum.example/index.php", SITE),
        ("forum.example/viewtopic.php?t=1", SITE),
        ("host.example/a/", "host.example/a"),
        ("http://host.example/ab/thread/1", "host.example/ab"),
        ("lone.example", "lone.example/forum"),
    ],
)
def test_a_site_as_people_name_it(store, name, found):
    assert select(store, site=name).sites == (found,)


@pytest.mark.parametrize("name", ["CAFÉ talk", "b1", "forum.example/board/b1"])
def test_a_board_comes_with_those_under_it(store, name):
    assert select(store, board=name).boards == ((SITE, "b1"), (SITE, "b2"))


@pytest.mark.parametrize(
    ("period", "first", "last"),
    [
        ("2024", "2024-01-01", "2024-12-31"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("2024/3/5", "2024-03-05", "2024-03-05"),
        ("20240305", "2024-03-05", "2024-03-05"),
        (date(2024, 3, 5), "2024-03-05", "2024-03-05"),
    ],
)
def test_a_period_is_whole(store, period, first, last):
    chosen = select(store, since=period, until=period)
    assert chosen.since == datetime.fromisoformat(first)
    assert chosen.until == datetime.fromisoformat(f"{last}T23:59:59.999999")


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"site": "host.example"}, "several sites: choose from host.example/a, host.example/ab"),
        ({"site": "forum.example.org"}, "not in the store"),
        ({"site": ""}, "not in the store"),
        ({"site": "a:b"}, "not in the store"),
        ({"board": "Cafe"}, "choose from Café Talk"),
        ({"since": "01/02/2024"}, "year first"),
        ({"until": "2024-13"}, "year first"),
        ({"since": "2025", "until": "2024"}, "swap"),
    ],
)
def test_a_filter_that_fits_nothing_says_so(store, filters, message):
    with pytest.raises(CrawlError, match=message):
        select(store, **filters)


def test_the_python_api(store_url, monkeypatch):
    import pandas

    monkeypatch.setenv("FORUM_STORE", store_url)
    frame = pandas.DataFrame(read_posts(site=SITE, since="2024"))
    assert frame[["post_id", "board", "text"]].values.tolist() == [["p1", "Café Talk", "new"]]
    edited, deleted = read_posts(store_url, deleted=True, versions=True)
    assert [version["text"] for version in edited["versions"]] == ["old"]
    assert deleted["deleted_at"] == FETCHED.isoformat()
