"""Times the commands that work on a store, each as a real process.

    python benchmarks/million_posts.py FOLDER [--posts N] [--store ADDRESS] [--only WORD]

The store is made in FOLDER on the first run (1.5 GB), and used again by later ones. Those no
longer have the author that `forget` removes.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random

from forumspider.pages.moment import Moment
from forumspider.pages.records import Body, Link, Listing, Quote
from forumspider.routes import Route
from forumspider.store import open_store
from forumspider.store.records import Batch, BoardRecord, PostRecord, SiteRecord, ThreadRecord

SITE = "forum.example"
POSTS_A_THREAD, BOARDS, AUTHORS = 10, 40, 20_000
START = datetime(2010, 1, 1)
FETCHED = datetime(2025, 1, 1, tzinfo=UTC)
HEADING = f"{'':40}{'wall s':>8}{'CPU s':>8}{'MB':>6}"
_RUNNER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Prose:
    """Zipf-distributed words, so that `w0` is in nearly every post. One text in ten is Chinese."""

    def __init__(self) -> None:
        self.random = Random(1)
        weights = list(accumulate(1 / rank for rank in range(1, 50_001)))
        ranks = self.random.choices(range(50_000), cum_weights=weights, k=3_000_000)
        self._english = [f"w{rank}" for rank in ranks]
        self._chinese = [chr(0x4E00 + rank % 5000) for rank in ranks[:500_000]]

    def text(self, words: int) -> str:
        pool, gap = (self._chinese, "") if self.random.random() < 0.1 else (self._english, " ")
        start = self.random.randrange(len(pool) - words)
        return gap.join(pool[start : start + words])


def make_post(prose: Prose, thread_id: str, number: int) -> PostRecord:
    text, at = prose.text(20 + number * 7 % 80), START + timedelta(minutes=7 * number)
    quotes = [] if number % 5 else [Quote("Member 1", prose.text(15))]
    links = [] if number % 8 else [Link(f"https://example.org/{number}", "a link")]
    return PostRecord(
        id=f"{thread_id}-{number}",
        thread_id=thread_id,
        position=number % POSTS_A_THREAD + 1,
        native_id=str(number),
        url=f"https://{SITE}/viewtopic.php?p={number}#p{number}",
        author=f"Member {prose.random.randrange(AUTHORS)}",
        time=Moment(at, 60),
        time_text=at.ctime(),
        body=Body(text, f"<p>{text}</p>", quotes, links),
        fetched_at=FETCHED,
    )


def make_thread(prose: Prose, number: int) -> Batch:
    url, name = f"https://{SITE}/viewtopic.php?t={number}", prose.random.randbytes(8).hex()
    first = number * POSTS_A_THREAD
    posts = [make_post(prose, name, n) for n in range(first, first + POSTS_A_THREAD)]
    row = Listing(posts=len(posts), last_at=posts[-1].time, last_author=posts[-1].author)
    thread = ThreadRecord(
        id=name,
        keys=[str(number)],
        board_id=str(number % BOARDS),
        title=prose.text(6),
        url=url,
        route=Route(url),
        listed=row,
        read=row,
        owed=False,
        post_count=len(posts),
    )
    return Batch(site_id=SITE, posts=posts, threads=[thread])


def fill(address: str, posts: int) -> None:
    store = open_store(address)
    prose, threads, spent = Prose(), posts // POSTS_A_THREAD, 0.0
    for start in range(0, threads, 200):
        batches = [make_thread(prose, n) for n in range(start, min(start + 200, threads))]
        began = time.process_time()
        store.write(batches)
        spent += time.process_time() - began
    url = f"https://{SITE}/"
    boards = [
        BoardRecord(id=str(n), keys=[], name=f"Board {n}", url=url, route=Route(url), owed=False)
        for n in range(BOARDS)
    ]
    site = SiteRecord(id=SITE, keys=[SITE], address=url)
    store.write([Batch(site_id=SITE, boards=boards, site=site)])
    store.close()
    print(f"Wrote {posts / spent:,.0f} posts a CPU-second")


def measure(name: str, words: list[str], folder: Path, address: str) -> None:
    """Runs the command, and prints its row."""
    began = time.monotonic()
    # A child's peak memory begins at its parent's, so a small process stands between.
    usage = subprocess.run(
        [sys.executable, "-c", _RUNNER, sys.executable, "-m", "forumspider", *words],
        cwd=folder,
        env=os.environ | {"FORUM_STORE": address},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        check=True,
    )
    cpu, kilobytes = map(float, usage.stdout.split())
    print(f"{name:40}{time.monotonic() - began:8.2f}{cpu:8.2f}{kilobytes / 1024:6.0f}", flush=True)


COMMANDS = [
    "--help",
    "status",
    "search builds-the-index",
    "search w300 w500",
    "search w0",
    "search 一丁",
    "search w0 --until 2010",
    "search w0 --board 7",
    "export -o out/posts.jsonl",
    "export -o out/posts.csv",
    "export -o out/posts.parquet",
    "export -o out/posts.mbox",
    "export -o out/posts.jsonl --pseudonymise",
    "export -o out/posts.html",
    "report -o out/report.html",
    "copy sqlite:///out/copy.db",
    f"simulate {SITE}",
    "forget author 'Member 1'",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--store", help="an empty store to fill, in place of a SQLite file")
    parser.add_argument("--only", default="", help="run the commands that hold this word")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    address = options.store or f"sqlite:///{options.folder.absolute()}/{options.posts}.db"
    with closing(open_store(address)) as store:
        empty = store.site(SITE) is None
    if empty:
        fill(address, options.posts)
    print(HEADING)
    for command in COMMANDS:
        if options.only in command:
            measure(command, shlex.split(command), options.folder, address)
            shutil.rmtree(options.folder / "out", ignore_errors=True)


if __name__ == "__main__":
    main()
