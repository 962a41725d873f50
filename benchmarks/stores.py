"""Crawl, revisit and update on SQLite and on MongoDB: the crawler's CPU time, and its round trips.

    python benchmarks/stores.py ../shared/lab [--size 0.01]

The MongoDB server is that of the tests. Its own time is not counted.
"""

import argparse
import sys
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path

import scale

COUNTING = """
import atexit, pathlib, forumspider.cli, forumspider.store.mongodb, pymongo.monitoring
class Trips(pymongo.monitoring.CommandListener):
    begun = []
    def started(self, event): self.begun.append(event.command_name)
    succeeded = failed = lambda self, event: None
pymongo.monitoring.register(Trips())
atexit.register(lambda: pathlib.Path("trips").write_text(str(len(Trips.begun))))
forumspider.cli.main()
"""


def lab_visits(store, folder, crawl):
    site, score = import_module("recording").Site("phpbb-large"), import_module("score")
    with import_module("serve").Replay(site) as server:
        for name, epoch in (("First", 0), ("Quiet", 0), ("Update", 1)):
            server.move_to(epoch)
            feed = Path(folder, f"{name}.jsonl")
            cost = crawl(server.url, store, feed)
            records = score.read_feed(feed)
            if records if name == "Quiet" else score.score(site, records, epoch)["coverage"] < 1:
                sys.exit(f"The feed of the visit {name!r} is wrong.")
            yield name, len(records), len(server.log), cost


def compare(forum, visits, mongo_url):
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        on_sqlite = list(visits("sqlite:///forum.db", one, scale.crawl))
        on_mongodb = visits(mongo_url, other, partial(scale.crawl, program=("-c", COUNTING)))
        for (name, _, requests, sqlite), (*_, mongodb) in zip(on_sqlite, on_mongodb, strict=True):
            trips = int(Path(other, "trips").read_text())
            figures = f"{requests:,} | {sqlite.cpu:.2f} | {mongodb.cpu:.2f} | {trips:,}"
            print(f"| {forum} | {name} | {figures} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", type=Path)
    parser.add_argument("--size", type=float, default=0.01, help="of the generated forum")
    options = parser.parse_args()
    sys.path += [str(options.lab), str(Path(__file__).parents[1])]
    print("| Forum | Visit | Requests | SQLite CPU seconds | MongoDB CPU seconds | Round trips |")
    print("|---" * 6 + "|")
    server = import_module("tests.support.mongo").MongoServer
    with tempfile.TemporaryDirectory() as folder, server(folder) as mongo:
        compare("phpbb-large", lab_visits, mongo.new_url())
        compare(f"Generated, {options.size}", partial(scale.visits, options.size), mongo.new_url())


if __name__ == "__main__":
    main()
