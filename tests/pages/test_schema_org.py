import json

from forumspider import parse_page
from tests.support.stock_themes import StockSite

URL = "http://forum.test/viewtopic.php?t=42"
DAYS_ONLY = (" 9:15 am", ""), (" 10:30 am", "")


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def item(kind, text, author, time, **more):
    context = {"@context": "https://schema.org", "@type": kind}
    return {**context, "text": text, "author": {"name": author}, "datePublished": time, **more}


QUESTION = item("DiscussionForumPosting", "When should I prune?", "Ann", "2024-03-04T09:15:07Z")


def read(extra, *changes):
    return parse_page(StockSite("phpbb-3.0", *changes).thread.text + extra, URL).posts


def test_an_exact_time_is_found_by_the_words_or_the_number():
    answer = item("Comment", "Summed up", "Bo", "2024-03-05T10:30:09Z", url=f"{URL}#p101")
    posts = read(script({"@graph": [{**QUESTION, "comment": [answer]}]}), *DAYS_ONLY)
    assert [p.posted_at for p in posts] == [
        "2024-03-04T09:15:07+00:00",
        "2024-03-05T10:30:09+00:00",
    ]
    assert "Mar 04, 2024" in posts[0].posted_at_text


def test_what_the_markup_shows_stands():
    wrong = {**QUESTION, "author": "Site", "datePublished": "2020-01-01T00:00:00Z"}
    post = read(script(wrong), *DAYS_ONLY)[0]
    assert (post.author, post.posted_at[:10]) == ("Ann", "2024-03-04")


def test_equal_words_tell_only_the_opening_posts_time():
    same = (
        ("<blockquote><div><cite>Ann wrote:</cite>", ""),
        ("</div></blockquote>In early spring.", ""),
    )
    posts = read(script(QUESTION), *DAYS_ONLY, *same)
    assert posts[1].posted_at.startswith("2024-03-05") and posts[1].author == "Bo"
    assert posts[1].posted_at_precision > 60
    assert posts[0].posted_at == "2024-03-04T09:15:07+00:00"


def test_posts_that_stand_only_in_json_ld():
    answer = item("Answer", "<p>See <a href='/faq'>this</a>.</p>", "Bo", "2024-03-05T10:30:00Z")
    question = item("Question", "Is 1 < 2?\n\nR&amp;D", "Ann", "2024-03-04T09:15:00")
    question |= {"acceptedAnswer": answer, "suggestedAnswer": [answer]}
    page = parse_page(script({"@type": "QAPage", "mainEntity": question}) + "<div id=app>", URL)
    assert [(p.author, p.posted_at, p.text) for p in page.posts] == [
        ("Ann", "2024-03-04T09:15:00", "Is 1 < 2?\n\nR&D"),
        ("Bo", "2024-03-05T10:30:00+00:00", "See this."),
    ]
    assert page.posts[1].links[0].url == "http://forum.test/faq"


def test_posts_that_only_microdata_tells():
    html = "".join(
        f'<div itemscope itemtype="https://schema.org/Comment"><p itemprop="text">{text}</p>'
        f'<i itemprop="author" itemscope><meta itemprop="name" content="{name}"></i>'
        f'<meta itemprop="dateCreated" content="2024-03-0{day}T09:15:00Z"></div>'
        for day, name, text in ((4, "Ann", "When?"), (5, "Bo", "Now."))
    )
    assert [(p.author, p.posted_at[:10], p.text) for p in parse_page(html, URL).posts] == [
        ("Ann", "2024-03-04", "When?"),
        ("Bo", "2024-03-05", "Now."),
    ]


def test_broken_data_and_articles_are_no_posts():
    odd = {"@context": "https://schema.org", "@type": [{}, "Comment"], "text": 3, "author": [[]]}
    deep = f'<script type="application/ld+json">{"[" * 100_000}</script>'
    for html in script(odd), script(item("Article", "News", "Ann", "2024")), script(odd) + deep:
        assert parse_page(html, URL).type == "other"


def test_a_shops_questions_and_answers_are_no_posts():
    question = {
        "@type": "Question",
        "name": "Do you ship?",
        "acceptedAnswer": {"@type": "Answer", "text": "Yes."},
    }
    data = {"@context": "https://schema.org", "@type": "FAQPage", "mainEntity": [question]}
    assert parse_page(script(data), URL).type == "other"
