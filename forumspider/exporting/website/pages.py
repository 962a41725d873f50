"""The three kinds of page: the index, a board and a thread."""

from collections.abc import Sequence
from math import ceil

from forumspider.console.text import counted
from forumspider.exporting.website.outline import (
    POSTS_A_PAGE,
    THREADS_A_PAGE,
    Board,
    Site,
    Thread,
    anchor,
    page_file,
)
from forumspider.pages.moment import Moment
from forumspider.reporting.markup import Content, Html, joined, link, table, tag
from forumspider.reporting.page import page, style_of
from forumspider.store.records import PostRecord

_TIME_SHOWN = ((3600, 16), (86400 * 7, 10), (86400 * 200, 7))
"""How many characters of an ISO time are meant, below each precision."""


def index_page(sites: Sequence[Site], folder: str) -> str:
    """`folder` leads from this page to the others."""
    title = sites[0].id if len(sites) == 1 else "Forum archive"
    parts: list[Content] = [tag("h1", title)]
    for site in sites:
        threads = [thread for _, thread in site.threads.values()]
        posts = counted(sum(thread.posts for thread in threads), "post")
        latest = _latest(threads)
        until = (", the latest of ", _time(latest, 10)) if latest else None
        parts += (
            tag("h2", site.id) if len(sites) > 1 else None,
            tag("p", f"{posts} in {counted(len(threads), 'thread')}", until, class_="note"),
            _boards(site.boards, folder, 1),
        )
    return _page(title, parts if sites else [*parts, tag("p", "No post was selected.")])


def board_page(
    site: Site, board: Board, below: list[Board], threads: list[Thread], number: int, home: str
) -> str:
    rows = (
        (
            (_local(page_file(one.name), one.title), one.starter and tag("small", one.starter)),
            f"{one.posts:,}",
            _time(one.last_at, 10),
        )
        for one in threads
    )
    pager = _pager(board.name, number, ceil(len(board.threads) / THREADS_A_PAGE))
    return _page(
        board.title,
        _crumbs(site, board.lineage[:-1], home),
        tag("h1", board.title, dir="auto"),
        tag("p", board.description, class_="note", dir="auto") if board.description else None,
        _boards(below, "", len(board.lineage) + 1) if below and number == 1 else None,
        (pager, table(("Thread", "Posts", "Latest"), rows), pager) if threads else None,
    )


def thread_page(
    site: Site, board: Board, thread: Thread, posts: Sequence[Html], number: int, home: str
) -> str:
    pager = _pager(thread.name, number, ceil(thread.posts / POSTS_A_PAGE))
    original = (" · ", link(thread.url, "On the forum")) if thread.url else None
    return _page(
        thread.title,
        _crumbs(site, board.lineage, home),
        tag("h1", thread.title, dir="auto"),
        tag("p", counted(thread.posts, "post"), original, class_="note"),
        (pager, posts, pager),
    )


def post_box(post: PostRecord, body: Content, answers: str | None) -> Html:
    """`answers` leads to the post that this one is a reply to."""
    when, name = _time(post.time, 16) or post.time_text, anchor(post)
    header = tag(
        "header",
        tag("b", post.author or "Unknown author", dir="auto"),
        tag("span", when, class_="note") if when else None,
        _local(answers, "in reply") if answers else None,
        tag("mark", "Deleted from the forum") if post.deleted_at else None,
        tag("a", f"#{post.position}", href=f"#{name}", class_="number"),
    )
    note = tag("p", post.edit_note, class_="note") if post.edit_note else None
    return tag("article", header, body, note, id=name)


def words(markup: Html) -> Html:
    return tag("div", markup, class_="words", dir="auto")


def earlier_version(seen: str, markup: Html) -> Html:
    return tag("details", tag("summary", f"Earlier version, seen {seen}"), words(markup))


def _boards(boards: Sequence[Board], folder: str, top: int) -> Html:
    def name(board: Board) -> Html:
        about = tag("small", board.description) if board.description else None
        indent = f"padding-inline-start: {min(len(board.lineage) - top, 6) * 1.4:g}rem"
        return tag("div", _local(folder + page_file(board.name), board.title), about, style=indent)

    rows = (
        (name(one), f"{len(one.threads):,}", f"{one.posts:,}", _time(_latest(one.threads), 10))
        for one in boards
    )
    return table(("Board", "Threads", "Posts", "Latest"), rows)


def _crumbs(site: Site, boards: Sequence[Board], home: str) -> Html:
    trail = ((" › ", _local(page_file(board.name), board.title)) for board in boards)
    return tag("nav", _local(home, site.id), trail, aria_label="Breadcrumb")


def _pager(name: str, number: int, pages: int) -> Html | None:
    if pages < 2:
        return None
    # Steps that double reach any page of a long thread in a few clicks.
    far = (number + sign * 2**power for power in range(20) for sign in (-1, 1))
    shown = sorted({1, number, pages, *(one for one in far if 1 < one < pages)})
    links = (tag("b", n) if n == number else _local(page_file(name, n), n) for n in shown)
    return tag("nav", "Page", links, class_="pager", aria_label="Pages")


def _latest(threads: Sequence[Thread]) -> Moment | None:
    times = (thread.last_at for thread in threads if thread.last_at)
    return max(times, key=lambda time: time.timestamp, default=None)


def _time(moment: Moment | None, longest: int) -> Html:
    if moment is None:
        return joined()
    meant = next((length for below, length in _TIME_SHOWN if moment.precision < below), 4)
    stamp = moment.at.isoformat()
    return tag("time", stamp[: min(meant, longest)].replace("T", " "), datetime=stamp)


def _local(href: str, text: Content) -> Html:
    return tag("a", text, href=href, dir="auto")


def _page(title: str, *contents: Content) -> str:
    return page(title, *contents, style=style_of(__package__), local_images=True)
