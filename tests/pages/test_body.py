import pytest

from forumspider.pages.body import read_body
from forumspider.pages.document import Document
from forumspider.pages.edit_notes import without_edit_note
from forumspider.pages.profile import PostRule
from forumspider.pages.records import Link, Quote


def body(html, **rule):
    document = Document("http://forum.test/t/1", f"<main>{html}</main>")
    rule = PostRule(record="main", body="main", **rule)
    return read_body(document.tree.css_first("main"), document.link, rule)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>one\n two</p><p>three<br>four</p>", "one two\n\nthree\nfour"),
        ("a<br><br><br>b", "a\n\nb"),
        ("un<b>break</b>able", "unbreakable"),
        ("<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>", "1. a\n  - b\n2. c"),
        ("<p>So:</p><pre>if a:\n    b()\n\nc</pre>", "So:\n\nif a:\n    b()\n\nc"),
        ("<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>", "a b\nc"),
        ('Yes <img class="smilie" src="/s.gif" alt=":)">', "Yes :)"),
        ('<div class="spoiler"><div style="display:none">He did it</div></div>', "He did it"),
        ("<details><summary>End</summary>He did it</details>", "End\nHe did it"),
        ('a<span style="display:none">spam</span><script>b()</script><button>Like</button>', "a"),
        ('<a href="/w">Wiki<span class="sr-only"> (opens a new window)</span></a>', "Wiki"),
    ],
)
def test_text_is_what_a_reader_sees(html, text):
    assert body(html).text == text


@pytest.mark.parametrize(
    "html",
    [
        '<div class="k1"><p>Código: <a href="#">Todo</a></p><pre><code>x = 1</code></pre></div>',
        '<div class="k1">Kod <a class="k2">Seç</a></div><code class="k3">x = 1</code>',
        '<div id="code_1"><ol><li>x = 1</li></ol></div><em onclick="c()">复制</em>',
        '<div class="quote"><b>Kod:</b><pre>x = 1</pre></div>',
        '<div class="blockquote2" id="code1"><ol><li>x = 1</li></ol></div>',
        '<div class="k1"><h3>Kood</h3><table><td><pre>1</pre><td><pre>x = 1</pre></table></div>',
    ],
)
def test_a_code_box_loses_its_label_in_any_language(html):
    assert body(html).text == "x = 1"


@pytest.mark.parametrize(
    "quote",
    [
        "<blockquote><div><cite>Ann Lee wrote:</cite>Is it so?</div></blockquote>",
        '<div class="k1"><cite>Ann Lee a écrit :</cite><blockquote>Is it so?</blockquote></div>',
        '<div class="k1">Quote from: Ann Lee on May 3</div><blockquote>Is it so?</blockquote>',
        '<blockquote data-quote="Ann Lee"><div class="quote-body">Is it so?</div></blockquote>',
        '<div class="quote"><b>Ann Lee 发表于 2020-5-3 10:00</b><br>Is it so?</div>',
        "<blockquote>Ann Lee wrote:<br>Is it so?</blockquote>",
        "<div><div><b>Ann Lee wrote:</b></div><div>Is it so?</div></div>",
    ],
)
def test_a_quote_is_kept_apart_with_its_author(quote):
    found = body(f"{quote}It is.")
    assert (found.text, found.quotes) == ("It is.", [Quote("Ann Lee", "Is it so?")])


def test_a_members_own_lead_in_stays():
    found = body("<p>The manual says:</p><blockquote>Oil it.</blockquote>")
    assert (found.text, found.quotes) == ("The manual says:", [Quote(None, "Oil it.")])


def test_quotes_nest():
    inner = "<blockquote><cite>Ann wrote:</cite>One</blockquote>"
    found = body(f"<blockquote><cite>Bo wrote:</cite>{inner}Two</blockquote>Three")
    assert found.quotes == [Quote("Bo", "Two", [Quote("Ann", "One")])]


def test_links_images_and_attachments_are_absolute_in_the_lists_and_the_html():
    found = body(
        '<a href="../wiki">Wiki</a> <img src="a.png"> <a href="/attachment/5">plan.pdf</a>'
    )
    assert found.links == [Link("http://forum.test/wiki", "Wiki")]
    assert found.images == [Link("http://forum.test/t/a.png")]
    assert found.attachments == [Link("http://forum.test/attachment/5", "plan.pdf")]
    assert 'href="http://forum.test/wiki"' in found.html


@pytest.mark.parametrize(
    ("html", "rule"),
    [
        ('Hi<div class="k">Bye</div>', {"remove": ("div.k",)}),
        ('Hi<a href="/quote/1">Quote</a>', {"remove": ('a[href^="/quote/"]',)}),
        ("Hi<hr>Bye", {"signature_after": "hr"}),
    ],
)
def test_a_signature_leaves_the_text_and_the_html(html, rule):
    found = body(html, **rule)
    assert (found.text, found.html) == ("Hi", "Hi")


def test_a_rule_below_the_heading_begins_no_signature():
    assert body("<h3>Ann</h3><hr>Hi", remove=("h3",), signature_after="hr").text == "Hi"


def test_deep_markup_is_still_read():
    assert body("<div>" * 1500 + "deep" + "</div>" * 1500).text == "deep"


def test_a_q_element_is_a_quote_only_on_a_line_of_its_own():
    read = body("<p><q>Is it so?</q></p><p>It is <q>so</q>, I think.</p>")
    assert (read.text, read.quotes) == ("It is so, I think.", [Quote(None, "Is it so?", [])])


def test_a_note_of_an_update_goes_only_in_the_softwares_small_print():
    note = "Last updated 2 weeks ago"
    assert body(f'Words<p><small class="muted">{note}</small></p>').text == "Words"
    assert body(f"Words<p>{note}</p>").text == f"Words\n\n{note}"


def test_the_softwares_edit_note_goes_and_a_members_own_stays():
    note = "Last edited by Ann on 3 May 2020, 10:15."
    assert without_edit_note(f"Words\n\n{note}") == ("Words", note)
    assert without_edit_note("Ord\nSenast ändrad av Bo (2020-05-03 10:15)", "Bo")[0] == "Ord"
    assert without_edit_note(f"Words\n\n{note}\ntypo", "Ann") == ("Words", f"{note} typo")
    assert without_edit_note(f"Words\n\n{note}\n\nMore words", "Ann")[1] is None
    for other in "Edité par Bo Le 05/04/2025 à 07h40", "最后被Bo编辑于22天 19时前":
        assert without_edit_note(f"Words\n{other}", "Bo") == ("Words", other)
    assert without_edit_note("Words\n\nEdit: fixed at 10:15")[1] is None


def test_a_label_is_left_out_only_beside_a_removed_part():
    html = "by<br>the way<br>by <cite>Ann</cite>"
    assert body(html, remove=("cite",), labels=("by",)).text == "by\nthe way"


@pytest.mark.parametrize(
    "box",
    [
        '<div class="code"><span class="line">1</span>a = 1<br><span class="line">2</span>b</div>',
        '<table class="box"><tr><td>Koodi:<tr><td><table><td><pre>1:\n2:</pre><td><pre>a = 1\nb',
        '<table class="box"><tr><td><b>KOODI</b><tr><td id="CODE">a = 1<br>b</table>',
    ],
)
def test_code_keeps_the_line_above_it_and_loses_its_numbers(box):
    found = body(f'<div class="said">Try this.</div>{box}', quote="table.box")
    assert (found.text.split(), found.quotes) == (["Try", "this.", "a", "=", "1", "b"], [])


def test_a_quote_that_is_typed_as_in_a_mail_is_kept_apart():
    found = body("<pre>Ann wrote:\n&gt; Too loose.\n&gt; By far.\n</pre><p>Tighten it.</p>")
    assert (found.text, found.quotes) == ("Tighten it.", [Quote("Ann", "Too loose.\nBy far.")])
    assert body("<pre>I typed this:\n&gt; make</pre>").text == "I typed this:\n> make"


def test_an_edit_note_may_stand_above_the_words():
    note = "本帖最后由 Ann 于 2026-10-29 20:34 编辑"
    assert without_edit_note(f"{note}\n\n好的", "Ann") == ("好的", note)


def test_an_edit_note_may_begin_with_its_time():
    note = "[ March 30, 2026, 07:06 PM: Message edited by: Ann ]"
    assert without_edit_note(f"Tighten it.\n{note}", "Ann") == ("Tighten it.", note)


def test_a_box_like_a_quotes_is_code_only_if_its_content_is_named_so():
    box = '<div class="quote"><b>Ann:</b><div class="{}">x = 1</div></div>'
    assert body(box.format("htmlcode")).text == "x = 1"
    assert [quote.text for quote in body(box.format("bbcode")).quotes] == ["x = 1"]


def test_a_classed_paragraph_above_a_marked_quote_is_its_header_only_after_a_colon():
    for line, text in (("Ann, on 3 May, said:", "Yes"), ("I doubt it.", "I doubt it.\n\nYes")):
        html = f'<p class="h">{line}</p><div class="k">Is it?</div>Yes'
        assert body(html, quote="div.k").text == text
