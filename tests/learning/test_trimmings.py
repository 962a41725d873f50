"""What stands in the same element as a post's words, and is not the author's."""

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
