import re
from datetime import datetime

import pytest

from forumspider import parse_page
from forumspider.corrections.file import corrections_in, profile_text
from forumspider.engines.registry import MARKERS, recognise, shipped
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.profile import Profile
from tests.support.stock_themes import ORIGIN, THEMES, StockSite

SLUGS = {"bbpress": ("gardening", "pruning-roses"), "vanilla": ("gardening", "42")}
SLUGS["vbulletin5"] = SLUGS["vanilla"]
WITHOUT = {
    "reactions": {"phpbb", "mybb", "bbpress", "vbulletin3", "vbulletin4"},
    "reply_to": {"phpbb", "smf", "mybb", "discuz", "bbpress", "vanilla", "discourse"},
    # Invision, Vanilla and Discourse keep attachments in the body, as links.
    "attachments": {"invision", "vanilla", "discourse"},
    "edit_note": {"discourse"},
}
each_theme = pytest.mark.parametrize("theme", THEMES)


def engine_of(theme):
    return theme.partition("-")[0]


def clock(moment):
    return moment.at.replace(tzinfo=None)


def test_every_engine_has_a_theme_to_be_tested_on():
    assert {*map(engine_of, THEMES), "stackexchange"} == set(MARKERS)


def test_a_stack_exchange_post_is_signed_by_its_author_and_not_its_editor():
    def signed(name, verb, day):
        return (
            f'<div class="post-signature"><div class="user-action-time">{verb} <span title='
            f'"2024-03-0{day} 09:15:00Z">Mar {day}</span></div><div class="user-details">'
            f'<a href="/users/{day}">{name}</a></div></div>'
        )

    html = (
        '<div class="question"><div class="postcell post-layout--right">'
        f'<div class="js-post-body">When?</div><div>{signed("Ann", "asked", 4)}</div></div></div>'
        '<div class="answer" data-answerid="101"><div class="js-post-body">In spring.</div>'
        f"<div>{signed('Cy', 'edited', 6)}{signed('Bo', 'answered', 5)}</div></div>"
    )
    posts = parse_page(html, f"{ORIGIN}/questions/42/roses").posts
    assert [(post.post_id, post.author, post.posted_at, post.text) for post in posts] == [
        ("first", "Ann", "2024-03-04T09:15:00+00:00", "When?"),
        ("101", "Bo", "2024-03-05T09:15:00+00:00", "In spring."),
    ]
    assert posts[1].edit_note == "edited Mar 6"


@pytest.mark.parametrize("name", MARKERS)
def test_a_shipped_profile_is_a_valid_profile_file(name):
    assert corrections_in(profile_text(shipped(name))).over(Profile()) == shipped(name)
    assert shipped(name).name == name


@each_theme
def test_every_kind_of_page_is_recognised(theme):
    for page in StockSite(theme).pages:
        assert engine_of(theme) in [profile.name for profile in recognise(page)]


def test_other_pages_are_not_recognised():
    assert recognise(Document(ORIGIN, "<p>We moved from phpBB to XenForo, then to MyBB.")) == []


@each_theme
def test_lists(theme):
    site, engine = StockSite(theme), engine_of(theme)
    reader = site.open().reader
    assert (reader.profile.name, reader.home) == (engine, site.index.url)
    [board], [thread] = reader.read_list(site.index).boards, reader.read_list(site.list).threads
    assert (board.key, thread.key) == SLUGS.get(engine, ("3", "42"))
    assert (board.title, board.description) == ("Gardening", "Beds and borders")
    assert (thread.title, thread.listing.posts) == ("Pruning roses", 2)
    if engine != "discourse":
        assert thread.pinned
        for listing in board.listing, thread.listing:
            assert clock(listing.last_at) == datetime(2024, 3, 5, 10, 30)
            assert listing.last_author == "Bo"


@each_theme
def test_posts(theme):
    site, engine = StockSite(theme), engine_of(theme)
    page = site.open().reader.read_thread(site.thread)
    assert (page.title, page.board.title) == ("Pruning roses", "Gardening")
    assert [(p.native_id, p.author, clock(p.time), p.body.text) for p in page.posts] == [
        ("first" if engine == "vanilla" else "100", "Ann", datetime(2024, 3, 4, 9, 15), QUESTION),
        ("101", "Bo", datetime(2024, 3, 5, 10, 30), "In early spring."),
    ]
    question, answer = page.posts
    assert "101" in answer.url
    assert [quote.text for quote in answer.body.quotes] == [QUESTION]
    assert extras(question) == dict.fromkeys(WITHOUT)
    wanted = {"reactions": 3, "reply_to": "100", "attachments": "plan.pdf", "edit_note": True}
    assert extras(answer) == {k: None if engine in WITHOUT[k] else v for k, v in wanted.items()}


QUESTION = "When should I prune?"


def extras(post):
    return {
        "reactions": post.reactions,
        "reply_to": post.reply_to,
        "attachments": " ".join(link.text for link in post.body.attachments) or None,
        "edit_note": post.edit_note and bool(re.search("(?i)edit|modif|编辑", post.edit_note)),
    }


@pytest.mark.parametrize(
    ("name", "board", "thread"),
    [
        ("phpbb", "/viewforum.php?f=3&start=25", "/viewtopic.php?t=42&start=10"),
        ("phpbb", "/forum2/gardening-f3/page25.html", "/gardening-f3/roses-t42-10.html"),
        ("phpbb", "/forum3.html", "/topic42.html"),
        ("smf", "/index.php/board,3.20.html", "/index.php/topic,42.msg101.html"),
        ("mybb", "/forumdisplay.php?fid=3&page=2", "/showthread.php?mode=linear&tid=42"),
        ("mybb", "/forum-3-page-2.html", "/thread-42-page-2.html"),
        ("discuz", "/forum.php?mod=forumdisplay&fid=3", "/forum.php?mod=viewthread&tid=42"),
        ("discuz", "/forumdisplay.php?fid=3", "/viewthread.php?tid=42&extra=page%3D1"),
        ("xenforo2", "/index.php?forums/top-10.3/", "/index.php?threads/v1.2-is-out.42/page-2"),
        ("xenforo1", "/forums/3/", "/threads/42/"),
        ("vbulletin4", "/forumdisplay.php/3-Gardening", "/showthread.php/42-Roses/page2"),
        ("vbulletin4", "/forums/3-Gardening/page2", "/threads/42-Roses"),
        ("invision", "/index.php?/forum/3-gardening/", "/index.php?/topic/42-roses/page/2/"),
        ("woltlab", "/index.php/Board/3-Gardening/", "/thread/42-roses/?pageNo=2"),
        ("discourse", "/c/gardening/3?page=1", "/t/2024-plans/42/17"),
    ],
)
def test_each_form_of_address_gives_the_bare_number(name, board, thread):
    identity = Identity(shipped(name))
    assert (identity.board_key(ORIGIN + board), identity.thread_key(ORIGIN + thread)) == ("3", "42")
    assert identity.thread_key(ORIGIN + board) is None
