import json
from datetime import UTC, datetime

import pytest

from forumspider.failures import Outcome
from forumspider.scheduling.cold_start import ColdStart
from forumspider.store import open_store
from tests.support import records
from tests.support.traces import as_csv, random_trace

TRACE = random_trace([6, 2, 1], 40)


@pytest.fixture
def trace_file(tmp_path):
    (tmp_path / "trace.csv").write_text(as_csv(TRACE))
    return "trace.csv"


@pytest.fixture
def stored(crawler):
    boards = {post.thread: post.board for post in TRACE.posts}
    threads = [records.thread(id, board_id=b, title=f"Tea {b}") for id, b in boards.items()]
    posts = [
        records.post(f"p{n}", thread_id=thread, at=datetime.fromtimestamp(at, UTC).isoformat())
        for n, (at, _, thread) in enumerate(TRACE.posts, 1)
    ]
    store = open_store(crawler.store)
    records.put(store, records.site(), *map(records.board, TRACE.boards), *threads, *posts)
    store.close()
    return f"https://{records.SITE}/"


def test_a_file_and_a_stored_site_give_the_same_figures(crawler, trace_file, stored):
    figures = json.loads(crawler.forumspider("simulate", trace_file, "--json").stdout)
    assert list(figures) == ["even", "weighted", "adaptive"]
    names = {"mean_delay_s", "p99_delay_s", "requests", "coverage", "useful_visit_share"}
    assert all(names <= policy.keys() for policy in figures.values())
    assert json.loads(crawler.forumspider("simulate", stored, "--json").stdout) == figures


def test_table_and_plot(crawler, trace_file):
    result = crawler.forumspider("simulate", trace_file, "--budget", "12", "--plot", "delays.svg")
    assert "at 12 requests an hour" in result.stdout and "adaptive" in result.stdout
    assert "Minutes after posting" in (crawler.folder / "delays.svg").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.csv"], "Cannot read missing.csv"),
        (["trace.csv", "--budget", "0"], "--budget"),
        (["trace.csv", "--budget", "1e9"], "past the limit"),
        (["trace.csv", "--plot", "x.doc"], "Cannot plot"),
    ],
)
def test_mistakes_get_one_sentence(crawler, trace_file, words, cause):
    result = crawler.forumspider("simulate", *words)
    assert result.code == Outcome.BAD_ARGUMENT
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_retrain_learns_from_the_store_and_its_words(crawler, stored):
    result = crawler.forumspider("retrain", "-o", "ours.json")
    assert result.code == 0, result
    assert "tea" in ColdStart.load((crawler.folder / "ours.json").read_bytes()).dated.weights
