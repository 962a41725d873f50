"""Single responses: through `parse_page`, and straight to a reader."""

import asyncio
import json

import pytest

from forumspider import parse_page
from forumspider.engines.api import restore_api
from forumspider.engines.registry import shipped
from forumspider.opening import open_site
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from tests.support.forum import Fetcher, generate
from tests.support.json_forums import Discourse, Flarum, Nodebb

HOME = "https://forum.test/talk/"
each_engine = pytest.mark.parametrize("engine", [Discourse, Flarum, Nodebb])


def opened(engine):
    fetcher = Fetcher(engine(generate(threads=12), "/talk/"))
    return fetcher, asyncio.run(open_site(fetcher.url, fetcher)).reader


def discourse_page(cooked, **fields):
    post = {"id": 9, "post_number": 1, "username": "ann", "cooked": cooked} | fields
    topic = {"id": 7, "slug": "hi", "post_stream": {"posts": [post], "stream": [9]}}
    return parse_page(json.dumps(topic), f"{HOME}t/7.json")


def flarum_post(html):
    attributes = {"number": 2, "contentType": "comment", "contentHtml": html}
    discussion = {"type": "discussions", "id": "7", "attributes": {"title": "Hi", "slug": "7-hi"}}
    data = {"data": [{"type": "posts", "id": "9", "attributes": attributes}]}
    text = json.dumps(data | {"included": [discussion]})
    return parse_page(text, f"{HOME}api/posts?filter%5Bdiscussion%5D=7").posts[0]


def nodebb_post(content, **fields):
    topic = {"tid": 7, "cid": 2, "title": "Hi", "posts": [{"pid": 9, "content": content} | fields]}
    return parse_page(json.dumps(topic), f"{HOME}api/topic/7").posts[0]


@each_engine
def test_parse_page_reads_an_index_a_list_and_a_thread(engine):
    fetcher, reader = opened(engine)
    forum = fetcher.site.forum
    board, thread = forum.top[0], forum.threads[110]

    def parsed(route):
        return parse_page(fetcher.get(route.url).text, route.url)

    index = parsed(reader.starts[0])
    assert index.type == "index"
    assert {row.title for row in index.boards} == {one.name for one in forum.boards.values()}
    listed = parsed(reader.route_to(fetcher.url + fetcher.site.board_path(board)))
    assert listed.type == "thread_list"
    urls = {fetcher.url + fetcher.site.thread_path(one) for one in board.threads}
    assert urls <= {row.url for row in listed.threads}
    page = parsed(reader.route_to(fetcher.url + fetcher.site.thread_path(thread)))
    assert (page.type, page.title) == ("thread", thread.title)
    assert [post.text for post in page.posts[:20]] == [post.text for post in thread.posts[:20]]
    assert (page.next_url is None) == (len(page.posts) == len(thread.posts))


@each_engine
def test_saved_brings_the_reader_back_with_no_fetch(engine):
    fetcher, reader = opened(engine)
    board = fetcher.site.forum.top[1]
    address = fetcher.url + fetcher.site.board_path(board)
    opening = asyncio.run(open_site(address, None, saved=reader.saved))
    assert (opening.reader.saved, opening.reader.starts) == (reader.saved, reader.starts)
    assert opening.entry.title == board.name


def test_a_profile_argument_asks_for_the_html():
    fetcher = Fetcher(Discourse(generate(threads=12)))
    reader = asyncio.run(open_site(fetcher.url, fetcher, profile="learn")).reader
    assert restore_api(reader.saved) is None


@each_engine
@pytest.mark.parametrize(
    "text",
    [
        "",
        "<h1>Please log in</h1>",
        '{"errors": ["no"]}',
        '{"topic_list": {"topics": [{"id": "x"}]}, "data": 3, "topics": 4}',
        '{"post_stream": {"posts": [',
        "[]",
        '{"a":' * 50_000,
    ],
    ids=range(7),
)
def test_anything_else_is_of_type_other(engine, text):
    fetcher, reader = opened(engine)
    url = reader.route_to(
        fetcher.url + fetcher.site.thread_path(fetcher.site.forum.threads[101])
    ).url
    assert reader.read_list(Document(url, text)).type == "other"
    assert reader.read_thread(Document(url, text)).type == "other"


@pytest.mark.parametrize(
    "path", ["t/hi/7", "t/hi/7/31", "t/7", "t/2-cents/7?page=2", "c/a/b/4", "c/a/4/l/top", "u/7"]
)
def test_discourse_keys_are_those_of_its_html_profile(path):
    (fetcher, reader), html = opened(Discourse), Identity(shipped("discourse"))
    url = fetcher.url + path
    assert reader.thread_key(url) == html.thread_key(url)
    assert reader.board_key(url) == html.board_key(url)


def test_discourse_previews_lightboxes_emoji_and_mentions():
    (post,) = discourse_page(
        '<h2><a name="a" class="anchor" href="#a"></a>Look</h2>'
        '<p><a class="mention" href="/talk/u/bob">@bob</a> '
        '<img src="/images/emoji/tada.png" class="emoji" alt=":tada:"></p>'
        '<aside class="onebox" data-onebox-src="https://shop.test/?a=1&amp;b=2"><header>'
        '<img src="/icon.png"><a href="https://shop.test/">shop</a></header><p>Buy now</p></aside>'
        '<div class="lightbox-wrapper"><a class="lightbox" href="/uploads/big.png">'
        '<img src="/uploads/small.png" alt="shed"><div class="meta">shed 800x600</div></a></div>'
        '<p><a class="attachment" href="/uploads/short-url/x.pdf">plan.pdf</a></p>'
    ).posts
    assert post.text == "Look\n\n@bob :tada:\n\nhttps://shop.test/?a=1&b=2\n\nplan.pdf"
    assert [link.url for link in post.links] == [f"{HOME}u/bob", "https://shop.test/?a=1&b=2"]
    assert [image.url for image in post.images] == ["https://forum.test/uploads/big.png"]
    assert [file.title for file in post.attachments] == ["plan.pdf"]
    assert post.url == f"{HOME}t/hi/7/1"


@pytest.mark.parametrize(("avatar", "author"), [("/user_avatar/h/bob/48/1.png", "bob"), ("", None)])
def test_a_discourse_quote_from_another_topic_is_not_by_that_topic(avatar, author):
    (post,) = discourse_page(
        f'<aside class="quote"><div class="title"><img class="avatar" src="{avatar}">'
        '<a href="/t/other/8">Other topic</a></div><blockquote>His.</blockquote></aside>'
        "<p>Mine.</p>"
    ).posts
    assert (post.text, [(q.author, q.text) for q in post.quotes]) == ("Mine.", [(author, "His.")])


@pytest.mark.parametrize("fields", [{"hidden": True}, {"user_deleted": True}, {"post_type": 3}])
def test_discourse_stand_ins_are_no_posts(fields):
    page = discourse_page("<p>(post deleted by author)</p>", **fields)
    assert (page.type, page.posts) == ("thread", [])


def test_a_body_nested_past_the_limit_is_refused():
    assert discourse_page("<div>" * 5000).type == "other"


def test_a_flarum_mention_answers_only_a_post_of_its_own_discussion():
    post = flarum_post(
        f'<p><a href="{HOME}d/8-other/2" class="PostMention" data-id="4">cy</a> and '
        f'<a href="{HOME}d/7-hi/1" class="PostMention" data-id="5"><i></i>bob</a> yes</p>'
    )
    assert (post.text, post.reply_to) == ("@cy and @bob yes", "5")


@pytest.mark.parametrize(
    ("header", "author", "text"),
    [
        ('@bob schrieb in <a href="/post/3">Hi</a>:', "bob", "Mine."),
        ("@bob said:", "bob", "Mine."),
        ('Bob B said in <a href="/post/3">Hi</a>:', "Bob B", "Mine."),
        ("@bob try this:", None, "@bob try this:\n\nMine."),
    ],
)
def test_nodebb_quote_headers(header, author, text):
    post = nodebb_post(f"<p>{header}</p>\n<blockquote><p>His.</p></blockquote><p>Mine.</p>")
    assert (post.text, [(q.author, q.text) for q in post.quotes]) == (text, [(author, "His.")])


def test_nodebb_numbers_as_strings_and_half_an_emoji():
    post = nodebb_post("\\ud83d 🙂 \ud83d", timestamp="1700000000000", deleted="0", upvotes="2")
    assert post.text == "\\ud83d 🙂 \ufffd"
    assert (post.posted_at, post.reactions) == ("2023-11-14T22:13:20+00:00", 2)


@pytest.mark.parametrize("has_link", [False, True])
def test_a_flarum_page_whose_payload_has_no_links_goes_on_by_its_link_for_no_scripts(has_link):
    fetcher, reader = opened(Flarum)
    document = fetcher.get(fetcher.url)
    link = f'<noscript><a href="{fetcher.url}?page=2">Next</a></noscript>' * has_link
    page = reader.read_list(Document(document.url, document.text + link, document.fetched_at))
    assert page.threads
    assert bool(page.next) == has_link
