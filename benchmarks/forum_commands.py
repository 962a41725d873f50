"""Times the commands that need a forum or a scrapyd, each as a real process, on loopback.

    python -m benchmarks.forum_commands [THREADS ...]

The forum is the tests' own, with no delays. The servers' time is not counted.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.million_posts import HEADING, measure
from tests.support.crawling import QUICK
from tests.support.forum import Server, Site, generate
from tests.support.scrapyd import Scrapyd, copy_checkout


def time_on_forum(threads: int, folder: Path) -> None:
    site, store = Site(generate(threads=threads)), f"sqlite:///{folder}/{threads}.db"
    print(f"\n{len(site.forum.posts):,} posts in {threads:,} threads\n{HEADING}")
    with Server(site) as server:
        page = server.url_of("thread", site.forum.threads[101])
        archive = ["-a", f"site={server.url}", "-a", f"archive=archive-{threads}"]
        commands = {
            "inspect, of a new site": ["inspect", page],
            "crawl, with an archive": ["crawl", "board_forum", *archive],
            "inspect, of a stored site": ["inspect", page],
            "reparse": ["reparse"],
            "compare": ["compare", server.url],
        }
        for name, words in commands.items():
            measure(name, [*words, *QUICK], folder, store)


def time_deploy(folder: Path) -> None:
    store = f"sqlite:///{folder}/fleet.db"
    print(f"\nOne node\n{HEADING}")
    with Scrapyd(folder / "node", FORUM_STORE=store) as node:
        checkout = copy_checkout(folder / "checkout", node.section())
        for name in ("deploy", "deploy, with nothing to do"):
            measure(name, ["deploy", "--trial", "0"], checkout, store)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=int, nargs="*", default=[100, 2000])
    with TemporaryDirectory() as folder:
        for threads in parser.parse_args().threads:
            time_on_forum(threads, Path(folder))
        time_deploy(Path(folder))


if __name__ == "__main__":
    main()
