"""Forums with almost nothing to go by: bare lists, and titles and posts that differ by a number."""

import asyncio
from datetime import datetime
from urllib.parse import parse_qsl, urlsplit

import pytest

from forumspider.learning.adaptive import AdaptiveReader
from forumspider.learning.survey import survey
from forumspider.learning.view import View
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.urls import SessionIds
from tests.learning.sketch import NAMES, PARTS, Sketch, words

SITE = "http://forum.test"
POSTS = {
    "article": "<article><header><b>user{user}</b> <time>{time}</time></header>"
    "<p>{text}</p></article>",
    "classes": '<div class="a"><a href="/user?id={user}">user{user}</a>'
    '<span class="b">{time}</span><p class="c">{text}</p></div>',
}
ROWS = {
    "bare": "<li><a href='/{kind}?id={id}'>{kind} {id}</a></li>",
    "counted": "<li><a href='/{kind}?id={id}'>{kind} {id}</a> <i>3 replies</i></li>",
}


def forum(post, row):
    async def fetch(route):
        url = urlsplit(route.url)
        number = int(dict(parse_qsl(url.query)).get("id", 0))
        if url.path == "/thread":
            body = "".join(
                post.format(user=n, time=f"2024-01-15 10:0{n}", text=f"Post {n} of {number}.")
                for n in range(1, 5)
            )
        else:
            kind = "thread" if url.path == "/board" else "board"
            rows = "".join(row.format(kind=kind, id=10 * number + n) for n in range(1, 4))
            body = f"<ul>{rows}</ul>"
        return Document(route.url, f'<a href="/">Home</a><h1>{url.path[1:]} {number}</h1>{body}')

    return lambda url: asyncio.run(fetch(Route(url))), fetch


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("post", POSTS)
def test_it_is_read_whole(post, row):
    get, fetch = forum(POSTS[post], ROWS[row])
    reader = AdaptiveReader(asyncio.run(survey(get(f"{SITE}/"), fetch)))
    boards = reader.read_list(get(reader.home)).boards
    threads = reader.read_list(get(boards[-1].url)).threads
    posts = reader.read_thread(get(threads[-1].url)).posts
    assert [row.key for row in (*boards, *threads)] == ["1", "2", "3", "31", "32", "33"]
    assert [(p.author, p.body.text) for p in posts] == [
        (f"user{n}", f"Post {n} of 33.") for n in range(1, 5)
    ]


def test_an_index_whose_cards_are_links_is_no_thread():
    def card(n):
        return (
            f'<a class="a" href="/board?id={n}"><div><h2>Board number {n}</h2><p>{n} threads</p>'
            f'</div><p class="b">What goes into board {n}.</p><p><time>2024-01-1{n}</time></p></a>'
        )

    groups = "".join(
        f'<h3>Group</h3><div class="g">{"".join(map(card, range(n, n + 4)))}</div>' for n in (1, 5)
    )
    view = View(Document(f"{SITE}/", groups), SessionIds(()))
    assert len(view.lists[0].entries) == 8
    assert not view.is_thread


def test_posts_that_show_no_time_are_a_thread():
    def post(n):
        text = f"<p>{words(n, 35)}</p>"
        return f'<article><h3 class="username">{NAMES[n]}</h3><div class="x">{text}</div></article>'

    assert View(
        Document(f"{SITE}/d/7", f"<h1>Chains</h1>{post(0)}{post(1)}"), SessionIds(())
    ).is_thread


def test_a_row_that_hides_a_count_of_zero_has_one_post(monkeypatch):
    monkeypatch.setattr("tests.learning.sketch.SIZES", (3, 7, 1, 5, 4, 6))
    sketch = Sketch()
    for target, page in sketch.pages.items():
        sketch.pages[target] = page.replace('<div class="b">0</div>', "")
    assert sketch.check().profile.threads[0].posts.hides_zero


def test_a_time_with_no_year_is_told_from_a_members_last_visit():
    post = PARTS["post"].replace("{member}", "{member}<i>Today 09:15</i>")
    sketch = Sketch(post=post)
    for thread in sketch.threads:
        page = sketch.pages[thread["thread_href"]]
        for number, post in enumerate(thread["posts"]):
            shown = f"{datetime.fromisoformat(post['time']):%b %d, %H:%M}"
            # The latest are relative, and so have a zone, which the others lack.
            page = page.replace(post["time"], shown if number < 6 else "5 minutes ago")
        sketch.pages[thread["thread_href"]] = page
    thread = sketch.threads[0]
    posts = sketch.learn().read_thread(sketch.get(thread["thread_href"])).posts
    assert [f"{p.time.at:%Y-%m-%d %H:%M}" for p in posts] == [p["time"] for p in thread["posts"]]


def test_a_portals_latest_threads_lead_on_to_the_index_that_its_menu_names():
    sketch = Sketch(thread="<h1>{title}</h1><div>{rows}</div>", thread_href="/talk/t/{number}")
    rows = "".join(PARTS["thread_row"].format_map(thread) for thread in sketch.threads[::5])
    sketch.pages["/"] = f'<nav><a href="/talk/">Forum</a></nav><div>{rows}</div>'
    assert asyncio.run(survey(sketch.get("/"), sketch.fetch)).home == f"{SITE}/talk/"


def test_quotes_are_learned_from_all_threads_though_each_numbers_its_own_posts(monkeypatch):
    monkeypatch.setattr("tests.learning.sketch.SIZES", (9, 2, 3, 2, 2, 2))
    sketch = Sketch()
    for thread in sketch.threads:
        page = sketch.pages[thread["thread_href"]]
        for number, post in enumerate(thread["posts"], 1):
            page = page.replace(f'p{post["id"]}">', f'p{number + 2}"><a name="{number + 2}"></a>')
        first, reply, *_ = thread["posts"]
        quote = f'<div class="h">Tsitaat</div><div class="q">{first["text"]}</div>'
        said = quote * (len(thread["posts"]) < 6) + reply["text"]
        sketch.pages[thread["thread_href"]] = page.replace(reply["text"], said)
    assert sketch.check().profile.posts[0].id
