"""Threads whose URLs name their board, and whose numbers may count within it."""

import pytest

from tests.learning.sketch import SITE, Sketch

BOARD = "/talk/list.php?b={board_slug}"


@pytest.mark.parametrize(
    ("board", "thread"),
    [
        (BOARD, "/talk/list.php?b={board_slug}&no={in_board}"),
        ("/talk/f/{board_id}/", "/talk/f/{board_id}/t/{in_board}.html"),
    ],
)
def test_equal_numbers_in_two_boards_are_two_threads(board, thread):
    Sketch(board_href=board, thread_href=thread).check()


def test_a_number_of_the_whole_site_names_its_thread_in_any_board():
    reader = Sketch(
        board_href=BOARD, thread_href="/talk/read.php?b={board_slug}&no={number}"
    ).check()
    assert reader.thread_key(f"{SITE}/talk/read.php?b=brakes&no=3") == "3"


@pytest.mark.parametrize(("shown", "key"), [(-1, "brakes/3"), (1, "3")], ids=["other", "same"])
def test_where_no_lists_share_a_number_it_is_tried_in_another_board(shown, key):
    sketch = Sketch(board_href=BOARD, thread_href="/talk/read.php?b={board_slug}&no={number}")
    for thread in sketch.threads[:6]:
        there = (thread if shown == 1 else sketch.threads[shown])["thread_href"]
        sketch.pages[f"/talk/read.php?b=workshop&no={thread['number']}"] = sketch.pages[there]
    assert sketch.check().thread_key(f"{SITE}/talk/read.php?b=brakes&no=3") == key


def test_a_boards_name_that_is_not_the_end_of_its_url_is_no_sign_of_a_thread():
    board, thread = "/talk/{board}/bd-p/{board_slug}", "/talk/{board}/{slug}/td-p/10{number}"
    assert len(Sketch(board_href=board, thread_href=thread).check().profile.thread_id) == 1
