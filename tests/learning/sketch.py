"""A small forum with names for addresses, in which a test swaps any part for markup of its own."""

import asyncio
from datetime import UTC, datetime, timedelta
from random import Random

from forumspider.failures import PageError
from forumspider.learning.adaptive import AdaptiveReader
from forumspider.learning.survey import survey
from forumspider.pages.document import Document
from forumspider.urls import target_of

SITE = "http://forum.test"
NOW = datetime(2024, 6, 1, tzinfo=UTC)
BOARDS = ("Engines", "Brakes", "Touring", "Workshop")
NAMES = ("Ann", "Bodil", "Cyrus", "Dagny", "Emeka")
SIZES = (3, 7, 2, 5, 4, 6)
WORDS = ("chain", "saddle", "gravel", "winter", "pedal", "spoke", "valley", "repair", "ferry")
WORDS += ("bolt", "hinge", "oil", "rust", "map")
PARTS = {
    "board_href": "/talk/{board_slug}/",
    "thread_href": "/talk/{board_slug}/{slug}/",
    "member_href": "/who/{name}",
    "index": "<h1>Talk</h1><table>{rows}</table>",
    "board_row": '<tr><td><a href="{board_href}">{board}</a></td><td>6</td><td>27</td>'
    "<td>{time}</td></tr>",
    "board": '<p class="path"><a href="/talk/">Talk</a></p><h1>{board}</h1><div>{rows}</div>',
    "thread_row": '<div class="row"><div class="a"><a href="{thread_href}">{title}</a></div>'
    '<div class="b">{replies}</div><div class="c">{member} {time}</div></div>',
    "thread": '<p class="path"><a href="/talk/">Talk</a> » <a href="{board_href}">{board}</a></p>'
    "<h1>{title}</h1><div>{rows}</div>",
    "post": '<div class="post" id="p{id}"><div class="by">{member}</div>'
    '<span class="at">{time}</span><div class="said">{text}</div></div>',
}


def words(seed, count):
    return " ".join(Random(seed).choices(WORDS, k=count))


class Sketch:
    """A template may use a thread's values, and those of its last post unless it is a post's."""

    def __init__(self, pages=None, **parts):
        self.parts, self.pages, self.threads = PARTS | parts, dict(pages or {}), []
        boards = [self._board(number, name) for number, name in enumerate(BOARDS)]
        self.pages["/talk/"] = self._fill("index", boards[0], "board_row", boards)
        self.fetched = []

    def _fill(self, frame, values, part, rows):
        drawn = "".join(self.parts[part].format_map(row) for row in rows)
        return self.parts[frame].format(rows=drawn, **values)

    def _board(self, number, name):
        board = {"board": name, "board_slug": name.lower(), "board_id": number + 1}
        board["board_href"] = self.parts["board_href"].format_map(board)
        threads = [self._thread(board, 10 * number + n, size) for n, size in enumerate(SIZES)]
        self.pages[board["board_href"]] = self._fill("board", board, "thread_row", threads)
        return threads[0]

    def _thread(self, board, number, length):
        title = words(number, 4).capitalize()
        thread = board | {"title": title, "slug": title.lower().replace(" ", "-"), "number": number}
        thread["in_board"] = number % 10 + 1
        thread["thread_href"] = self.parts["thread_href"].format_map(thread)
        posts = [thread | self._post(number, turn) for turn in range(length)]
        thread = posts[-1] | {"replies": length - 1, "starter": posts[0]["member"], "posts": posts}
        self.pages[thread["thread_href"]] = self._fill("thread", thread, "post", posts)
        self.threads.append(thread)
        return thread

    def _post(self, thread, turn):
        number, name = 1000 + 20 * thread + 2 * turn, NAMES[(thread + turn) % len(NAMES)]
        at = NOW - timedelta(days=2 * thread + 2, minutes=-37 * turn)
        member = f'<a href="{self.parts["member_href"].format(name=name.lower())}">{name}</a>'
        text = words(number, 16 + turn).capitalize() + "."
        time = f"{at:%Y-%m-%d %H:%M}"
        return {"id": number, "name": name, "member": member, "time": time, "text": text}

    def get(self, target):
        if target not in self.pages:
            raise PageError(SITE + target, "HTTP 404", 404)
        return Document(SITE + target, self.pages[target], NOW)

    async def fetch(self, route):
        self.fetched.append(target_of(route.url))
        return self.get(self.fetched[-1])

    def learn(self, start="/talk/"):
        return AdaptiveReader(asyncio.run(survey(self.get(start), self.fetch)))

    def check(self):
        """Learns the forum, and asserts that all of it is then read right."""
        reader = self.learn()
        index = reader.read_list(self.get(target_of(reader.home)))
        assert [board.title for board in index.boards] == list(BOARDS)
        assert not index.threads
        lists = (reader.read_list(self.get(target_of(board.url))) for board in index.boards)
        rows = [row for page in lists for row in page.threads]
        assert [(row.title, row.listing.posts, row.listing.last_author) for row in rows] == [
            (thread["title"], len(thread["posts"]), thread["name"]) for thread in self.threads
        ]
        assert len({row.key for row in rows}) == len(rows)
        for row, thread in zip(rows, self.threads, strict=True):
            page = reader.read_thread(self.get(target_of(row.url)), row)
            assert page.board is None or page.board.title == thread["board"]
            assert [(p.author, f"{p.time.at:%Y-%m-%d %H:%M}", p.body.text) for p in page.posts] == [
                (post["name"], post["time"], post["text"]) for post in thread["posts"]
            ]
        return reader
