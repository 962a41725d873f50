"""Lists and bylines that are built in less usual ways."""

import re

import pytest
from msgspec.structs import replace

from forumspider.failures import CrawlError
from forumspider.learning.adaptive import AdaptiveReader
from forumspider.learning.view import View
from forumspider.urls import SessionIds
from tests.learning.sketch import BOARDS, NAMES, PARTS, SITE, Sketch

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


def test_members_pages_that_are_numbered_as_threads_are_no_threads():
    reader = Sketch(
        thread_href="/talk/{board_slug}/{number}-{slug}", member_href="/talk/folk/7-{name}"
    ).check()
    assert reader.thread_key(f"{SITE}/talk/folk/7-ann") is None


def test_a_last_posts_day_is_not_sharpened_by_the_first_posts_hour():
    row = (
        '<div class="row"><div><a href="{thread_href}">{title}</a> <i>{posts[0][time]}</i></div>'
        '<div class="b">{replies}</div><p><small>{member} {time:.10}</small></p></div>'
    )
    sketch = Sketch(thread_row=row)
    for thread in sketch.threads[1::2]:
        target, start = thread["board_href"], thread["posts"][0]["time"]
        sketch.pages[target] = sketch.pages[target].replace(start, f"2023{start[4:]}")
    rows = sketch.learn().read_list(sketch.get(target)).threads
    assert {row.listing.last_at.at.year for row in rows} == {2024}


def test_a_badge_within_a_name_is_no_part_of_it():
    sketch = Sketch(post=PARTS["post"].replace("{member}", "<b>{name}</b>"))
    for target, page in sketch.pages.items():
        sketch.pages[target] = page.replace("<b>Ann</b>", '<b>Ann <i class="k">Mod</i></b>')
    sketch.check()


def test_replies_are_learned_again_where_only_the_opening_post_of_a_paged_thread_reads():
    sketch = Sketch(thread_href="/talk/read/{number}")
    learned, thread = sketch.check(), sketch.threads[1]
    row = learned.read_list(sketch.get(thread["board_href"])).threads[1]
    opening = replace(learned.profile.posts[0], id=None, opening=True)
    reader = AdaptiveReader(replace(learned.profile, posts=(opening,)))
    target = thread["thread_href"]
    sketch.pages[target] += f'<p>1 <a href="{target}?page=2">2</a></p>'
    assert len(reader.read_thread(sketch.get(target), row).posts) == len(thread["posts"])


def test_posts_of_two_rows_that_share_a_class():
    post = (
        '<tr class="m"><td class="a">{member}</td><td class="b">{time}</td></tr>'
        '<tr class="m"><td class="a"><i>Since 2019-03-04</i><img></td>'
        '<td class="b"><div class="c"><p>{text}</p></div></td></tr>'
    )
    Sketch(post=post, thread=PARTS["thread"].replace("div>", "table>")).check()


def test_columns_of_a_grid_that_share_a_class():
    row = (
        '<div class="row"><div class="col"><a href="{thread_href}">{title}</a></div>'
        '<div class="n">{replies}</div><div class="col"><a href="{thread_href}#p{id}">{time}</a>'
        " <b>{name}</b></div></div>"
    )
    Sketch(thread_row=row).check()


def test_members_addresses_that_look_like_boards():
    row = PARTS["thread_row"].replace("{member}", "<span>kirjutas {name}</span>")
    post = PARTS["post"].replace('<div class="by">{member}', '<div class="x">{member}')
    post = post.replace("<span", "<i>Aste {name[1]}</i><span")
    sketch = Sketch(member_href="/forums/liige/{name}/", thread_row=row, post=post)
    for number, name in enumerate(NAMES):
        for target, page in sketch.pages.items():
            sketch.pages[target] = page.replace(f"/{name.lower()}/", f"/{number}/")
    sketch.check()


def test_scripts_between_a_posts_parts():
    post = '<h4 class="by">{member} {time}</h4><script></script><div class="said">{text}</div>'
    Sketch(post=post).check()


def test_links_whose_query_has_the_time_of_the_last_reply():
    sketch = Sketch(thread_href="/talk/{board_slug}/{number}?at=17000000{number:02}")
    reader = sketch.check()
    assert reader.thread_key(f"{SITE}/talk/brakes/12?at=1800000000") == "12"


def test_a_post_without_the_wrappers_that_the_others_have():
    wrapper = '<div class="safe"><table><tr><td>{text}</td></tr></table></div>'
    sketch = Sketch(post=PARTS["post"].replace("{text}", wrapper))
    reader, thread = sketch.check(), sketch.threads[-1]
    target, text = thread["thread_href"], thread["text"]
    sketch.pages[target] = sketch.pages[target].replace(wrapper.format(text=text), text)
    assert reader.read_thread(sketch.get(target)).posts[-1].body.text == text


def test_a_title_that_its_list_shows_in_other_capitals():
    sketch = Sketch()
    for thread in sketch.threads:
        target, title = thread["board_href"], thread["title"]
        sketch.pages[target] = sketch.pages[target].replace(title, title.upper())
    assert sketch.learn().read_thread(sketch.get(thread["thread_href"])).title == title


def test_a_link_that_wraps_all_of_its_row_but_the_buttons():
    row = (
        '<div class="row"><a href="{thread_href}"><h3>{title}</h3><b class="n">{replies}</b>'
        '<span class="w">{name}</span> <small>{time}</small></a><ul><li>Hide</li></ul></div>'
    )
    Sketch(thread_row=row).check()


def test_a_day_that_is_loose_text_beside_words_with_a_date_in_them():
    post = '<div class="post" id="p{id}">{member} {time:.10}<div class="said">{text}</div></div>'
    sketch = Sketch(post=post)
    target, second = sketch.threads[-1]["thread_href"], sketch.threads[-1]["posts"][1]
    sketch.pages[target] = sketch.pages[target].replace(second["text"], "On 3 March 2019, 10:15.")
    read = sketch.learn().read_thread(sketch.get(target)).posts[1]
    assert f"{read.time.at:%Y-%m-%d}" == second["time"][:10]


def test_boards_whose_rows_hold_counted_sub_boards_are_no_categories():
    below = "".join(
        f'<tr><td><a href="/talk/{{board_slug}}-{name}/">{name} of {{board}}</a> <b>({count})</b>'
        for count, name in ((7, "Questions"), (3, "Sales"))
    )
    row = PARTS["board_row"].replace("</a></td>", f"</a><table>{below}</table></td>")
    view = View(Sketch(board_row=row).get("/talk/"), SessionIds(()))
    assert [entry.title for entry in view.lists[0].entries] == list(BOARDS)


def test_links_that_end_in_a_description_or_a_byline():
    Sketch(
        board_row=PARTS["board_row"].replace("</a>", ' <span class="d">All on {board}</span></a>'),
        thread_row=PARTS["thread_row"].replace("</a>", ' <span class="d">by {name}</span></a>', 1),
    ).check()


@pytest.mark.parametrize("zero", ['<div class="b">No replies yet</div>', ""])
@pytest.mark.parametrize("plus", [0, 1])
def test_threads_of_one_post_whose_rows_show_no_number(monkeypatch, zero, plus):
    monkeypatch.setattr("tests.learning.sketch.SIZES", (1, 7, 1, 5, 4, 6, 1, 1))
    sketch = Sketch()
    for target, page in sketch.pages.items():
        page = page.replace('<div class="b">0</div>', zero)
        sketch.pages[target] = re.sub(r'(?<="b">)\d', lambda n: str(int(n[0]) + plus), page)
    sketch.check()


def test_an_index_that_names_each_boards_latest_threads():
    sketch = Sketch()
    latest = '<li><a href="{thread_href}"><b>{title}</b> by {name}</a></li>'
    sketch.pages["/talk/"] = "<h1>Talk</h1><dl>" + "".join(
        '<dt><a href="{board_href}">{board}</a></dt>'.format_map(sketch.threads[first])
        + f"<dd><ul>{''.join(map(latest.format_map, sketch.threads[first : first + 3]))}</ul></dd>"
        for first in range(0, 24, 6)
    )
    sketch.check()


def test_addresses_that_spell_each_boards_category():
    sketch = Sketch(
        board_href="/talk/c/group{board_id}/{board_slug}/",
        thread_href="/talk/c/group{board_id}/{board_slug}/{slug}/",
    )

    def spelt(text):
        return re.sub("group[34]", "out-and-about", re.sub("group[12]", "parts", text))

    sketch.pages = {spelt(target): spelt(page) for target, page in sketch.pages.items()}
    sketch.check()


def test_a_thread_whose_pages_are_each_named_for_their_first_post():
    sketch = Sketch(thread_href="/talk/post/{number}")
    reader, thread = sketch.check(), sketch.threads[1]
    row = reader.read_list(sketch.get("/talk/engines/")).threads[1]
    pagers = {
        "/talk/post/1": '<b>1</b>, <a href="/talk/post/70">2</a>, <a href="/talk/post/95">3</a>',
        "/talk/post/70": '<a href="/talk/post/1">1</a>, <b>2</b>, <a href="/talk/post/95">3</a>',
        "/talk/post/95": '<a href="/talk/post/1">1</a>, <a href="/talk/post/70">2</a>, <b>3</b>',
    }
    onward = []
    for turn, (target, pager) in enumerate(pagers.items()):
        posts = "".join(map(PARTS["post"].format_map, thread["posts"][3 * turn : 3 * turn + 3]))
        sketch.pages[target] = PARTS["thread"].format(rows=posts, **thread) + f"<p>{pager}</p>"
        sketch.pages[target] += f'<p><a href="/talk/post/1">{thread["title"]}</a></p>'
        page = reader.read_thread(sketch.get(target), row)
        onward += [route.url for route in page.next or page.guesses]
    assert onward == [SITE + "/talk/post/70", SITE + "/talk/post/95"]


def test_a_thread_that_opens_at_its_end_and_numbers_its_pages_after_a_plus():
    sketch = Sketch()
    reader, target = sketch.check(), sketch.threads[1]["thread_href"].rstrip("/")
    row = reader.read_list(sketch.get("/talk/engines/")).threads[1]
    last = PARTS["post"].format_map(sketch.threads[1]["posts"][-1])
    pager = f'<p><a href="{target}+1">1</a> <a href="{target}+2">2</a> <b>3</b></p>'
    sketch.pages[target] = PARTS["thread"].format(rows=last, **sketch.threads[1]) + pager
    row.url = SITE + target
    assert reader.read_thread(sketch.get(target), row).first.url == f"{SITE}{target}+1"


def test_a_closing_slash_that_tells_a_sub_board_from_a_thread():
    reader = Sketch(thread_href="/talk/{board_slug}/{slug}").check()
    assert reader.board_key(SITE + "/talk/engines/two-stroke/")


@pytest.mark.parametrize("label", ["Topped: ", "[Poll] ", "【置顶】"])
@pytest.mark.parametrize("heading", ["<h1>{title}</h1>", ""])
def test_a_label_that_only_the_list_shows_is_no_part_of_a_title(label, heading):
    sketch = Sketch(thread="<title>{title} - Talk</title>" + heading + "<div>{rows}</div>")
    title = sketch.threads[0]["title"]
    sketch.pages["/talk/engines/"] = sketch.pages["/talk/engines/"].replace(title, label + title)
    reader = sketch.learn()
    row = reader.read_list(sketch.get("/talk/engines/")).threads[0]
    assert reader.read_thread(sketch.get(sketch.threads[0]["thread_href"]), row).title == title


def test_several_badges_at_the_end_of_every_title():
    badges = '{title} <span class="tag a">♠</span> <span class="tag b">Θ</span>'
    Sketch(thread_row=PARTS["thread_row"].replace("{title}", badges)).check()


def test_a_count_whose_class_tells_how_high_it_is():
    row = PARTS["thread_row"].replace('"b">{replies}', '"b"><b class="count-level0">{replies}</b>')
    sketch = Sketch(thread_row=row + "<i></i>")
    reader = sketch.learn()
    sketch.pages["/talk/touring/"] = sketch.pages["/talk/touring/"].replace("level0", "level1")
    rows = reader.read_list(sketch.get("/talk/touring/")).threads
    assert [row.listing.posts for row in rows] == [3, 7, 2, 5, 4, 6]


def test_later_pages_in_a_folder_of_the_first_ones_name():
    sketch = Sketch(board_href="/talk/f/{board_id}.html", thread_href="/talk/t/{number}.html")
    reader = sketch.check()
    sketch.pages["/talk/t/31.html"] += '<a href="/talk/t/31/2.html">Next</a>'
    assert [route.url for route in reader.read_thread(sketch.get("/talk/t/31.html")).next] == [
        f"{SITE}/talk/t/31/2.html"
    ]
    assert reader.thread_key(f"{SITE}/talk/t/31/2.html") == "31"
    assert reader.board_key(f"{SITE}/talk/f/4/2.html") == "4"


def test_ids_of_letters_and_digits_are_kept_whole():
    sketch = Sketch(post=PARTS["post"].replace('id="p{id}"', 'data-id="{name}{id}"'))
    posts = sketch.check().read_thread(sketch.get(sketch.threads[1]["thread_href"])).posts
    assert [post.native_id for post in posts] == [
        f"{post['name']}{post['id']}" for post in sketch.threads[1]["posts"]
    ]


def test_a_short_id_between_the_board_and_the_title():
    sketch = Sketch(
        board_href="/~{board_slug}", thread_href="/~{board_slug}/{slug:.2}{number}x/{slug}"
    )
    row = PARTS["thread_row"].replace("{member}", '<a href="{board_href}">~{board}</a> {member}')
    sketch.pages["/talk/"] = "".join(map(row.format_map, sketch.threads[::2]))
    for n, name in enumerate(BOARDS):
        rows = "".join(map(row.format_map, sketch.threads[6 * n : 6 * n + 6]))
        sketch.pages[f"/~{name.lower()}"] = f"<h1>~{name}</h1><div>{rows}</div>"
    reader = sketch.learn()
    assert reader.thread_key(f"{SITE}/~brakes/38i/help") == "38i"
    assert reader.board_key(f"{SITE}/~brakes")


def test_permalinks_that_are_numbered_as_pages_are_no_pager():
    post = PARTS["post"].replace("</span>", '</span><p class="n">1 <a href="{link}">{turn}</a></p>')
    sketch = Sketch(board_href="/f/{board_id}", thread_href="/f/{board_id}-{number}-1")
    for thread in sketch.threads:
        stem = thread["thread_href"].removesuffix("-1")
        sketch.pages[thread["thread_href"]] = "".join(
            post.format(**one, turn=turn, link=f"{stem}-{turn}-{one['id']}#p{one['id']}")
            for turn, one in enumerate(thread["posts"], 1)
        )
    reader = sketch.learn()
    sketch.pages["/f/2-11-1"] += '<div>1 <a href="/f/2-11-2">2</a></div>'
    page = reader.read_thread(sketch.get("/f/2-11-1"))
    assert [route.url for route in page.next] == [f"{SITE}/f/2-11-2"]


def test_a_reply_form_is_no_permalink():
    button = '</span><a href="/talk/one/{id}/reply#form">Vasta</a>'
    sketch = Sketch(post=PARTS["post"].replace("</span>", button))
    thread = sketch.threads[1]
    post = sketch.check().read_thread(sketch.get(thread["thread_href"])).posts[0]
    assert post.url == f"{SITE}{thread['thread_href']}#p1020"


def test_a_short_id_before_the_title_tells_namesakes_apart():
    reader = Sketch(thread_href="/talk/s/{slug:.3}{number}xq/{slug}").check()
    assert reader.thread_key(f"{SITE}/talk/s/abcde/help") == "abcde"
    assert reader.thread_key(f"{SITE}/talk/s/0cdji8/help") == "0cdji8"


def test_a_name_that_ends_in_a_tag():
    sketch = Sketch(post=PARTS["post"].replace("{member}", "<b>{name}#5c348</b>"))
    thread = sketch.threads[1]
    posts = sketch.learn().read_thread(sketch.get(thread["thread_href"])).posts
    assert [post.author for post in posts] == [f"{post['name']}#5c348" for post in thread["posts"]]


def test_later_pages_that_spell_boards_and_threads_in_another_way():
    sketch = Sketch(board_href="/{board_slug}", thread_href="/{board_slug}/{number}")
    second = "/index.php?mid=touring&page=2"
    sketch.pages[second] = sketch.pages["/touring"].replace("/touring/", f"{second}&doc=")
    sketch.pages["/touring"] += f'<p><b>1</b> <a href="{second}">2</a></p>'
    reader = sketch.learn()
    page = reader.read_list(sketch.get("/touring"))
    assert [route.url for route in page.next] == [SITE + second]
    later = reader.read_list(sketch.get(second))
    assert [row.key for row in later.threads] == [row.key for row in page.threads]


def test_boards_and_threads_that_both_end_in_their_number():
    sketch = Sketch(
        board_href="/{board_slug}-{board_id}", thread_href="{board_href}/{slug}-9{number}"
    )
    sketch.pages["/talk/"] += rows_of(sketch.threads[::2])
    reader = sketch.learn()
    assert reader.thread_key(f"{SITE}/brakes-2/help-911") == "911"
    assert reader.board_key(f"{SITE}/brakes-2") == "2"


def test_a_sub_board_whose_address_begins_with_its_parents():
    sketch = Sketch(board_href="/talk/{board_slug}-{board_id}/", thread_href="/talk/read/{number}")
    reader, values = sketch.check(), sketch.threads[0]
    row = PARTS["board_row"].format_map(values | {"board_href": "/talk/touring-3/alps-9/"})
    sketch.pages["/talk/touring-3/"] += f"<table>{row}</table>"
    assert [board.key for board in reader.read_list(sketch.get("/talk/touring-3/")).boards] == ["9"]
    assert reader.board_key(f"{SITE}/talk/touring-3/page-2/") == "3"


def test_an_index_of_bare_names_and_descriptions_at_the_sites_root():
    row = '<tr><td><a href="{board_href}">{board}</a><p>{text}</p></td></tr>'
    index = '<a href="/login">Log in</a>' + PARTS["index"]
    thread_href = "/{board_slug}/{number}-{slug}.html"
    Sketch(board_href="/{board_slug}/", thread_href=thread_href, board_row=row, index=index).check()


def test_answers_in_a_frame_that_no_sample_showed_are_found_with_no_count_to_tell():
    post = f'<div class="top">{PARTS["post"]}</div>'.replace(' id="p{id}"', "")
    row = PARTS["thread_row"].replace('<div class="b">{replies}</div>', "")
    sketch = Sketch(post=post, thread_row=row)
    reader, thread = sketch.learn(), sketch.threads[19]
    reader = AdaptiveReader(
        replace(reader.profile, posts=(replace(reader.profile.posts[0], record="div.top"),))
    )
    href = thread["thread_href"]
    sketch.pages[href] = (
        sketch.pages[href].replace('"top"', '"sub"', 3).replace('"sub"', '"top"', 1)
    )
    row = reader.read_list(sketch.get("/talk/workshop/")).threads[1]
    assert len(reader.read_thread(sketch.get(href), row).posts) == len(thread["posts"])
