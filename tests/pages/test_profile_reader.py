from forumspider.pages.document import Document
from forumspider.pages.profile import PostRule, Profile
from forumspider.pages.profile_reader import ProfileReader

RULE = PostRule(record="div.box", body="div.main", author="b", time="time", permalink="a.own")
READER = ProfileReader(Profile(thread_id=(r"/f/\d+-(\d+)",), posts=(RULE,)))


def post(number, head=""):
    return (
        f'<div class="box"><p><b>Ann</b> <time>2024-05-0{number} 10:00</time> {head}</p>'
        f'<div class="main">Post {number}</div></div>'
    )


def read(html):
    return READER.read_thread(Document("http://forum.test/f/3-7-1", html))


def test_a_grid_around_the_posts_is_none_though_it_is_built_like_one():
    page = read(f'<div class="box"><div class="main">{post(1)}{post(2)}</div></div>')
    assert [post.body.text for post in page.posts] == ["Post 1", "Post 2"]


def test_a_numbered_permalink_is_no_next_page():
    assert not read(post(1, '12 | <a class="own" href="/f/3-7-16">2</a>')).next
    assert read(post(1) + '<p>1 | <a href="/f/3-7-16">2</a></p>').next


def test_the_last_replys_time_beside_an_opening_post_is_not_its_own():
    opening = PostRule(record="header", body="div.main", author="b", time="time", opening=True)
    reader = ProfileReader(Profile(posts=(RULE, opening)))
    for day, kept in ((1, True), (2, True), (3, False)):
        html = post(day).replace('div class="box"', "header")[:-6] + "</header>" + post(2) + post(3)
        page = reader.read_thread(Document("http://forum.test/t/1", html))
        assert [bool(post.time) for post in page.posts] == [kept, True, True]
