"""Score `parse_page` on labelled pages, with and without the shipped profiles.

python benchmarks/pages.py ../shared/pages

A third of the sites, chosen by a checksum of the host name, is held out from development.
"""

import gzip
import json
import runpy
import sys
import time
from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlsplit
from zlib import crc32

from forumspider import parse_page


def is_held_out(page):
    return crc32(urlsplit(page["url"]).hostname.removeprefix("www.").encode()) % 3 == 0


def predict(page, profile):
    started = time.process_time()
    parsed = parse_page(page["html"], page["url"], profile=profile)
    seconds = time.process_time() - started
    prediction = asdict(parsed)
    # The labels count a post's quotes as part of its text.
    for post in prediction["posts"]:
        post["text"] = "\n".join([*(quote["text"] for quote in post["quotes"]), post["text"]])
    return prediction, seconds


def scores(folder, profile):
    """The figures for the development sites, the held-out ones, and all."""
    scorer = runpy.run_path(str(folder / "score.py"))
    with gzip.open(folder / "pages.jsonl.gz", "rt", encoding="utf-8") as lines:
        results = []
        for page in map(json.loads, lines):
            prediction, seconds = predict(page, profile)
            by_model = not page["labelled_by"].startswith("public")
            results.append(
                (is_held_out(page), by_model, scorer["score_page"](page, prediction), seconds)
            )
    figures = {}
    for name, sides in {"development": [False], "held out": [True], "all": [False, True]}.items():
        chosen = [result[1:] for result in results if result[0] in sides]
        figures[name] = scorer["summarise"]([tally for _, tally, _ in chosen])
        # Most pages are threads, so only the model-labelled ones test the type.
        typed = scorer["summarise"]([tally for by_model, tally, _ in chosen if by_model])
        figures[name]["type_accuracy"] = typed["type_accuracy"]
        figures[name]["cpu_ms"] = round(
            1000 * sum(seconds for *_, seconds in chosen) / len(chosen), 1
        )
    return figures


if __name__ == "__main__":
    for label, profile in (("shipped profiles", None), ("learning only", "learn")):
        for name, row in scores(Path(sys.argv[1]), profile).items():
            print(f"{label}, {name}: {json.dumps(row)}")
