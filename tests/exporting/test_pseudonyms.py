import pytest

from forumspider.corpus.posts import placed_posts
from forumspider.exporting.masking import Names, mask_contacts
from forumspider.exporting.pseudonyms import pseudonymise
from forumspider.pages.records import Link, Quote
from forumspider.store.queries import Selection
from tests.support.crawling import Crawler
from tests.support.records import body, post, put, site, thread


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Write to jo.b+x@mail.example.org.", "Write to [email]."),
        ("jo [at] example [dot] org", "[email]"),
        ("邮箱是jo@example.cn，电话13812345678谢谢", "邮箱是[email]，电话[phone]谢谢"),
        ("+44 (0)20 7946 0958 or (555) 010-9999", "[phone] or [phone]"),
        ("06.12.34.56.78, 030/123456, 555-0199", "[phone], [phone], [phone]"),
        ("tel:０３-１２３４-５６７８", "tel:[phone]"),
        (
            "See https://a.example/u?id=1, (www.b.example) c.example/me.",
            "See [link], ([link]) [link].",
        ),
        ("On 2024-03-05 10:30, 05.03.2024 and 2019-2024, and/or 1,250,000 km, v1.2.3", None),
    ],
)
def test_contacts(text, masked):
    assert mask_contacts(text) == (masked or text)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("@Jo Bloggs, @jo and @stranger.", "@<jo bloggs>, @<jo> and @<stranger>."),
        ("thanks alice, Alice's fix", "thanks <alice>, <alice>'s fix"),
        ("Will said it will do", "<will> said it will do"),
        ("Alicel, Alice_2, malice, the end, 42", None),
        ("ask [Mod] x_X~ now", "ask <[mod] x_x~> now"),
        ("谢谢小明的回答", "谢谢<小明>的回答"),
    ],
)
def test_names(text, masked):
    known = ["Jo", "Jo Bloggs", "Alice", "Will", "the", "42", "[Mod] x_X~", "小明"]
    names = Names(known, lambda name: f"<{name.lower()}>")
    assert names.replace(text, present={"alice"}) == (masked or text)


def test_pseudonyms_agree_within_a_site_and_differ_between_sites_and_keys(store):
    def posts(secret):
        return [p.post for p in pseudonymise(store, secret, placed_posts(store, Selection()))]

    reply = body("@ada, see cv.pdf", [Quote("Ada", "I am Ada")], attachments=[Link("u", "cv.pdf")])
    put(store, thread(), post("p1"), post("p2", author="Bo", body=reply, reply_to="p1"))
    put(store, thread(), post("p1"), site_id="other")
    first, second, elsewhere = posts("key")
    assert second.body.text == f"@{first.author}, see [attachment]"
    assert second.body.quotes == [Quote(first.author, f"I am {first.author}")]
    assert second.reply_to == first.id != elsewhere.id
    assert len({first.author, second.author, elsewhere.author, posts("another")[0].author}) == 4


def test_the_key_is_the_stores_unless_one_is_given(store, store_url, tmp_path):
    put(store, site(), thread(), post("p1"))
    crawler = Crawler(tmp_path, store_url)
    [first], [second] = (crawler.export("--pseudonymise").records for _ in range(2))
    assert first == second
    assert not {"url", "thread_url", "html", "attachments"} & first.keys()
    crawler.env["FORUM_PSEUDONYM_KEY"] = "mine"
    assert crawler.export("--pseudonymise").records[0]["author"] != first["author"]


def test_a_name_that_is_known_only_from_a_quote_within_a_quote(store):
    quoted = Quote("Bo", "Indeed", [Quote("Cyril", "First")])
    put(store, thread(), post("p1", body=body("Cyril is right", [quoted])))
    [placed] = pseudonymise(store, "key", placed_posts(store, Selection()))
    assert placed.post.body.text == f"{placed.post.body.quotes[0].quotes[0].author} is right"
