"""The learner with one page as its evidence, on layouts that no other test forum has."""

import pytest

from forumspider import parse_page
from forumspider.learning.mining import regions
from forumspider.learning.outline import Outline
from forumspider.pages.document import Document
from forumspider.pages.fields import MAX_RECORDS
from tests.learning.sketch import words

URL = "http://forum.test/talk/700"
POSTS = [
    ("Ann", "Which oil suits an old sewing machine that has stood in a damp shed for years?"),
    ("Bo", "Plain mineral oil will do, but clean the old gum off first with some paraffin."),
    ("Ann", "Paraffin worked wonders and the wheel turns freely again, many thanks indeed."),
    ("Cy", "Keep it under a cloth from now on, since dust ruins more of them than rust."),
]


def page(layout, frame="{}", posts=POSTS):
    records = "".join(
        layout.format(
            id=900 + 7 * n,
            stripe=n % 2,
            name=name,
            user=f"/who/{ord(name[0])}",
            time=f"2021-03-{14 + n} 09:{15 + n}",
            joined=f"2015-0{9 - ord(name[0]) % 8}-01",
            text=text,
        )
        for n, (name, text) in enumerate(posts)
    )
    html = f'<title>Oil</title><p><a href="/">Home</a></p><h1>Oil</h1>{frame.format(records)}'
    return parse_page(html, URL, profile="learn")


BLOCK = (
    '<div class="a" id="m{id}"><div class="b"><a href="{user}">{name}</a><i>Regular</i>'
    '<small>{joined}</small></div><span class="c">{time}</span><div class="d">{text}</div>'
    '<a href="/answer/{id}">Answer</a>'
)
LAYOUTS = {
    "blocks": (BLOCK + "</div>", "{}"),
    "replies nested in each other": (BLOCK, "{}"),
    "two rows a post": (
        '<tr><td><a href="{user}">{name}</a></td><td>{time}</td></tr><tr><td>{text}</td></tr>',
        "<table>{}</table>",
    ),
    "signed below": (
        '<dd class="a">{text}</dd><dt class="b"><a href="{user}">{name}</a> {time}</dt>',
        "<dl>{}</dl>",
    ),
    "a name in running text": (
        '<li><p class="a">Said by {name} at {time}</p><div class="b">{text}</div></li>',
        "<ul>{}</ul>",
    ),
    "words with no wrapper": (
        '<div class="a"><h5><a href="{user}">{name}</a> {time}</h5>{text}</div>',
        "{}",
    ),
    "a byline loose among the words": (
        '<div class="a"><p>{text}</p>Written by <a href="{user}">{name}</a> on '
        '<span class="c">{time}</span></div>',
        "{}",
    ),
    "a name loose in the heading": (
        '<div class="a"><div class="b"><a href="#m{id}">#{id}</a> {name} <i>{time}</i></div>'
        '<div class="d">{text}</div></div>',
        "{}",
    ),
    "a name and a time that only scripts would show": (
        '<div class="a"><div class="b"><x-who username="{name}"></x-who><x-when utctime="{time}">'
        '</x-when></div><div class="d">{text}</div></div>',
        "{}",
    ),
    "a hidden copy for the Quote button": (
        BLOCK + '<div class="e" style="display: none">[b]{name}[/b] {text}</div></div>',
        "{}",
    ),
    "two rows a post, below the columns' headings": (
        '<tr><td><a href="{user}">{name}</a></td><td>{time}</td></tr><tr><td>{text}</td></tr>',
        "<table><tr><td>Member</td><td>Begun 2021-03-14 09:15</td></tr>{}</table>",
    ),
    "adverts between posts": (BLOCK + '</div><div class="a"><div class="d">Buy!</div></div>', "{}"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_posts(name):
    found = page(*LAYOUTS[name])
    assert found.type == "thread"
    assert [(post.author, post.text) for post in found.posts] == POSTS
    assert found.posts[1].posted_at == "2021-03-15T09:16:00"


def test_an_only_post_is_found():
    found = page(BLOCK + "</div>", posts=POSTS[:1])
    assert [(post.author, post.text) for post in found.posts] == POSTS[:1]
    assert found.posts[0].posted_at == "2021-03-14T09:15:00"


def test_a_signature_inside_the_body_is_told_by_its_repeating_under_one_author():
    signed = [
        (n, f'{t}<div class="e">Greetings from {n}</div>' if n == "Ann" else t) for n, t in POSTS
    ]
    assert [(p.author, p.text) for p in page(BLOCK + "</div>", posts=signed).posts] == POSTS


def test_a_subject_that_only_the_opening_post_fills_is_no_text():
    posts = [(n, f'<div class="s">{"Oil" * (t == POSTS[0][1])}</div>{t}') for n, t in POSTS]
    assert [(p.author, p.text) for p in page(BLOCK + "</div>", posts=posts).posts] == POSTS


def test_a_box_after_an_introducing_line_is_a_quote():
    quote = '<div class="h">Cy wrote:</div><div class="k">Something said on an earlier page.</div>'
    posts = [(n, quote * (n == "Bo") + t) for n, t in POSTS]
    found = page(BLOCK + "</div>", posts=posts).posts
    assert [(p.author, p.text) for p in found] == POSTS
    assert [len(p.quotes) for p in found] == [0, 1, 0, 0]


def test_a_wrapped_box_that_names_a_member_is_a_quote():
    quote = '<div class="k"><div><div><b>Cy</b></div>Something said on an earlier…</div></div>'
    posts = [(n, quote * (n == "Bo") + t) for n, t in POSTS]
    assert [(p.author, p.text) for p in page(BLOCK + "</div>", posts=posts).posts] == POSTS


def test_a_page_with_no_forum_in_it_is_other():
    html = '<h1>Shop</h1><p>We sell oil by the litre.</p><a href="/contact">Contact</a>'
    assert parse_page(html, URL).type == "other"


def test_a_page_with_too_many_records_is_refused():
    assert page(BLOCK + "</div>", posts=POSTS * (MAX_RECORDS // 4 + 1)).type == "other"


def test_the_stripes_of_two_posts_are_no_ids():
    layout = (
        '<div class="a r{stripe}"><a class="b" href="/member/{name}">{name}</a>'
        '<span class="c">{time}</span><div class="d">{text}</div></div>'
    )
    posts = page(layout, posts=POSTS[:2]).posts
    assert [(post.author, post.post_id) for post in posts] == [("Ann", None), ("Bo", None)]


def test_a_labelled_join_date_with_a_clock_is_not_the_posts_time():
    layout = (
        '<div class="a"><a href="/member/{name}">{name}</a><div class="b"><b>Joined:</b> {joined}'
        ' 08:17</div><div class="c"><b>Sent:</b> {time}</div><div class="d">{text}</div></div>'
    )
    found = page(layout, posts=POSTS[:2]).posts
    assert [post.posted_at for post in found] == ["2021-03-14T09:15:00", "2021-03-15T09:16:00"]


def test_words_that_share_a_paragraph_with_their_date_are_kept():
    layout = (
        '<div class="a"><a class="b" href="/member/{name}">{name}</a>'
        '<div class="d"><p>Sent: {time}<br><br>{text}</p></div></div>'
    )
    assert [post.text.splitlines()[-1] for post in page(layout).posts] == [t for _, t in POSTS]


def test_the_sections_of_a_form_are_no_posts():
    layout = (
        '<div class="a"><h3 class="name">{name}</h3><div class="d">{text} {text} {text}</div>'
        '<p><input type="text"></p></div>'
    )
    assert page(layout.replace(' type="text"', ' type="hidden"')).type == "thread"
    assert page(layout).type == "other"


def test_an_index_whose_times_happen_to_rise_is_no_thread():
    rows = "".join(
        f'<tr><td><a href="/board/{n}">{name} and the like</a><div class="about">{words(n, 25)}'
        f'</div></td><td>{n + 20}</td><td>{9 * n + 50}</td><td><a href="/member/{name}">{name}</a>'
        f" <span>2024-03-{day} 10:00</span></td></tr>"
        for n, day in enumerate((11, 12, 13, 10, 14, 15, 16, 10, 17, 12, 19, 11, 15, 13, 20))
        for name in [words(n, 2).title()]
    )
    assert parse_page(f"<table>{rows}</table>", "http://forum.test/").type == "index"


def test_a_stated_time_outweighs_the_age_beside_it():
    layout = BLOCK.replace("{time}", "<time>{time}</time> <b>({id} minutes ago)</b>") + "</div>"
    layout = layout.replace("{user}", "/member/{name}")
    assert page(layout, posts=POSTS[:1]).posts[0].posted_at == "2021-03-14T09:15:00"


def test_a_listing_that_a_member_posts_twice_is_no_signature():
    listing = '<div class="e"><b>Code:</b><pre>oil --more</pre></div>'
    posts = [(n, t + listing * (n == "Ann")) for n, t in POSTS]
    assert page(BLOCK + "</div>", posts=posts).posts[0].text.endswith("oil --more")


def test_a_box_that_indents_some_replies_is_no_post():
    posts = [*POSTS, *((name, f"Once more: {text}") for name, text in POSTS)]
    records = [
        (BLOCK + "</div>").format(
            id=n,
            name=name,
            user=f"/member/{name}",
            time=f"2021-03-1{n} 09:15",
            joined="",
            text=text,
        )
        for n, (name, text) in enumerate(posts)
    ]
    html = '<div class="all">{}<div class="in">{}</div>{}<div class="in">{}{}</div>{}{}{}</div>'
    found = regions(Outline(Document(URL, html.format(*records))), lambda node: node.dates > 0)
    assert [[record[0].marks[0] for record in run] for run in found] == [[".a"] * 2, [".a"] * 8]


@pytest.mark.parametrize("is_echo", [True, False])
def test_lines_after_a_bare_angle_are_quotes_where_they_repeat_earlier_posts(is_echo):
    typed = [POSTS[0][1] if is_echo else f"oil --wheel {n} --bobbin --needle" for n in range(4)]
    posts = [POSTS[0], *((n, f"<p>&gt; {typed.pop()}</p><p>{t}</p>") for n, t in POSTS[1:])]
    last = page(BLOCK + "</div>", posts=posts).posts[-1]
    assert [quote.text for quote in last.quotes] == [POSTS[0][1]] * is_echo
    assert last.text.startswith(POSTS[-1][1] if is_echo else "> oil")


def test_a_note_that_only_counts_the_edits_is_no_text():
    note = "Dieser Beitrag wurde 2 mal editiert."
    first = page(BLOCK + "</div>", posts=[(POSTS[0][0], f"Oil?<br>{note}"), *POSTS[1:]]).posts[0]
    assert (first.text, first.edit_note) == ("Oil?", note)
