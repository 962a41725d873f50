"""Forums on ten subjects, in several layouts. The texts and their labels are model-written."""

from pathlib import Path
from random import Random

from forumspider import settings
from forumspider.topics.model import model_named
from tests.support.forum.model import Forum
from tests.visits.bench import Bench
from tests.visits.plain import PlainSite

MODEL = model_named(settings.FORUM_TOPIC_MODEL)
QUERIES = {
    "The workstand": ("bicycle repair", "Fahrrad", "自行车"),
    "Under the stars": ("amateur astronomy", "stargazing", "астрономия"),
    "The bakehouse": ("making baguettes", "baking bread", "Brot backen"),
    "Penguin corner": ("computer operating systems", "Ubuntu and Debian", "sistemas operativos"),
    "The allotment": ("growing vegetables", "gardening", "家庭菜園"),
    "Four paws": ("pets", "cats and dogs", "Haustiere"),
    "Pounds and pence": ("personal finance", "saving and investing", "投资理财"),
    "Strings and frets": ("playing guitar", "music", "guitarra"),
    "On the road": ("travel", "holidays abroad", "voyages"),
    "Under the bonnet": ("car repair", "Autos", "meccanica auto"),
}
"""By the name of the board that each subject has when it has one."""
ABSENT = ("knitting", "football transfers", "scuba diving", "chess openings", "medieval history")
LAYOUTS = ("a board each", "strays in a lounge", "two subjects a board", "mixed", "no boards")


def _threads():
    subject = None
    for line in Path(__file__).with_name("subjects.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            subject = line.removeprefix("# ")
        else:
            yield subject, *line.split(" | ")


THREADS = list(_threads())
"""Subject, title and opening post."""


def titles_on(*subjects):
    return {title for subject, title, _ in THREADS if subject in subjects}


def forum_of(threads):
    """From board names, titles and the texts of posts."""
    forum, boards = Forum(), {}
    for name, title, first, *replies in threads:
        boards[name] = boards.get(name) or forum.add_board(name)
        thread = forum.new_thread(boards[name], title, text=first)
        for reply in replies:
            forum.reply(thread, reply)
    return forum


def site_of(layout, threads=THREADS):
    rng = Random(1)
    board_for = {
        "a board each": lambda subject: subject,
        "strays in a lounge": lambda subject: "Lounge" if rng.random() < 0.3 else subject,
        "two subjects a board": lambda subject: f"Room {list(QUERIES).index(subject) // 2 + 1}",
        "mixed": lambda _: rng.choice(("General", "Off topic", "Questions")),
        "no boards": lambda _: "All",
    }[layout]
    forum = forum_of((board_for(subject), *rest) for subject, *rest in threads)
    return PlainSite(forum, **({"home": "boardless"} if layout == "no boards" else {}))


def titles(result):
    return {record["thread_title"] for record in result.feed}


class RememberingModel:
    """The real model, which works out each text once for all of a run's crawls."""

    name, is_installed = MODEL.name, MODEL.is_installed

    def __init__(self):
        self.asked, self._embeddings = 0, None

    async def load(self):
        from forumspider.topics.embeddings import Embeddings

        self.asked += 1
        self._embeddings = self._embeddings or Embeddings(await MODEL.load())
        return self._embeddings


def measure(layout, model):
    """Means over the queries: recall, precision, and the share of a whole crawl's requests."""
    whole = len(Bench(site_of(layout)).visit().requests)
    rows = []
    for subject, queries in QUERIES.items():
        for query in queries:
            result = Bench(site_of(layout), model=model).visit(topic=query)
            found, wanted = titles(result), titles_on(subject)
            right = len(found & wanted)
            rows.append(
                (
                    right / len(wanted),
                    right / len(found) if found else 1,
                    len(result.requests) / whole,
                )
            )
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]
