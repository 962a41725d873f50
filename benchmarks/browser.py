"""The page pool with state elimination against one page without it, and memory over time.

python -m benchmarks.browser speed
python -m benchmarks.browser memory
"""

import argparse
import statistics
import time
from contextlib import suppress
from tempfile import TemporaryDirectory

import psutil

from tests.support.crawling import Crawler
from tests.support.forum import Site, differences, generate
from tests.support.scripted import ReactForum

WAYS = {
    "one page, no states": {"FORUM_BROWSER_PAGES": 1, "FORUM_BROWSER_STATES": 0},
    "pool with states": {},
}


def speed(threads: int, latency: float) -> None:
    seconds = []
    for name, settings in WAYS.items():
        forum = ReactForum(Site(generate(boards=2, depth=1, threads=threads, oddities=False)))
        forum.latency = latency
        with forum.serve() as server, TemporaryDirectory() as folder:
            began = time.monotonic()
            with Crawler(folder).crawling(server.url, settings=settings) as running:
                result = running.wait(3600)
            seconds.append(time.monotonic() - began)
        assert result.code == 0 and not differences(forum.site, result.records), result
        print(
            f"{name}: {len(result.records)} posts, {len(server.log)} requests, {seconds[-1]:.0f} s"
        )
    print(f"{seconds[0] / seconds[1]:.1f} times as fast")


def memory(threads: int) -> None:
    content = generate(boards=40, depth=1, threads=threads, replies=(1, 2, 4), oddities=False)
    forum = ReactForum(Site(content, threads_per_page=50))
    samples: dict[int, list[float]] = {}
    with (
        forum.serve() as server,
        TemporaryDirectory() as folder,
        Crawler(folder).crawling(server.url) as running,
    ):
        while running.process.poll() is None:
            pages = sum(request.target.startswith("/api/talk/") for request in server.pages)
            samples.setdefault(min(pages, threads - 1) // 200, []).append(
                megabytes(running.process.pid)
            )
            time.sleep(2)
        result = running.wait()
    assert result.code == 0 and not differences(forum.site, result.records), result
    for step, sizes in samples.items():
        middle, most = statistics.median(sizes), max(sizes)
        print(f"pages {200 * step}-{200 * step + 199}: median {middle:.0f} MB, most {most:.0f} MB")


def megabytes(pid: int) -> float:
    """Of the crawler, Node and Chromium together, with shared memory counted once."""
    total = 0
    with suppress(psutil.Error):
        for process in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)):
            with suppress(psutil.Error):
                sizes = process.memory_full_info()
                total += getattr(sizes, "pss", sizes.uss)
    return total / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("speed", "memory"))
    parser.add_argument("--threads", type=int)
    parser.add_argument("--latency", type=float, default=0.1, help="seconds for each response")
    given = parser.parse_args()
    if given.what == "speed":
        speed(given.threads or 48, given.latency)
    else:
        memory(given.threads or 1000)
