"""An opening post in its own markup, which few samples show and much else resembles."""

import re

from forumspider import parse_page
from forumspider.learning.thread_rules import post_rules
from forumspider.learning.view import View
from forumspider.pages.document import Document
from forumspider.pages.profile import PostRule
from forumspider.urls import SessionIds
from tests.learning.sketch import NOW, PARTS, SITE, Sketch, words
from tests.support.forum import Fetcher, differences
from tests.support.forum.themes.medley import Recipe, build
from tests.visits.bench import Bench

OPENING = (
    '<div class="lead"><p class="line">{member} <span class="when">{time}</span></p>'
    '<div class="words">{text}</div></div>'
)


def with_openings(opening, frame="{head}{opening}{replies}", **parts):
    """`opening` is markup, or gives it for a thread."""
    sketch = Sketch(**parts)
    for thread in sketch.threads:
        first, *rest = thread["posts"]
        markup = opening if isinstance(opening, str) else opening(thread)
        sketch.pages[thread["thread_href"]] = frame.format(
            head=PARTS["thread"].format(rows="", **thread),
            opening=markup.format_map(first | {"last": thread["time"]}),
            replies="".join(map(sketch.parts["post"].format_map, rest)),
        )
    return sketch


def test_a_label_in_some_bylines_shifts_neither_name_nor_time():
    def opening(thread):
        label = '<span class="mark">Pinned</span><span>•</span>' * (thread["number"] % 3 == 0)
        return (
            f'<div class="lead"><p class="line"><span>0</span><span>•</span>{label}'
            "<span>{member}</span><span>•</span><span>{time}</span><span>•</span>"
            '<span>{id} views</span></p><div class="words">{text}</div></div>'
        )

    with_openings(opening).check()


def test_the_pages_grid_is_no_post_around_the_replies():
    post = (
        '<div class="row"><div class="narrow"><img src="/face.png"></div><div class="wide">'
        "<h5>{member} <span>{time}</span></h5>{text}</div></div>"
    )
    frame = (
        '<div class="row"><div class="main">{head}{opening}<ul>{replies}</ul></div>'
        f'<div class="beside"><h5>About</h5>{words(3, 30)}</div></div>'
    )
    sketch = with_openings(OPENING, frame, post=post)
    thread = sketch.threads[1]
    page = parse_page(sketch.pages[thread["thread_href"]], SITE + thread["thread_href"])
    assert [post.text for post in page.posts] == [post["text"] for post in thread["posts"]]


def test_the_time_of_the_last_reply_is_not_the_opening_posts():
    def opening(thread):
        count = '<div class="sum">Replies until {last}</div>' * bool(thread["replies"])
        return OPENING.replace("{time}", "{time:.10}") + count

    sketch = with_openings(opening, '{head}<div class="all">{opening}{replies}</div>')
    thread = sketch.threads[-1]
    first = sketch.learn().read_thread(sketch.get(thread["thread_href"])).posts[0]
    assert first.time_text == thread["posts"][0]["time"][:10]


def test_a_pages_foot_does_not_outweigh_a_short_only_post():
    opening = OPENING.format(member='<a href="/member/4">Ann</a>', time=NOW, text="Any oil left?")
    foot = "<div>This page was put together in 0.038 seconds, by the club's own machine.</div>"
    page = parse_page(f"<div><h1>Oil</h1>{opening}{foot}</div>", SITE + "/talk/7")
    assert [post.text for post in page.posts] == ["Any oil left?"]


def test_who_replied_last_did_not_write_the_opening_post():
    def opening(thread):
        last = '<span class="user"> Last reply by <a href="/who/{0}" title="{0}">{0}</a> <i>{1}</i>'
        ending = last.format(thread["name"], thread["time"]) + "</span></p>"
        return OPENING.replace("</p>", ending).replace("{member}", "<b>{name}</b>")

    with_openings(opening).check()


def test_a_stand_in_for_the_opening_post_on_later_pages_is_no_post():
    site, firsts = build(Recipe.parse("posts_per_page=5")), {}

    class WithStandIns(Fetcher):
        def get(self, address):
            document = super().get(address)
            if post := document.tree.css_first("div.post"):
                first = firsts.setdefault(address.partition("&")[0], post.html)
                bare = re.sub(r' id="m\d+"', "", first)
                bare = re.sub(r'(?s)(?<=post-text">).*', "Back to the start" + "</div>" * 4, bare)
                html = document.tree.html.replace(
                    post.html, bare * (first != post.html) + post.html
                )
                return Document(document.url, html, document.fetched_at)
            return document

    assert differences(site, Bench(WithStandIns(site)).visit().feed, fields=()) == []


def test_an_opening_post_that_shows_no_time_is_kept():
    sketch = with_openings(OPENING)
    reader, thread = sketch.check(), sketch.threads[-1]
    target, first = thread["thread_href"], thread["posts"][0]
    sketch.pages[target] = re.sub('<span class="when">.*?</span>', "", sketch.pages[target])
    post = reader.read_thread(sketch.get(target)).posts[0]
    assert (post.author, post.time, post.body.text) == (first["name"], None, first["text"])


def test_an_opening_post_with_buttons_where_the_replies_have_their_words():
    sketch = Sketch(post=f"<section>{PARTS['post']}</section>")
    buttons = '</span></div><div class="said"><a href="#">Flag</a> <a href="#">Share</a></div>'
    for thread in sketch.threads:
        text, href = thread["posts"][0]["text"], thread["thread_href"]
        page = sketch.pages[href].replace("<section>", "", 1).replace("</section>", "", 1)
        sketch.pages[href] = page.replace(
            f'<div class="said">{text}</div>', f"<div><span>{text}{buttons}"
        )
    sketch.check()


def test_a_line_that_counts_the_posts_is_no_opening_post_though_a_page_proposes_it():
    header = '<div class="head"><b>{board}</b><i>{time}</i><p>Showing {replies} of {id}</p></div>'
    sketch = Sketch(thread=header + PARTS["thread"])
    views = [View(sketch.get(t["thread_href"]), SessionIds(())) for t in sketch.threads[:6]]
    views[0].posts.rules.append(
        PostRule(record="div.head", body="p", author="b", time="i", opening=True)
    )
    rules = post_rules([(view.outline, view.clues, view.posts) for view in views])
    assert [rule.record for rule in rules] == ["div.post"]


def test_an_opening_posts_time_is_not_the_last_replys_in_the_same_markup():
    post = PARTS["post"].replace("{time}", '<time class="t">{time}</time>')
    sketch = Sketch(post=post)
    for thread in sketch.threads:
        first, *replies = thread["posts"]
        opening = f'<article><p>Latest <time class="t">{thread["time"]}</time></p><header>'
        opening += f'<b>{first["member"]}</b> <time class="t">{first["time"]}</time></header>'
        opening += f"<section>{first['text']}</section></article>"
        rows = opening + f"<div>{''.join(map(post.format_map, replies))}</div>"
        sketch.pages[thread["thread_href"]] = PARTS["thread"].format(rows=rows, **thread)
    sketch.check()


def test_an_opening_post_whose_time_stands_up_by_the_title():
    sketch = Sketch()
    for thread in sketch.threads:
        first, *replies = thread["posts"]
        undated = PARTS["post"].replace('<span class="at">{time}</span>', "").format_map(first)
        rows = f'<article><header><span class="at">{first["time"]}</span></header>{undated}'
        rows += f'</article><div id="more">{"".join(map(PARTS["post"].format_map, replies))}</div>'
        sketch.pages[thread["thread_href"]] = PARTS["thread"].format(rows=rows, **thread)
    sketch.check()


def test_an_askers_name_in_a_wrapper_is_not_hidden_by_the_times_link():
    post = (
        '<div class="post" id="p{id}"><div class="by">{member} <a href="{thread_href}#p{id}">'
        '<time>{time}</time></a></div><div class="said">{text}</div></div>'
    )
    asked = post.replace("{member}", '<span class="asker">{member}</span>')
    sketch = Sketch(post=post)
    for thread in sketch.threads:
        first, *replies = thread["posts"]
        rows = asked.format_map(first) + "".join(map(post.format_map, replies))
        sketch.pages[thread["thread_href"]] = PARTS["thread"].format(rows=rows, **thread)
    sketch.check()
