"""What stands in the same element as a post's words, and is not the author's."""

from selectolax.lexbor import LexborHTMLParser

from forumspider.pages.body import read_body
from tests.learning.sketch import PARTS, Sketch


def framed(words, **parts):
    return Sketch(post=PARTS["post"].replace("{text}", words), **parts)


def add(sketch, markup, *names):
    """After the words of these members."""
    for thread in sketch.threads:
        target = thread["thread_href"]
        for post in (post for post in thread["posts"] if post["name"] in names):
            longer = post["text"] + markup.format_map(post)
            sketch.pages[target] = sketch.pages[target].replace(post["text"], longer)
    return sketch


def last_post(sketch, markup):
    """Of a page that the learner never saw, with more after its words."""
    reader, thread = sketch.check(), sketch.threads[-1]
    target = thread["thread_href"]
    sketch.pages[target] = sketch.pages[target].replace(thread["text"], thread["text"] + markup)
    return reader.read_thread(sketch.get(target)).posts[-1]


def test_a_signature_in_a_bare_box_that_begins_with_a_rule():
    sketch = add(framed("{text}"), "<div><hr><b>{name} rides on</b></div>", "Ann")
    assert sketch.check().profile.posts[0].signature_after


def test_a_line_of_dashes_above_a_marked_signature():
    markup = '<br>--------<br><div class="signature">{name} rides on</div>'
    profile = add(framed("{text}"), markup, "Ann", "Bodil", "Cyrus").check().profile
    assert (profile.signature_line, profile.signatures) == ("--------", {})


def test_a_bar_of_buttons_is_removed_but_not_a_members_own_table():
    bar = '<table><tr><td><b>Re</b><td><a href="/do?{id}"><img src="/q.gif"></a></table>'
    post = last_post(framed(bar + "{text}"), "<table><tr><td>Gear ratios</table>")
    assert post.body.text.endswith("Gear ratios")


def test_an_edit_note_in_a_bare_paragraph():
    note = '<p><span class="tiny">Muokattu {time}</span></p>'
    reader = add(framed("{text}"), note, "Ann", "Bodil").check()
    assert reader.profile.posts[0].edit_note


def test_a_threads_tags_below_each_post():
    framed('{text}<div><a href="/tags/{id}">{slug}</a></div>').check()


def test_related_threads_below_some_posts():
    box = '<div class="x"><h3>Vaata ka</h3><a href="{thread_href}">{title}</a></div>'
    add(framed("{text}"), box, "Ann", "Bodil").check()


def test_scripts_are_no_part_of_a_name_a_title_or_a_time():
    parts = {
        name: part.replace("</", '<script>note(7, "2001-02-03 04:05")</script></')
        for name, part in PARTS.items()
    }
    Sketch(**parts).check()


def test_bare_signatures_that_the_first_samples_only_hint_at(monkeypatch):
    monkeypatch.setattr("tests.learning.sketch.SIZES", (3, 1, 1, 1, 1, 2, 1, 3, 3, 3))
    sketch = add(Sketch(), "<br><br>{name} rides on", "Ann", "Bodil")
    assert sketch.learn().profile.signatures.keys() == {"Ann", "Bodil"}


def test_words_that_go_on_in_a_second_span_after_a_quote():
    sketch = framed('<span class="w">{text}</span><span class="note"></span>')
    more = '</span><blockquote>Said before.</blockquote><span class="w">And so I agree.'
    assert last_post(sketch, more).body.text.endswith("And so I agree.")


def test_an_answer_that_shares_a_wrapper_with_its_quote_is_text():
    cell = LexborHTMLParser(
        '<div id="cell"><div class="w"><div class="quotetitle">Ann wrote:</div>'
        '<div class="quotecontent">Said before.</div><br>And so I agree.</div><div>Bo</div></div>'
    ).css_first("#cell")
    body = read_body(cell, lambda _: None)
    assert [(quote.author, quote.text) for quote in body.quotes] == [("Ann", "Said before.")]
    assert body.text.startswith("And so I agree.")


def test_a_quote_in_a_box_above_the_body():
    sketch = Sketch()
    for thread in sketch.threads:
        first, second = thread["posts"][:2]
        box = f'<div class="card"><div class="by">{first["name"]}</div>'
        box += f'<div class="was">{first["text"]}</div></div>'
        said, href = f'<div class="said">{second["text"]}', thread["thread_href"]
        sketch.pages[href] = sketch.pages[href].replace(said, box + said)
    thread = sketch.threads[7]
    posts = sketch.check().read_thread(sketch.get(thread["thread_href"])).posts
    quotes = [[(quote.author, quote.text) for quote in post.body.quotes] for post in posts]
    assert quotes == [[], [(thread["posts"][0]["name"], thread["posts"][0]["text"])], *[[]] * 5]


def test_a_quote_that_is_built_as_a_post_is_none_though_no_sample_showed_one():
    sketch = Sketch()
    reader, thread = sketch.check(), sketch.threads[7]
    first, second = thread["posts"][:2]
    card = PARTS["post"].replace(' id="p{id}"', "").replace("{time}", "{time} wrote:")
    said = f'<div class="said">{second["text"]}'
    href = thread["thread_href"]
    sketch.pages[href] = sketch.pages[href].replace(said, card.format_map(first) + said)
    posts = reader.read_thread(sketch.get(href)).posts
    assert [post.body.text for post in posts] == [post["text"] for post in thread["posts"]]
    assert [quote.text for quote in posts[1].body.quotes] == [first["text"]]


def test_a_quote_whose_box_has_only_a_style():
    sketch = Sketch()
    for thread in sketch.threads:
        first, second = thread["posts"][:2]
        box = f'<div style="margin:5px"><div>{first["name"]} kirjutas</div>'
        box += f"<div>{first['text']}</div></div>"
        href = thread["thread_href"]
        sketch.pages[href] = sketch.pages[href].replace(second["text"], box + second["text"])
    sketch.check()


def test_lines_typed_as_quotes_of_an_opening_post_in_its_own_markup():
    sketch = Sketch()
    for thread in sketch.threads:
        first, second = thread["posts"][:2]
        page = sketch.pages[thread["thread_href"]].replace('class="post"', 'class="lead"', 1)
        typed = f"<p>&gt; {first['text']}</p><p>{second['text']}</p>"
        sketch.pages[thread["thread_href"]] = page.replace(second["text"], typed)
    sketch.check()


def text_in(html):
    return read_body(LexborHTMLParser(html).body, lambda href: href).text


def test_a_short_paragraph_above_code_stays_though_it_has_a_class():
    assert text_in('<div class="paragraph">Try this</div><pre>ls</pre>') == "Try this\n\nls"
    assert text_in('<div class="x">Code:</div><pre>ls</pre>') == "ls"


def test_a_column_of_line_numbers_is_no_text():
    code = '<div class="codetitle">Code:</div><div class="codelines">1<br>2</div><div>a<br>b</div>'
    assert text_in(f"<div>{code}</div>") == "a\nb"


def test_a_line_that_dates_the_quote_below_it_is_its_header():
    quote = "<blockquote>Old</blockquote>New"
    assert text_in(f"<i>Posted by Ann on 05.12.2024 20:08:06</i>:<br>{quote}") == "New"
    assert text_in(f"It said at 20:08:<br>{quote}").startswith("It said at 20:08:")


def test_a_box_named_for_edits_is_no_text():
    assert text_in('<p>Words</p><div class="edited"><a href="/q">Cited once</a></div>') == "Words"


def test_the_lines_of_a_mails_header_and_foot_are_no_text():
    post = '<div class="post" id="p{id}"><div class="by">{member}</div><p class="said">Von: {name}'
    post += "<br>Betreff: {title}<br>Datum: {time}<br><br>{text}<br>Quelle: Web {id}</p></div>"
    assert Sketch(post=post).check().profile.stock_lines == (
        "Betreff:",
        "Datum:",
        "Quelle:",
        "Von:",
    )


def test_a_form_that_members_fill_in_is_their_text():
    sketch = framed("Price: {id}<br>Seller: {name}<br>{text}")
    thread = sketch.threads[1]
    post = sketch.learn().read_thread(sketch.get(thread["thread_href"])).posts[0]
    assert post.body.text.startswith("Price: 1020\nSeller: Bodil\n")


def test_lines_after_a_colon_are_a_quote_only_where_one_is_introduced():
    html = "Yes<br>【 在 Ann 的大作中提到: 】<br>: Is it<br>: so?"
    body = read_body(LexborHTMLParser(html).body, lambda href: href)
    assert (body.text, [(q.author, q.text) for q in body.quotes]) == (
        "Yes",
        [("Ann", "Is it\nso?")],
    )
    assert text_in("In Forth<br>: square dup * ;") == "In Forth\n: square dup * ;"


def test_a_heading_that_one_post_repeats_is_no_quote_above_the_others():
    heading = '<div class="about">About {title}</div><div class="said">'
    sketch = Sketch(post=PARTS["post"].replace('<div class="said">', heading))
    for thread in sketch.threads[::6]:
        href, said = thread["thread_href"], thread["posts"][0]["text"]
        sketch.pages[href] = sketch.pages[href].replace(said, f"About {thread['title']}. {said}")
    assert not any(rule.quote_above for rule in sketch.learn().profile.posts)
