"""Forums with no index, whose few boards stand in a menu or beside each thread's title."""

import asyncio

import pytest

from forumspider.failures import PageError
from forumspider.learning.adaptive import AdaptiveReader
from forumspider.learning.survey import survey
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.urls import target_of

SITE = "http://forum.test"
NAMES = ("Engines", "Brakes", "Touring")
WORDS = ("chain", "saddle", "gravel", "winter", "pedal", "spoke", "valley", "repair", "ferry")


def words(seed, count):
    return " ".join(WORDS[(seed * 5 + n * (seed % 4 + 1)) % len(WORDS)] for n in range(count))


def forum(boards, menu_on):
    menu = "".join(f'<li><a href="/b/{n}">{NAMES[n - 1]}</a></li>' for n in range(1, boards + 1))

    async def fetch(route):
        kind, _, number = target_of(route.url)[1:].partition("/")
        if kind == "b":
            rows = "".join(
                f'<tr><td><a href="/t/{number}{n}">{words(n, 4)}</a></td><td>2</td>'
                f"<td>2024-03-0{n} 10:00</td></tr>"
                for n in range(1, 6)
            )
            body = f"<h1>{NAMES[int(number) - 1]}</h1><table>{rows}</table>"
        elif kind == "t":
            body = f"<h1>{words(int(number[-1]), 4)}</h1>" + "".join(
                f'<div class="p"><b>rider{n}</b> <i>2024-03-01 09:0{n}</i>'
                f"<p>{words(int(number) + n, 9 + n)}.</p></div>"
                for n in range(3)
            )
        else:
            raise PageError(route.url, "HTTP 404", 404)
        nav = f"<nav><ul>{menu}</ul></nav>" if kind in menu_on else ""
        return Document(route.url, f"{nav}<main>{body}</main>")

    return lambda path: asyncio.run(fetch(Route(SITE + path))), fetch


@pytest.mark.parametrize("menu_on", ["b", "bt"])
@pytest.mark.parametrize(("boards", "start"), [(2, 1), (2, 2), (3, 1), (3, 3)])
def test_every_board_is_found_and_the_menu_is_no_breadcrumb(boards, start, menu_on):
    get, fetch = forum(boards, menu_on)
    reader = AdaptiveReader(asyncio.run(survey(get(f"/b/{start}"), fetch)))
    found = {board.key for board in reader.read_list(get(f"/b/{start}")).boards}
    assert found | {str(start)} == {str(n) for n in range(1, boards + 1)}
    thread = reader.read_thread(get("/t/12"))
    assert len(thread.posts) == 3
    assert thread.board is None


def flat_forum():
    """One list of all threads. Only a thread's own page names its board, after a tag."""

    def board_of(thread):
        return thread % 3 + 1

    def listing(heading, threads):
        rows = "".join(
            f'<tr><td><a href="/t/{n}">{words(n, 4)} {n}</a></td><td>{n % 3 + 2}</td>'
            f"<td>2024-03-{30 - n} 10:00</td></tr>"
            for n in threads
        )
        return f"<h1>{heading}</h1><table>{rows}</table>"

    async def fetch(route):
        kind, _, name = target_of(route.url)[1:].partition("/")
        threads = range(1, 16)
        if kind == "t":
            n = int(name)
            body = (
                f'<h1>{words(n, 4)} {n}</h1><p><a class="x" href="/tag/{WORDS[n % 2]}">'
                f'{WORDS[n % 2]}</a> <a class="y" href="/b/{board_of(n)}">{NAMES[n % 3]}</a></p>'
            ) + "".join(
                f'<div class="p"><b>rider{k}</b> <i>2024-03-01 09:0{k}</i>'
                f"<p>{words(n + k, 9 + k)}.</p></div>"
                for k in range(n % 3 + 3)
            )
        elif kind == "b":
            body = listing(NAMES[int(name) - 1], [n for n in threads if board_of(n) == int(name)])
        elif kind == "tag":
            body = listing(name, [n for n in threads if WORDS[n % 2] == name])
        else:
            body = listing("Latest", threads)
        return Document(route.url, f"<main>{body}</main>")

    return lambda path: asyncio.run(fetch(Route(SITE + path))), fetch


def test_the_link_beside_a_title_names_the_board_and_a_tag_does_not():
    get, fetch = flat_forum()
    reader = AdaptiveReader(asyncio.run(survey(get("/"), fetch)))
    boards = [reader.read_thread(get(f"/t/{n}")).board for n in (12, 13, 14)]
    assert [board.title for board in boards] == list(NAMES)
