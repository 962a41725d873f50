"""Score a focused crawl of a lab site, whose truth gives each thread's topic."""

from dataclasses import dataclass

from tests.support.lab import script

QUERIES = {
    "bicycle repair": "cycling",
    "amateur astronomy": "astronomy",
    "computer operating systems": "linux",
    "making baguettes": "baking",
}


@dataclass
class Score:
    """Each is the lower of the figure by posts and that by threads."""

    recall: float
    precision: float


def score(site, records, topic, epoch=0):
    threads = site.truth["threads"]
    thread_of = {
        post["key"]: number
        for number, thread in enumerate(threads)
        for post in thread["posts"]
        if post["epoch"] == epoch
    }
    wanted = {key for key, number in thread_of.items() if threads[number]["topic"] == topic}
    found = {key for record in records for key in script("score").KEY.findall(record["text"])}
    units = [(found, wanted), [{thread_of.get(key) for key in keys} for keys in (found, wanted)]]
    return Score(
        min(len(got & want) / len(want) for got, want in units),
        min(len(got & want) / max(1, len(got)) for got, want in units),
    )
