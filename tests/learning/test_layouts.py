"""Lists and bylines that are built in less usual ways."""

import pytest

from forumspider.failures import CrawlError
from tests.learning.sketch import BOARDS, PARTS, SITE, Sketch

ROW = '<li><a href="{thread_href}">{title}</a> <b>{replies}</b> <i>{time}</i></li>'


def rows_of(threads):
    return "<ul>" + "".join(map(ROW.format_map, threads)) + "</ul>"


def test_rows_that_are_a_run_of_spans():
    row = (
        '<span class="t"><a href="{thread_href}" title="2020-01-02 03:04">{title}</a></span>'
        '<span class="n">{replies}</span><span class="l">{member} {time}</span><p></p>'
    )
    Sketch(thread_row=row).check()


def test_a_name_that_is_loose_text_after_a_label():
    post = (
        '<div class="post"><div class="by"><span class="at">{time}</span>Kellelt: {name}</div>'
        '<span class="n">{id} of 2000</span><div class="said">{text}</div></div>'
    )
    Sketch(post=post).check()


def test_a_name_whose_link_leads_to_the_members_threads():
    post = PARTS["post"].replace(
        "{member}", '<img alt="{name}" title="{name}"><a href="/threads/by/{name}">{name}</a>'
    )
    Sketch(post=post.replace("<span", '<a href="/users/7">{board}</a><span')).check()


def test_members_pages_beside_the_boards_are_no_boards():
    reader = Sketch(
        board_href="/talk/{board_slug}",
        thread_href="/talk/read/{number}",
        member_href="/talk/folk/{name}",
    ).check()
    assert reader.board_key(f"{SITE}/talk/brakes")
    assert reader.board_key(f"{SITE}/talk/folk/ann") is None


def test_boards_at_the_top_of_the_site_whose_rows_state_only_a_count():
    row = '<tr><td><a href="{board_href}">{board}</a></td><td>6 threads</td></tr>'
    index = '<a href="/login">Log in</a>' + PARTS["index"]
    thread_href = "/{board_slug}/{number}/{slug}"
    Sketch(board_href="/{board_slug}", thread_href=thread_href, board_row=row, index=index).check()


def test_the_latest_threads_lead_on_to_all_of_them():
    sketch = Sketch(thread_href="/talk/read/{number}", thread="<h1>{title}</h1><div>{rows}</div>")
    pager = '<p>1 <a href="/talk/all?page=2">2</a></p>'
    more = '<p>Kõik teemad on <a href="/talk/all">siin</a>.</p>'
    sketch.pages["/talk/"] = rows_of(sketch.threads[:8]) + more
    sketch.pages["/talk/all"] = rows_of(sketch.threads[:12]) + pager
    assert sketch.learn().home == f"{SITE}/talk/all"


def test_boards_that_only_head_the_groups_of_one_list():
    sketch = Sketch(
        board_href="/talk/?shelf={board_id}",
        thread_href="/talk/read/{number}",
        thread="<h1>{title}</h1><div>{rows}</div>",
        board="<h1>{board}</h1><ul>{rows}</ul>",
        thread_row=ROW,
    )
    sketch.pages["/talk/"] = "".join(
        f'<div><h3><a href="/talk/?shelf={n + 1}">{name}</a></h3>'
        f"{rows_of(sketch.threads[6 * n : 6 * n + 6])}</div>"
        for n, name in enumerate(BOARDS)
    )
    boards = sketch.learn().read_list(sketch.get("/talk/")).boards
    assert tuple(board.title for board in boards) == BOARDS


def test_frames_whose_words_a_script_would_fill_in_are_no_posts():
    head = '<div class="by"><div><div>{member}</div><span>{time}</span></div></div>'
    sketch = Sketch(post=f'<div class="post" id="p{{id}}">{head}<div class="said"></div></div>')
    for thread in sketch.threads:
        page, tag = sketch.pages[thread["thread_href"]], f"<p>{thread['title']}</p>"
        sketch.pages[thread["thread_href"]] = page.replace(
            "</span></div>", f"</span></div>{tag}", 1
        )
    with pytest.raises(CrawlError, match="No forum"):
        sketch.learn()
