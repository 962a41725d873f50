"""Crawl a generated forum with the real command: all of it, a quiet visit, and then an update.

    python benchmarks/scale.py [SIZE] [--store ADDRESS]

Size 1 is a million posts, and needs 3 GB of disk. Every post of each feed is checked.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

import huge_forum

NO_DELAYS = ("DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=0", "CONCURRENT_REQUESTS_PER_DOMAIN=8")


@dataclass
class Cost:
    seconds: float
    cpu: float
    megabytes: float


@contextmanager
def served(size):
    command = [sys.executable, huge_forum.__file__, str(size)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def control(url, word):
    with urlopen(f"{url}control/{word}") as answer:
        return int(answer.read())


def crawl(url, store, feed, program=("-m", "forumspider")):
    command = [sys.executable, *program, "crawl", "board_forum", "-a", f"site={url}"]
    command += ["-o", feed.name, "-L", "WARNING"]
    command += [word for setting in NO_DELAYS for word in ("-s", setting)]
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=feed.parent, env=os.environ | {"FORUM_STORE": store})
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"The crawl ended with exit code {process.returncode}.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes)


def expected(forum, post):
    thread = forum.thread_of(post)
    return {
        "text": "\n\n".join(huge_forum.paragraphs_of(post)),
        "author": huge_forum.author_of(post),
        "posted_at": huge_forum.time_of(post).isoformat(),
        "thread_title": huge_forum.title_of(thread),
        "board": huge_forum.board_name(forum.boards[thread]),
    }


def check(feed, forum, posts):
    """The feed holds each of this range of posts once, and nothing else."""
    counts = bytearray(len(posts))
    with feed.open("rb") as lines:
        for record in map(json.loads, lines):
            post = int(record["text"].rpartition(" ")[2].rstrip("."))
            record["posted_at"] = record["posted_at"][:19]
            if post not in posts or not expected(forum, post).items() <= record.items():
                sys.exit(f"This record is wrong or old: {record}")
            counts[post - posts.start] += 1
    if wrong := len(posts) - counts.count(1):
        sys.exit(f"{wrong} of {len(posts)} posts are missing or repeated.")


def visits(size, store, folder, crawl=crawl):
    """Yields each visit's name, posts, requests and cost."""
    forum = huge_forum.Forum(size)
    with served(size) as url:
        for name in ("First", "Quiet", "Update"):
            posts = range(1, forum.old_posts + 1) if name == "First" else range(0)
            if name == "Update":
                control(url, "change")
                posts = forum.change()
            feed = Path(folder, f"{name}.jsonl")
            cost = crawl(url, store, feed)
            check(feed, forum, posts)
            yield name, len(posts), control(url, "requests"), cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=float, nargs="?", default=1)
    parser.add_argument("--store", default="sqlite:///forum.db", help="an empty one")
    options = parser.parse_args()
    print(
        "| Visit | Posts | Requests | Seconds | CPU seconds | Peak MB |", "|---" * 6 + "|", sep="\n"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, posts, requests, cost in visits(options.size, options.store, folder):
            figures = f"{cost.seconds:.1f} | {cost.cpu:.1f} | {cost.megabytes:.0f}"
            print(f"| {name} | {posts:,} | {requests:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
