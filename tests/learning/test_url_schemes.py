"""The same forum under many spellings of its addresses. Each is crawled with no configuration."""

from hashlib import md5
from pathlib import Path

import pytest

from tests.support.forum import Fetcher, Site, differences, generate, words
from tests.support.forum.addresses import InQuery, Place
from tests.visits.bench import Bench

# Each line: a board, its later pages, a thread, its later pages. `in` is the board above.
SCHEMES = Path(__file__).with_name("url_schemes.txt").read_text().splitlines()


class Spelled(InQuery):
    """Boards and threads by templates. Other pages keep one script of their own."""

    def __init__(self, forum, scheme):
        super().__init__()
        self.forum, self.templates, self.places = forum, scheme.split(), {"": Place("home")}

    def spell(self, place, size):
        if place.kind not in ("board", "thread"):
            return "" if place == Place("home") else super().spell(place, size)
        is_thread = place.kind == "thread"
        board = self.forum.threads[place.id].board if is_thread else self.forum.boards[place.id]
        values = {
            "id": place.id,
            "slug": place.slug,
            "name": f"{place.slug}-{words.mark(place.id)[-4:]}",
            "hash": md5(f"{place.kind}{place.id}".encode()).hexdigest()[:12],
            "page": place.page,
            "before": place.page - 1,
            "skip": (place.page - 1) * size,
            "in": words.slug(board.name),
            "in_id": board.id,
            "path": "/".join(words.slug(each.name) for each in board.path()),
        }
        target = self.templates[2 * is_thread + (place.page > 1)].format_map(values)
        self.places[target] = place
        return target

    def read(self, target, sizes):
        return self.places.get(target) or super().read(target, sizes)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_post_is_found_once(scheme):
    forum = generate(3, threads=45)
    site = Site(forum, addresses=Spelled(forum, scheme), threads_per_page=4, posts_per_page=5)
    result = Bench(Fetcher(site)).visit()
    assert not differences(site, result.feed, fields=("text", "board", "thread_title"))
    assert len(result.requests) <= 1.15 * site.floor() + 4


@pytest.mark.parametrize(
    "scheme",
    [
        "forum/{path}/ forum/{path}/page/{page}/ topic/{slug}/ topic/{slug}/page/{page}/",
        "talk/{slug}/ talk/{slug}/paged/{page}/ talk/{in}/{slug}/ talk/{in}/{slug}/paged/{page}/",
    ],
    ids=["under-a-word", "under-its-board"],
)
@pytest.mark.parametrize("pick", [min, max], ids=["on-a-later-page", "on-the-first"])
def test_a_title_that_is_a_number_names_a_thread(scheme, pick):
    forum = generate(3, threads=45)
    for board in forum.open_boards:
        threads = [thread for thread in forum.threads.values() if thread.board is board]
        forum.rename(pick(threads, key=lambda thread: thread.last.at), str(2020 + board.id))
    site = Site(forum, addresses=Spelled(forum, scheme), threads_per_page=4, posts_per_page=5)
    assert not differences(site, Bench(Fetcher(site)).visit().feed, fields=("thread_title",))
