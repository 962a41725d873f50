"""Runs `forumspider compare` on every site of the forum lab, for docs/comparison.md.

    python -m benchmarks.compare_lab [SITE ...] [--plots FOLDER]

It prints the page's table, and writes each site's plot. A SITE is a name or a recording's folder.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from forumspider.comparing.report import COLUMNS, SHARES, chart
from forumspider.comparing.results import Comparison
from tests.support.crawling import FORUMSPIDER, QUICK, ROOT
from tests.support.lab import SITES, replay

BUDGET = 100_000
"""Enough for every crawl to finish."""


def compare(name: str) -> tuple[Comparison, int]:
    """With the number of posts that the site really holds."""
    with replay(name) as server, TemporaryDirectory() as folder:
        words = ["compare", server.url, "--budget", str(BUDGET), "-L", "WARNING", *QUICK]
        subprocess.run([*FORUMSPIDER, *words], cwd=folder, stdout=sys.stderr, check=False)
        figures = Path(folder, "comparison.json").read_bytes()
        posts = (post for thread in server.site.truth["threads"] for post in thread["posts"])
        return msgspec.json.decode(figures, type=Comparison), sum(not p["epoch"] for p in posts)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", default=SITES)
    parser.add_argument("--plots", type=Path, default=ROOT / "docs" / "comparison")
    args = parser.parse_args()
    if not args.sites:
        parser.error("the forum lab is not beside the checkout")
    args.plots.mkdir(parents=True, exist_ok=True)
    columns = {name: cell for name, cell in (COLUMNS | SHARES).items() if name != "Time"}
    print_row("Site", "Crawl", *columns)
    print_row("---", "---", *["---:"] * len(columns))
    for site in args.sites:
        comparison, posts = compare(site)
        name = Path(site).name
        (args.plots / f"{name}.svg").write_text(chart(comparison, width=640, height=280), "utf-8")
        for run, label in zip(comparison.runs, (name, "", ""), strict=True):
            run.coverage = run.posts / posts
            print_row(label, run.name, *(cell(run) for cell in columns.values()))


if __name__ == "__main__":
    main()
