"""Links and texts that have the shape of a board, a thread or a field, and are none."""

import re

import pytest
from msgspec.structs import replace

from forumspider.failures import CrawlError
from forumspider.learning.adaptive import AdaptiveReader
from forumspider.learning.links import columns, link_groups
from forumspider.learning.mining import regions
from forumspider.learning.outline import Outline
from forumspider.learning.thread_rules import with_more_pages
from forumspider.learning.view import View
from forumspider.pages.profile import PostRule
from forumspider.urls import SessionIds
from tests.learning.sketch import PARTS, SITE, SIZES, Sketch


def test_members_in_a_rows_preview_are_no_replies_with_pages_of_their_own():
    row = PARTS["thread_row"].removesuffix("</div>") + "<div><div>{starter}</div></div></div>"
    Sketch(member_href="/talk/folk/{name}/", thread_row=row).check()


def test_a_feeds_link_that_is_built_like_a_crumb_names_no_board():
    crumbs = (
        '<p class="path"><a class="to" href="/talk/">Talk</a> » '
        '<a class="to" href="{board_href}">{board}</a></p>'
    )
    feed = '<p><a class="to" href="/talk/all/">All posts</a></p>'
    Sketch(thread=crumbs + "<h1>{title}</h1><div>{rows}</div>" + feed).check()


def test_a_last_posts_link_is_no_title_though_it_stands_nearest_the_next_rows():
    row = (
        '<div class="row"><div class="a"><a href="{thread_href}">{title}</a><i>{replies}</i>'
        '<i></i><i></i><i></i></div><div class="c"><b>{name}</b> <span class="d">'
        '<a href="{thread_href}#p{id}">{time}</a></span></div></div>'
    )
    sketch = Sketch(thread_row=row)
    for thread in sketch.threads[5::6]:
        link = f'href="{thread["thread_href"]}#p{thread["id"]}"'
        sketch.pages[thread["board_href"]] = sketch.pages[thread["board_href"]].replace(link, "")
    sketch.check()


def test_a_menu_of_the_sites_pages_adds_no_shape_that_boards_have_too():
    menu = "".join(
        f'<table><tr><td><a href="/talk/{name}">{name}</a></td><td>{count}</td>'
        f"<td>2024-05-0{count} 10:00</td></tr></table>"
        for count, name in enumerate(("rules", "online"), 3)
    )
    note = (
        '<h1>Notice</h1><div><a href="/who/ann">Ann</a> <i>2024-05-01 10:00</i><div>{}</div></div>'
    )
    pages = {
        f"/talk/{name}": note.format(f"See the {name} page before you write, and be kind.")
        for name in ("rules", "online")
    }
    Sketch(
        pages,
        index=f"<div>{menu}</div>" + PARTS["index"],
        board_href="/talk/list.php?f={board_id}",
        thread_href="/talk/read.php?t={number}",
    ).check()


def test_the_starter_is_not_taken_for_who_wrote_last():
    row = (
        '<div class="row"><div class="a"><a href="{thread_href}">{title}</a></div>'
        '<div class="b">{replies}</div><div class="c">{starter} <i>{time}</i></div>'
        '<div class="d"><span>by {name}</span></div></div>'
    )
    Sketch(thread_row=row).check()


def with_edit_notes():
    sketch = Sketch()
    for thread in sketch.threads:
        text, target = thread["posts"][1]["text"], thread["thread_href"]
        note = f'<p class="n">[Muudetud: 2024-05-31 {thread["replies"]}:15]</p>'
        sketch.pages[target] = sketch.pages[target].replace(text, text + note)
    return sketch


def test_a_note_of_an_edit_in_words_that_we_do_not_know_is_kept_apart():
    sketch = with_edit_notes()
    target = sketch.threads[-1]["thread_href"]
    posts = sketch.check().read_thread(sketch.get(target)).posts
    assert [post.edit_note for post in posts[:2]] == [None, "[Muudetud: 2024-05-31 5:15]"]


def test_a_note_of_an_edit_that_only_later_pages_show_is_kept_too():
    (reply,), sketch = Sketch().learn().profile.posts, with_edit_notes()
    pages = [sketch.get(thread["thread_href"]) for thread in sketch.threads[:6]]
    outlines = [View(page, SessionIds(())).outline for page in pages]
    rules = with_more_pages([reply, replace(reply, record="article", opening=True)], outlines)
    assert [(rule.remove, rule.edit_note) for rule in rules] == [(("p.n",), "p.n")] * 2


def test_the_trails_of_suggested_threads_name_no_board():
    sketch = Sketch()
    first, last = sketch.threads[0], sketch.threads[-1]
    similar = (
        '<div><p class="path"><a href="{board_href}">{board}</a></p>'
        '<a href="{thread_href}">{title}</a></div>'
    )
    reader = sketch.learn()
    sketch.pages[first["thread_href"]] += similar.format_map(last)
    assert reader.read_thread(sketch.get(first["thread_href"])).board.title == first["board"]


def test_a_route_in_a_parameter_called_u_is_no_members():
    row = (
        PARTS["thread_row"].removesuffix("</div>") + f"<div>{{text}} {'Read on. ' * 25}</div></div>"
    )
    Sketch(thread_href="/talk/?u=/topic/{number}/{slug}", thread_row=row).check()


def test_a_rule_below_the_heading_begins_no_signature():
    post = PARTS["post"].replace("{text}", '<a href="#"><img src="/up.gif"></a><hr>{text}')
    sketch = Sketch(post=post)
    for thread in sketch.threads:
        target = thread["thread_href"]
        for post in (post for post in thread["posts"] if post["name"] in ("Ann", "Cyrus")):
            signed = f"{post['text']}<hr><i>{post['name']} rides on</i>"
            sketch.pages[target] = sketch.pages[target].replace(post["text"], signed)
    posts = sketch.check().read_thread(sketch.get(target)).posts
    assert not any(post.body.images for post in posts)


def test_the_typed_copy_of_a_post_is_not_its_body():
    bodies = '<div class="x"><p>{text}</p></div><div class="message">**{text}** {text}</div>'
    Sketch(post=PARTS["post"].replace('<div class="said">{text}</div>', bodies)).check()


def test_rows_are_not_told_by_a_frame_that_bears_a_number():
    frame = PARTS["board"].replace("<div>", '<div class="shelf_{board_id}">')
    row = PARTS["thread_row"].replace('<div class="row">', "<article>").removesuffix("</div>")
    reader = Sketch(board=frame, thread_row=row + "</article>").check()
    assert len(reader.profile.threads) == 1


def test_the_time_is_not_the_name_of_a_guest_who_has_no_link():
    byline = '{member} <a href="{thread_href}#p{id}">{time}</a>'
    sketch = Sketch(
        post=f'<div id="p{{id}}"><div>{byline}</div><div class="x">{{text}}</div></div>'
    )
    reader, thread = sketch.check(), sketch.threads[-1]
    target = thread["thread_href"]
    sketch.pages[target] = sketch.pages[target].replace(thread["member"], "")
    guest = reader.read_thread(sketch.get(target)).posts[-1]
    assert (guest.author, guest.time.text) == (None, thread["time"])


def test_a_link_to_the_post_that_is_answered_is_none_of_the_words():
    sketch = Sketch()
    for thread in sketch.threads:
        (first, reply, *_), target = thread["posts"], thread["thread_href"]
        link = f'<span class="to"><a href="#p{first["id"]}">Vastus: {first["name"]}</a></span>'
        sketch.pages[target] = sketch.pages[target].replace(reply["text"], reply["text"] + link)
    sketch.check()


@pytest.mark.parametrize("icon", ["", '<img src="/folder.png">'])
def test_a_description_within_a_boards_link_is_no_part_of_its_name(icon):
    name = icon + "<b>{board}</b><br>All of it"
    Sketch(board_row=PARTS["board_row"].replace("{board}", name)).check()


def test_the_latest_thread_in_a_boards_row_is_no_row_of_its_own():
    row = '<tr class="r"><td><a class="t" href="{href}">{label}</a><td>{count}<td>{last}</tr>'
    teaser = '<a class="t" href="{thread_href}">{title}</a> <i>{time}</i>'
    Sketch(
        board_href="/talk/list.php?f={board_id}",
        thread_href="/talk/read.php?t={number}",
        board_row=row.format(href="{board_href}", label="{board}", count=27, last=teaser),
        board=PARTS["board"].replace("div>", "table>"),
        thread_row=row.format(
            href="{thread_href}", label="{title}", count="{replies}", last="{member} <i>{time}</i>"
        ),
    ).check()


def test_stripes_in_a_short_section_are_no_columns():
    row = '<tr><th class="s"><h2><a href="{board_href}">{board}</a></h2><td>6<td>{time}</tr>'
    sketch = Sketch(board_row=row.replace("{time}", '<a href="{thread_href}">{title}</a> {time}'))
    head, *rows = sketch.pages["/talk/"].split('<tr><th class="s">')
    stripes = zip(("", "", "</table><table>", ""), "abab", rows, strict=True)
    rows = [f'{end}<tr><th class="{stripe}">{row}' for end, stripe, row in stripes]
    sketch.pages["/talk/"] = head + "".join(rows)
    sketch.check()


def test_a_class_for_looks_that_an_inner_frame_shares_does_not_name_the_post():
    post = (
        '<div class="box wide"><div class="side">{member}</div><div class="box">'
        '<span class="at">{time}</span><div class="said">{text}</div></div></div>'
    )
    Sketch(post=post).check()


def test_a_class_for_looks_that_another_link_shares_does_not_name_the_title():
    row = (
        '<div class="row"><span class="small" id="t{number}"><a href="{thread_href}">{title}</a>'
        '</span><div class="b">{replies}</div><div class="c">{member} {time}</div>'
        '<div><span class="small"><a href="{thread_href}?last">Last</a></span></div></div>'
    )
    sketch = Sketch(thread_row=row)
    target = "/talk/workshop/"
    sketch.pages[target] = sketch.pages[target].replace('class="small" id', 'class="bold" id')
    sketch.check()


def test_when_its_author_was_last_seen_is_not_an_opening_posts_time():
    post = (
        '<div class="post"><div class="at">{time}</div><div class="inner"><div class="side">'
        '{member}<p class="fact">Viimeksi 2024-05-31 18:20</p></div>'
        '<div class="said">{text}</div></div></div>'
    )
    sketch = Sketch(post=post)
    for thread in sketch.threads:
        page, end = sketch.pages[thread["thread_href"]], "</div></div></div>"
        page = page.replace('<div><div class="post">', '<section class="lead">', 1)
        page = page.replace(end, "</div></div></section><div>", 1)
        first, _, replies = page.partition("</section>")
        replies = replies.replace('class="inner"', 'class="flat"').replace('"said"', '"reply"')
        sketch.pages[thread["thread_href"]] = f"{first}</section>{replies}"
    sketch.check()


def test_a_side_box_in_the_posts_markup_is_no_post():
    card = '<div class="card"><div class="top">{}</div><div class="rest">{}</div></div>'
    box = card.format('<a href="/rules">Rules</a>', "Be kind to each other, and ride safely.")
    Sketch(
        post=card.format("{member} {time}", "{text}"),
        thread=PARTS["thread"].replace("<div>", '<div class="all">') + f"<div>{box}</div>",
    ).check()


def test_a_box_around_the_posts_that_has_their_class_is_none_of_them():
    card = '<div class="card"><div class="top">{}</div><div class="rest">{}</div></div>'
    sketch = Sketch(
        post=card.format("{member} <i>{time}</i>", "{text}"),
        thread=PARTS["thread"].replace("<div>{rows}</div>", card.format("Talk on", "{rows}")),
    )
    thread = sketch.threads[0]
    found = regions(Outline(sketch.get(thread["thread_href"])), lambda node: node.dates > 0)
    assert {len(records) for records in found} == {len(thread["posts"])}


def test_a_tag_below_the_threads_folder_is_no_reply():
    tag = '<div><div><a href="/talk/{board_slug}/about/bikes/">Bikes</a></div></div></div>'
    Sketch(thread_row=PARTS["thread_row"].removesuffix("</div>") + tag).check()


def test_the_id_that_a_script_gives_an_element_is_not_the_posts():
    post = PARTS["post"].replace('id="p{id}"', 'wire:id="a{id}"')
    assert Sketch(post=post).check().profile.posts[0].id is None


def test_a_quote_button_is_no_permalink():
    button = '<a href="/do?act=7&p={id}"><img alt="Quote" src="/q.gif"></a><span'
    post = PARTS["post"].replace("<span", button)
    assert Sketch(post=post).check().profile.posts[0].permalink is None


def test_a_last_posts_subject_is_no_title_though_a_sub_boards_row_has_one_too():
    last = '<td><a href="/talk/post/{id}">{title}</a> {member} {time}</td></tr>'
    sketch = Sketch(
        board=PARTS["board"].replace(
            "<div>{rows}</div>",
            '<table><tr><td>Spares</td><td>3</td><td><a href="/talk/post/1">Old oil for sale</a>'
            " 2020-01-02 03:04</td></tr></table><table>{rows}</table>",
        ),
        thread_row='<tr><td><a href="{thread_href}">{title}</a></td><td>{replies}</td>' + last,
    )
    view = View(sketch.get("/talk/engines/"), SessionIds())
    assert "/post/" not in view.lists[0].entries[0].url


def test_the_latest_post_in_the_indexes_statistics_is_no_row():
    statistics = (
        '<table class="sums"><tr><td>108 posts</td><td>Latest: '
        '<a href="{thread_href}">Re: {title}</a> <i>{time}</i></td></tr></table>'
    )
    Sketch(index=PARTS["index"] + statistics).check()


def test_a_time_that_is_the_first_replys_is_not_taken_for_the_last():
    sketch = Sketch()
    for turn, thread in enumerate(sketch.threads):
        target, last = thread["thread_href"], thread["time"]
        sketch.pages[target] = sketch.pages[target].replace(last, f"2024-05-31 10:{turn:02}")
        sketch.pages[target] = sketch.pages[target].replace(
            thread["posts"][0]["time"], f"2023-01-{turn + 1:02} 10:00"
        )
    rows = sketch.learn().read_list(sketch.get("/talk/engines/")).threads
    assert [(row.listing.posts, row.listing.last_at) for row in rows] == [(n, None) for n in SIZES]


def test_a_button_in_each_row_is_never_fetched():
    button = '<p class="do"><a href="/keep/{number}">Put this one on my own shelf</a></p>'
    row = PARTS["board_row"].replace("<tr>", f"<tr><td>{button}</td>")
    sketch = Sketch(index="<h1>Talk</h1><table>{rows}</table>", board_row=row)
    sketch.pages["/talk/"] = re.sub(r'<a href="/talk/.*?</a>', "", sketch.pages["/talk/"])
    with pytest.raises(CrawlError):
        sketch.learn()
    assert not [target for target in sketch.fetched if "keep" in target]


def test_a_thread_is_no_list_of_its_authors_pages():
    member = '<a href="/info/{id}">{name} the {id}th</a>'
    sketch = Sketch(post=PARTS["post"].replace("{member}", member))
    for post in (post for thread in sketch.threads for post in thread["posts"]):
        sketch.pages[f"/info/{post['id']}"] = (
            '<h1>{name} the {id}th</h1><div><a href="/who/x">{name}</a> <i>{time}</i>'
            "<div>I have ridden since my school days and mend what I can.</div></div>"
        ).format_map(post)
    reader = sketch.learn()
    assert reader.thread_key(SITE + sketch.threads[0]["thread_href"])
    assert not reader.thread_key(SITE + "/info/1000")


def test_a_sub_board_in_the_threads_markup_is_a_list_of_its_own():
    sketch = Sketch(thread_row=PARTS["thread_row"].replace("{member}", ""))
    below = sketch.parts["thread_row"].format_map(
        sketch.threads[6] | {"thread_href": "/talk/brakes/", "title": "Brakes"}
    )
    page = sketch.pages["/talk/engines/"]
    sketch.pages["/talk/engines/"] = page.replace("</h1>", f"</h1><div>{below}</div>")
    groups = link_groups(Outline(sketch.get("/talk/engines/")), SessionIds(()))
    (titles,) = [group for group in groups if group[0][0].text == "Brakes"]
    assert [len(column) for column in columns(titles)] == [1, 6]


@pytest.mark.parametrize(("lesser", "threads"), [(2, None), (10, 10)])
def test_a_number_below_the_rows_of_a_board_is_not_its_count_of_threads(
    monkeypatch, lesser, threads
):
    monkeypatch.setattr("tests.learning.sketch.SIZES", (3, 7, 2, 5, 4, 6, 2, 3, 4, 2))
    sketch = Sketch(board_row=PARTS["board_row"].replace("<td>6<", f"<td>{lesser}<"))
    boards = sketch.check().read_list(sketch.get("/talk/")).boards
    assert {board.listing.threads for board in boards} == {threads}


def test_links_to_last_posts_in_the_boards_folder_name_no_board():
    last = '<div class="c"><a href="/talk/post/{id}">{title}</a> '
    row = PARTS["thread_row"].replace('<div class="c">', last)
    reader = Sketch(thread_href="/talk/read/{slug}", thread_row=row).check()
    assert reader.board_key(f"{SITE}/talk/post/1004") is None


def test_hidden_previews_below_a_list_are_no_thread():
    sketch = Sketch(thread_href="/talk/read/{number}")
    for n, board in enumerate(("engines", "brakes", "touring", "workshop")):
        previews = "".join(map(PARTS["post"].format_map, sketch.threads[6 * n : 6 * n + 6][::-1]))
        sketch.pages[f"/talk/{board}/"] += f'<div style="display: none">{previews}</div>'
    sketch.check()


def test_times_that_link_to_their_posts_are_no_titles():
    time = '<a href="/talk/one/{id}"><time>{time}</time><div><i>Posted</i> {time}</div></a>'
    sketch = Sketch(post=PARTS["post"].replace('<span class="at">{time}</span>', time))
    view = View(sketch.get(sketch.threads[1]["thread_href"]), SessionIds(()))
    assert not [found for found in view.lists if "/one/" in found.entries[0].url]


def test_a_menu_that_leads_nowhere_does_not_rule_out_threads_of_its_shape():
    menu = (
        '<ul><li><a href="/About_us">About the club</a></li><li><a href="/House_rules">House rules'
    )
    menu += '</a></li><li><a href="/Opening_hours">Opening hours</a></li></ul>'
    pages = dict.fromkeys(("/About_us", "/House_rules", "/Opening_hours"), menu)
    parts = {part: menu + PARTS[part] for part in ("index", "board", "thread")}
    Sketch(pages, board_href="/talk/?shelf={board_id}", thread_href="/{slug}", **parts).check()


def test_suggested_threads_with_excerpts_are_no_posts():
    row = (
        '<div class="hit" id="t{id}"><div class="who">{member}</div><span class="on">{time}</span>'
        '<a class="to" href="{thread_href}">{title}</a><p>{text} {text}</p><b>{replies}</b></div>'
    )
    sketch = Sketch(thread_href="/talk/read/{number}", thread_row=row)
    for n, thread in enumerate(sketch.threads):
        others = (sketch.threads[m] for m in reversed(range(24)) if (m - n) % 2)
        suggested = "".join(map(row.format_map, others))
        sketch.pages[thread["thread_href"]] += f'<div class="more">{suggested}</div>'
    sketch.check()


def test_an_empty_frame_with_a_time_and_no_id_is_an_advert():
    advert = PARTS["post"].replace(' id="p{id}"', "").replace("{text}", "")
    post = PARTS["post"].replace(' id="p', ' data-post-id="')
    reader, sketch = Sketch(post=post).check(), Sketch(post=post, thread=PARTS["thread"] + advert)
    thread = sketch.threads[1]
    assert len(reader.read_thread(sketch.get(thread["thread_href"])).posts) == len(thread["posts"])


def test_an_empty_frame_that_repeats_the_id_above_it_is_an_advert():
    advert = PARTS["post"].replace("{text}", "").replace("{member}", "Sponsor")
    reader, sketch = Sketch().check(), Sketch(thread=PARTS["thread"] + advert)
    thread = sketch.threads[1]
    posts = reader.read_thread(sketch.get(thread["thread_href"])).posts
    assert [post.native_id for post in posts] == [str(post["id"]) for post in thread["posts"]]


def test_an_answer_whose_own_markup_shows_no_id_is_no_advert():
    answer = '<p class="answer"><b>Bodil</b><i>2024-05-31 10:00</i><span>Oil it.</span></p>'
    sketch, profile = Sketch(thread=PARTS["thread"] + answer), Sketch().check().profile
    rule = PostRule(record="p.answer", body="span", author="b", time="i")
    reader = AdaptiveReader(replace(profile, posts=(*profile.posts, rule)))
    thread = sketch.threads[1]
    texts = [post.body.text for post in reader.read_thread(sketch.get(thread["thread_href"])).posts]
    assert texts == [*(post["text"] for post in thread["posts"]), "Oil it."]


def test_a_link_that_closes_every_trail_names_no_board():
    crumbs = '</a> » <a href="/talk/games/">Games</a></p>'
    thread = PARTS["thread"].replace("</a></p>", crumbs)
    Sketch(thread_href="/talk/read/{number}", thread=thread).check()
