"""Time a visit that finds nothing new, beside the start-up of a Scrapy spider that does nothing.

python benchmarks/quiet_visit.py [--rounds 15]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import scale

EMPTY = "import scrapy\nclass Empty(scrapy.Spider):\n    name = 'empty'\n"


def empty_spider(folder):
    command = [sys.executable, "-m", "scrapy", "runspider", "empty.py", "-L", "WARNING"]
    began = time.perf_counter()
    subprocess.run([*command, "-s", "TELNETCONSOLE_ENABLED=0"], cwd=folder, check=True)
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = range(parser.parse_args().rounds)
    with tempfile.TemporaryDirectory() as folder, scale.served(0.01) as url:
        Path(folder, "empty.py").write_text(EMPTY)
        visit = url, "sqlite:///forum.db", Path(folder, "posts.jsonl")
        scale.crawl(*visit)
        times = [(scale.crawl(*visit).seconds, empty_spider(folder)) for _ in rounds]
    quiet, empty = map(statistics.median, zip(*times, strict=True))
    print(
        f"A quiet visit: {quiet:.2f} s. An empty spider: {empty:.2f} s. Ratio: {quiet / empty:.2f}"
    )


if __name__ == "__main__":
    main()
