"""Lists whose links do not show the titles."""

import pytest

from forumspider import parse_page
from forumspider.failures import CrawlError
from forumspider.urls import target_of
from tests.learning.sketch import PARTS, SITE, Sketch

FACTS = '<div class="b">{replies}</div><div class="c">{member} {time}</div>'
LINKS = {
    "button": '<a class="btn" href="{thread_href}">Loe edasi</a>',
    "overlay": '<a class="stretched" href="{thread_href}"></a>',
    "icon": '<a href="{thread_href}"><img src="/go.png"></a>',
    "arrow": '<a href="{thread_href}">»</a>',
}


@pytest.mark.parametrize("title", ["<h3>{title}</h3>", '<div class="subject"><b>{title}</b></div>'])
@pytest.mark.parametrize("link", LINKS)
def test_a_thread_is_titled_by_its_rows_heading(title, link):
    Sketch(thread_row=f'<div class="row">{title}{FACTS}{LINKS[link]}</div>').check()


def test_a_board_is_titled_by_its_cards_heading():
    row = '<div class="card"><h2>{board}</h2><p><b>6</b> <i>27</i></p><span>{time}</span>'
    row += '<a href="{board_href}">Ava</a></div>'
    Sketch(index="<h1>Talk</h1><div>{rows}</div>", board_row=row).check()


def test_a_list_that_shows_whole_posts_in_their_own_markup():
    post = PARTS["post"].replace('<div class="by">', '<h4>{title}</h4><div class="by">')
    row = f'<div class="thread">{post}{LINKS["button"]}</div>'
    sketch = Sketch(post=post, thread_row=row, thread_href="/talk/{board_slug}/{number}")
    reader = sketch.learn()
    rows = reader.read_list(sketch.get("/talk/brakes/")).threads
    assert [row.title for row in rows] == [thread["title"] for thread in sketch.threads[6:12]]
    for row, thread in zip(rows, sketch.threads[6:12], strict=True):
        posts = reader.read_thread(sketch.get(target_of(row.url)), row).posts
        assert [post.body.text for post in posts] == [post["text"] for post in thread["posts"]]


def test_posts_with_subjects_and_a_button_each_are_no_list():
    button = '<h4>Re: {title}</h4><a href="/talk/one/{id}">Viide</a><div class="by">'
    sketch = Sketch(post=PARTS["post"].replace('<div class="by">', button))
    target = sketch.threads[1]["thread_href"]
    assert parse_page(sketch.pages[target], SITE + target).type == "thread"
    sketch.check()
    assert not [target for target in sketch.fetched if "/one/" in target]


@pytest.mark.parametrize("verb", ["flag", "ignore", "watch"])
def test_buttons_that_do_something_make_no_list(verb):
    row = (
        f'<div class="row"><h3>{{title}}</h3>{FACTS}<a href="/talk/{verb}/{{number}}">Tee</a></div>'
    )
    sketch = Sketch(thread_row=row)
    with pytest.raises(CrawlError):
        sketch.learn()
    assert not [target for target in sketch.fetched if verb in target]
