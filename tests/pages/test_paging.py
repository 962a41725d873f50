from hashlib import md5

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumspider.pages.document import Document
from forumspider.pages.paging import first_page, pager_links

SITE = "http://forum.test"
SCHEMES = {
    "page in the query": lambda id, n: f"/read.php?t={id}" + f"&page={n}" * (n > 1),
    "pages from zero": lambda id, n: f"/node/{id}" + f"?page={n - 1}" * (n > 1),
    "offset": lambda id, n: f"/read.php?t={id}" + f"&start={15 * (n - 1)}" * (n > 1),
    "offset after a dot": lambda id, n: f"/index.php?topic={id}.{20 * (n - 1)}",
    "segment": lambda id, n: f"/t/a-title/{id}/" + f"{n}/" * (n > 1),
    "suffix": lambda id, n: f"/threads/a-title.{id}/" + f"page-{n}" * (n > 1),
    "bare query": lambda id, n: f"/?thread-{id}" + f"-{n}" * (n > 1) + ".htm",
    "offset before the id": lambda id, n: "/posts/" + f"{50 * (n - 1)}/" * (n > 1) + f"{id}.page",
    "signed": lambda id, n: f"/?t={id}&pg={n}&sig={md5(bytes([id, n])).hexdigest()}",
    "more numbers than count": lambda id, n: f"/?t={id}&board=2&from={20 * (n - 1)}&size=20",
    "rewritten": lambda id, n: f"/thread-{id}-{n}-1.html",
}


def numbered(url, id, page, last):
    shown = sorted({1, last, *range(max(page - 2, 1), min(page + 2, last) + 1)})
    links = (f"<b>{n}</b>" if n == page else f'<a href="{url(id, n)}">{n}</a>' for n in shown)
    return f"<p>{' '.join(links)}</p>"


def onward(here, html):
    document = Document(SITE + here, html)
    anchors = document.tree.css("a, link")
    links = pager_links(document.url, anchors, lambda node: document.link(node.attrs["href"]))
    return [url.removeprefix(SITE) for url, _ in links]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(sorted(SCHEMES)), st.integers(1, 40), st.integers(2, 30), st.data())
def test_numbered_links_lead_to_the_following_page_and_stop_at_the_last(name, id, last, data):
    url, page = SCHEMES[name], data.draw(st.integers(1, last))
    assert onward(url(id, page), numbered(url, id, page, last)) == [url(id, page + 1)] * (
        page < last
    )


@pytest.mark.parametrize("label", ["Next", "Weiter ›", "下一页", '<img alt="next">', "<i></i>"])
def test_a_pager_with_no_numbers_is_followed(label):
    html = f'<a href="/t/7?page=1">«</a> <a href="/t/7?page=3">{label}</a>'
    assert onward("/t/7?page=2", html) == ["/t/7?page=3"]


@pytest.mark.parametrize(("single", "wanted"), [("", 9), ('<a href="/t/7/3">&gt;</a>', 3)])
def test_a_double_arrow_leads_on_only_if_it_stands_alone(single, wanted):
    assert onward("/t/7/2", f'{single} <a href="/t/7/9">&gt;&gt;</a>') == [f"/t/7/{wanted}"]


@pytest.mark.parametrize(("word", "pager"), [("next", 0), ("weiter", 1), ("weiter", 2)])
def test_a_link_to_the_next_thread_is_no_next_page(word, pager):
    pages = " ".join(f'<a href="/?t=7&amp;pg={n}">{n}</a>' for n in range(1, pager + 1))
    html = f'<p>{pages}</p><div><a href="/?t=7&amp;pg=1&amp;{word}">Next »</a></div>'
    assert onward("/?t=7", html) == ["/?t=7&pg=2"] * (pager == 2)


def test_a_link_to_the_next_unread_thread_is_no_next_page():
    assert onward("/7-oil.html", '<a href="/7-oil.html?view=getnextunread">Next unread</a>') == []


def test_a_bare_icon_whose_link_adds_a_second_number_is_followed():
    assert onward("/t/7", '<a href="?page=2&size=20"><i></i></a>') == ["/t/7?page=2&size=20"]


def test_a_pager_that_sorts_by_votes_casts_none():
    pager = '<b>1</b> <a href="/q/7?sort=votes&page=2">2</a>'
    assert onward("/q/7", pager) == ["/q/7?sort=votes&page=2"]


@pytest.mark.parametrize("headline", ["What to sow next spring", "Next", "试了89次以后"])
def test_a_headline_that_says_next_does_not_hide_the_pager(headline):
    html = f'<a href="/news/88">{headline}</a><a href="/talk/garden?from=20">Next</a>'
    assert onward("/talk/garden", html) == ["/talk/garden?from=20"]


def test_older_leads_on_in_a_list_and_back_in_a_thread():
    assert onward("/t/7/p2", '<a href="/t/7/p3">« Older</a>') == ["/t/7/p3"]
    older, newer = '<a href="/t/7/p1">‹ Older</a>', '<a href="/t/7/p3">Newer ›</a>'
    assert onward("/t/7/p2", older + newer) == ["/t/7/p3"]
    assert onward("/t/7/p2", older) == []


def test_a_declared_cursor_comes_before_the_visible_link():
    html = '<link rel="next" href="/?start=535"><p><b>1</b> <a href="/?page=2">2</a></p>'
    assert onward("/", html) == ["/?start=535", "/?page=2"]


@pytest.mark.parametrize(
    "html",
    [
        '<link rel="next" href="/?topic=39.0;prev_next=next">',
        '<a href="/?topic=39.0&view=next">Next topic</a>',
        '<a href="/?topic=39.0&print=1">Print</a>',
        '<div><div><div><a href="/members/2"><span>2</span></a></div></div></div>',
    ],
)
def test_links_that_only_look_like_a_pager_are_not_followed(html):
    assert onward("/?topic=39.0", html) == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(sorted(SCHEMES)), st.integers(2, 30), st.data())
def test_only_a_later_page_names_the_first(name, last, data):
    url, page = SCHEMES[name], data.draw(st.integers(1, last))
    document = Document(SITE + url(77, page), numbered(url, 77, page, last))
    anchors = document.tree.css("a")
    first = first_page(document.url, anchors, lambda node: document.link(node.attrs["href"]))
    assert first == (SITE + url(77, 1) if page > 1 else None)


def test_a_number_that_all_the_pagers_links_drop_counts_no_pages():
    url = SCHEMES["more numbers than count"]
    html = f'<p><a href="{url(7, 1)}">1</a> <a href="{url(7, 2)}">2</a></p>'
    assert onward("/?t=7&row=103", html) == [url(7, 2)]


@pytest.mark.parametrize("page", [2, 3, 4])
def test_a_page_whose_own_url_counts_in_another_spelling_does_not_lead_back(page):
    def url(id, number):
        return f"/read.php?t={id}&page={number}"

    assert onward(f"/t77-{page}", numbered(url, 77, page, 4)) == [url(77, page + 1)] * (page < 4)


@pytest.mark.parametrize(
    ("here", "html", "following"),
    [
        ("/n/2", '<a href="/n/2?go=next&key=177">Next page »</a>', "/n/2?go=next&key=177"),
        ("/n/2", '<a href="/n/2?before=1782785434">More</a>', "/n/2?before=1782785434"),
        ("/n/2", '<a href="/similar/2?n=5">More</a>', None),
        (
            "/t/7",
            '<a title="Previous" href="?page=1"></a><a title="Next" href="?page=1"></a>',
            None,
        ),
        (
            "/all",
            '<p>1 <a href="?p=2">2</a> <a href="?p=3">3</a> <a rel="next" href="?p=11">11»</a></p>',
            "/all?p=2",
        ),
        (
            "/f?page=2",
            '<p class="folder"><a href="?page=1">Back 50</a> <a href="?page=3">Next 50</a></p>',
            "/f?page=3",
        ),
        (
            "/?m=3.11",
            '<p><a href="?m=3.1">1-10</a> 11-20 <a href="?m=3.21">21-30</a> <a href="?m=3.31">31',
            "/?m=3.21",
        ),
        ("/?m=3.1", '<p>Show: 1-10 <a href="?m=3.11">11</a></p>', "/?m=3.11"),
        ("/?m=3.11", '<p>Show: <a href="?m=3.1">1-10</a> 11-14</p>', None),
    ],
)
def test_pagers_of_other_builds(here, html, following):
    assert onward(here, html) == [following] * bool(following)


@pytest.mark.parametrize(("end", "first"), [("", "/t/4?p=1"), ('<a href="?p=2">Next</a>', None)])
def test_a_thread_that_opens_at_its_end_names_its_first_page(end, first):
    html = f'<p><a href="?p=1">← Back</a> <a href="?p=1">1</a> <a href="?p=2">2</a> {end}</p>'
    document = Document(f"{SITE}/t/4", html)
    found = first_page(
        document.url, document.tree.css("a"), lambda a: document.link(a.attrs["href"])
    )
    assert found == (first and SITE + first)


@pytest.mark.parametrize("page", range(4))
@pytest.mark.parametrize("is_own_linked", [False, True])
@pytest.mark.parametrize("above", ["", "<div>" + "Much was said. " * 40 + "</div>"])
def test_a_pager_that_counts_from_zero_with_or_without_a_frame(page, is_own_linked, above):
    urls = ["/b", "/b/p/1", "/b/p/2", "/b/p/3"]
    links = [
        f'<a href="{url}">{n}</a>' if n != page or is_own_linked else str(n)
        for n, url in enumerate(urls)
    ]
    assert onward(urls[page], f"{above}[ {' | '.join(links)} ]") == urls[page + 1 : page + 2]


@pytest.mark.parametrize("label", ["Next >>", "下一页\xa0>>"])
def test_a_double_arrow_after_the_word_leads_to_the_next_page(label):
    html = f'<a href="/f?page=2">41 - 60</a> <a href="/f?page=1">{label}</a>'
    assert onward("/f", html) == ["/f?page=1"]


def test_of_two_links_to_more_the_lower_leads_on():
    html = '<a href="/t/7?end=39">Show more</a><p>Posts</p><a href="/t/7?start=60">Show more</a>'
    assert onward("/t/7", html) == ["/t/7?start=60"]


def test_a_broken_declared_link_leaves_the_numbered_one_to_try():
    html = '<link rel="next" href="/t/7?page=1+1"><p>1 <a href="/t/7?page=2">2</a></p>'
    assert onward("/t/7", html) == ["/t/7?page=1+1", "/t/7?page=2"]


def test_a_double_arrow_after_other_words_leads_to_no_page():
    assert not onward("/", '<a href="/users/top100">Top 100 &gt;&gt;</a>')
