"""Print the tables of docs/topics.md. Run it from the checkout: python -m benchmarks.topics"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.crawling import Crawler
from tests.support.lab import SITES, replay
from tests.topics.forums import LAYOUTS, RememberingModel, measure
from tests.topics.lab import QUERIES, score


def crawl(server, **arguments):
    """The records and the number of requests, into an empty store."""
    server.log.clear()
    with TemporaryDirectory() as folder:
        return Crawler(Path(folder)).crawl(server.url, **arguments).records, len(server.log)


def lab_row(name):
    with replay(name) as server:
        cells, scores = [name, crawl(server)[1]], []
        for query, topic in QUERIES.items():
            records, requests = crawl(server, topic=query)
            cells.append(requests)
            scores.append(score(server.site, records, topic))
    lowest = min(one.recall for one in scores), min(one.precision for one in scores)
    return [*cells, *(f"{figure:.2f}" for figure in lowest)]


def show(cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main(sites):
    show(["Site", "Whole crawl", *QUERIES, "Lowest recall", "Lowest precision"])
    for name in sites:
        show(lab_row(name))
    show(["Layout", "Recall", "Precision", "Share of the requests"])
    model = RememberingModel()
    for layout in LAYOUTS:
        show([layout, *(f"{figure:.2f}" for figure in measure(layout, model))])


if __name__ == "__main__":
    main(sys.argv[1:] or SITES)
