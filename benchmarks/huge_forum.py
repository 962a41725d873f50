"""A forum of any size, whose pages are computed when they are asked for.

    python benchmarks/huge_forum.py SIZE

Size 1 has a million posts, a thread of 50,000 and a board of 100,000 threads. It prints its
address. `/control/change` makes a day's changes, and `/control/requests` counts since last asked.
"""

import asyncio
import re
import sys
from bisect import bisect_right
from datetime import datetime, timedelta
from itertools import accumulate
from random import Random

POSTS, LONG_THREAD, BIG_BOARD = 1_000_000, 50_000, 100_000
BOARDS, ROWS_A_PAGE, POSTS_A_PAGE, BUMPED = 12, 25, 20, 36
SHORT_LENGTHS, USUAL_LENGTHS = (1, 2, 9, 3, 1, 6, 12, 2), (4, 45, 12, 1, 27, 8, 61, 2)
START = datetime(2012, 1, 1)
SYLLABLES = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]
WORDS = ["".join(Random(seed).choices(SYLLABLES, k=2 + seed % 3)) for seed in range(1009)]
PROSE = WORDS * 2


def words(seed, count):
    start = seed * 7919 % len(WORDS)
    return " ".join(PROSE[start : start + count]).capitalize()


def board_name(board):
    return words(board, 2)


def title_of(thread):
    return f"{words(thread, 3 + thread % 4)} {WORDS[thread // len(WORDS) % len(WORDS)]}"


def author_of(post):
    return f"{WORDS[post * 31 % len(WORDS)]}{post % 19}"


def paragraphs_of(post):
    return [f"{words(post, 12 + post % 40)}.", f"{words(post + 1, 5 + post % 23)}, item {post}."]


class Forum:
    """Threads and posts are numbers from 1. Board 1 is the big one, and thread 1 the long one."""

    def __init__(self, size):
        self.lengths, self.boards = [0, round(LONG_THREAD * size)], [0, 2]
        for number in range(round(BIG_BOARD * size)):
            self.lengths.append(SHORT_LENGTHS[number % len(SHORT_LENGTHS)])
            self.boards.append(1)
        left = round(POSTS * size) - sum(self.lengths)
        while left > 0:
            self.lengths.append(min(left, USUAL_LENGTHS[len(self.lengths) % len(USUAL_LENGTHS)]))
            self.boards.append(2 + len(self.boards) % (BOARDS - 1))
            left -= self.lengths[-1]
        self.firsts = list(accumulate(self.lengths, initial=1))
        self.old_posts = self.firsts[-1] - 1
        self.added, self.added_to = {}, []
        self._arrange()

    def change(self):
        """Returns the new posts."""
        big = self.lists[1]
        self.lengths.append(0)
        self.boards.append(1)
        for thread in (1, len(self.lengths) - 1, *big[:: -len(big) // BUMPED], 1):
            self.added_to.append(thread)
            self.added.setdefault(thread, []).append(self.old_posts + len(self.added_to))
        self._arrange()
        return range(self.old_posts + 1, self.old_posts + len(self.added_to) + 1)

    def _arrange(self):
        self.lists = {board: [] for board in range(1, BOARDS + 1)}
        self.totals = dict.fromkeys(self.lists, 0)
        for thread in sorted(range(1, len(self.lengths)), key=self.last_post, reverse=True):
            self.lists[self.boards[thread]].append(thread)
            self.totals[self.boards[thread]] += self.length(thread)

    def length(self, thread):
        return self.lengths[thread] + len(self.added.get(thread, ()))

    def post(self, thread, index):
        old = self.lengths[thread]
        return self.firsts[thread] + index if index < old else self.added[thread][index - old]

    def last_post(self, thread):
        return self.post(thread, self.length(thread) - 1)

    def thread_of(self, post):
        if post > self.old_posts:
            return self.added_to[post - self.old_posts - 1]
        return bisect_right(self.firsts, post) - 1


def time_of(post):
    return START + timedelta(minutes=5 * post)


def shown_time(post):
    return f'<span class="date">{time_of(post):%d %b %Y, %H:%M}</span>'


def member(post):
    return f'<a class="user" href="/member/{author_of(post)}">{author_of(post)}</a>'


def pager(base, number, items, a_page):
    last = -(-items // a_page)
    near = sorted({1, *range(max(1, number - 2), min(last, number + 2) + 1), last})
    links = [
        f"<strong>{one}</strong>" if one == number else f'<a href="{base}?page={one}">{one}</a>'
        for one in near
    ]
    links += [f'<a rel="next" href="{base}?page={number + 1}">Next</a>'] * (number < last)
    return f'<div class="pager">{" ".join(links)}</div>' if last > 1 else ""


def layout(title, crumbs, content):
    return f"""<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<title>{title} - Huge Forum</title></head><body><div id="header"><a href="/">Huge Forum</a>
<ul class="menu"><li><a href="/search">Search</a></li><li><a href="/login">Log in</a></li></ul>
</div><div class="breadcrumbs"><a href="/">Home</a>{crumbs}</div><h1>{title}</h1>
<div id="content">{content}</div><div id="footer">All times are UTC.</div></body></html>"""


def table(heads, rows):
    head = "".join(f"<th>{name}</th>" for name in heads)
    return (
        f'<table class="list"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>'
    )


def last_cell(forum, thread):
    post = forum.last_post(thread)
    return f'<td class="last">by {member(post)}<br>{shown_time(post)}</td>'


def home_page(forum):
    rows = (
        f'<tr><td class="name"><a href="/forum/{board}">{board_name(board)}</a>'
        f'<p>{words(board + 50, 8)}</p></td><td class="topics">{len(threads):,}</td>'
        f'<td class="posts">{forum.totals[board]:,}</td>{last_cell(forum, threads[0])}</tr>'
        for board, threads in forum.lists.items()
    )
    return layout("Forums", "", table(("Forum", "Topics", "Posts", "Last post"), rows))


def board_page(forum, board, number):
    threads = forum.lists.get(board, [])
    rows = [
        f'<tr><td class="subject"><a href="/topic/{thread}">{title_of(thread)}</a></td>'
        f'<td class="replies">{forum.length(thread) - 1:,}</td>'
        f'<td class="views">{thread * 37 % 900 + 9 * forum.length(thread):,}</td>'
        f"{last_cell(forum, thread)}</tr>"
        for thread in threads[(number - 1) * ROWS_A_PAGE : number * ROWS_A_PAGE]
    ]
    content = table(("Topic", "Replies", "Views", "Last post"), rows)
    content += pager(f"/forum/{board}", number, len(threads), ROWS_A_PAGE)
    return rows and layout(board_name(board), "", content)


def post_block(post):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs_of(post))
    return (
        f'<div class="post" id="p{post}"><div class="profile">{member(post)}'
        f'<span class="rank">Member</span></div><div class="main"><div class="meta">'
        f'<a href="#p{post}">{shown_time(post)}</a></div><div class="message">{text}</div>'
        f'<a class="button" href="/reply?quote={post}">Quote</a></div></div>'
    )


def thread_page(forum, thread, number):
    if not 0 < thread < len(forum.lengths):
        return None
    length, board = forum.length(thread), forum.boards[thread]
    shown = range(length)[(number - 1) * POSTS_A_PAGE : number * POSTS_A_PAGE]
    content = "".join(post_block(forum.post(thread, index)) for index in shown)
    content += pager(f"/topic/{thread}", number, length, POSTS_A_PAGE)
    crumb = f' &raquo; <a href="/forum/{board}">{board_name(board)}</a>'
    return shown and layout(title_of(thread), crumb, content)


class Server:
    def __init__(self, forum):
        self.forum, self.requests = forum, 0

    def page(self, target):
        if target == "/control/change":
            return str(len(self.forum.change()))
        if target == "/control/requests":
            count, self.requests = self.requests, 0
            return str(count)
        self.requests += target != "/robots.txt"
        if found := re.fullmatch(r"/(forum|topic)/(\d+)(?:\?page=([1-9]\d*))?", target):
            render = board_page if found[1] == "forum" else thread_page
            return render(self.forum, int(found[2]), int(found[3] or 1))
        return home_page(self.forum) if target == "/" else None

    async def converse(self, reader, writer):
        try:
            while True:
                page = self.page((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
                status, body = (b"200 OK", page.encode()) if page else (b"404 Not Found", b"")
                head = b"HTTP/1.1 %s\r\nContent-Type: text/html; charset=utf-8\r\n" % status
                writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (head, len(body), body))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def serve(self):
        server = await asyncio.start_server(self.converse, "127.0.0.1", 0)
        print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(Server(Forum(float(sys.argv[1]))).serve())
