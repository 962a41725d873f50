import re

import pytest

from forumspider.learning.url_patterns import identity_pattern
from forumspider.urls import target_of

SITE = "http://forum.test"
TITLES = {101: "help", 57: "my-2-bikes", 2300: "what-now", 8: "why-not-this"}


@pytest.mark.parametrize(
    ("page", "link", "later_page", "stranger"),
    [
        ("/list.php?id=2", "/read.php?id={id}", "/read.php?id={id}&p=2", "/user.php?id=7"),
        ("/?do=list&no=2", "/?do=read&no={id}", "/?do=read&skip=10&no={id}", "/?do=user&no=7"),
        ("/board?id=2", "/item?id={id}", "/item?id={id}&page=2", "/user?id=7"),
        ("/?board=2.0", "/?topic={id}.0", "/?topic={id}.15", "/?board=3.0"),
        ("/c/bikes/2/", "/t/{slug}/{id}/", "/t/renamed/{id}/2/", "/u/ann/7/"),
        ("/f/a.2/", "/threads/{slug}.{id}/", "/threads/b.{id}/page-2", "/members/ann.7/"),
        ("/f/a-2/", "/f/a-2/topic/{slug}-{id}/", "/f/b-3/topic/c-{id}/?page=2", "/f/b-3/"),
        ("/?forum-2.htm", "/?thread-{id}.htm", "/?thread-{id}-2.htm", "/?user-7.htm"),
        ("/list.php?2", "/show.php?{id}-{slug}", "/show.php?{id}-new/page2", "/member.php?7-a"),
        ("/list.php?2", "/read.php?2,{id}", "/read.php?3,{id},page=2", "/list.php?3"),
        ("/", "/topic/{id}/", "/topic/{id}/?page=2", "/login/?next=/topic/8/"),
    ],
)
def test_the_id_survives_paging_renames_and_moves(page, link, later_page, stranger):
    links = [SITE + link.format(id=id, slug=slug) for id, slug in TITLES.items()]
    search = re.compile(identity_pattern(links, SITE + page)).search
    assert [search(target_of(url))[1] for url in links] == list(map(str, TITLES))
    assert search(later_page.format(id=57))[1] == "57"
    assert search(stranger) is None


def test_a_name_is_the_id_where_there_is_no_number():
    links = [f"{SITE}/forums/topic/{slug}/" for slug in ("help", "help-2", "why", "how-so")]
    search = re.compile(identity_pattern(links, f"{SITE}/forums/forum/bikes/")).search
    assert search("/forums/topic/help-2/page/3/")[1] == "help-2"
    assert search("/forums/users/ann/") is None


def test_a_sub_boards_name_may_run_over_several_segments():
    links = [f"{SITE}/forum/{name}/" for name in ("bikes", "boats")]
    search = re.compile(identity_pattern(links, f"{SITE}/", nested=True)).search
    assert search("/forum/bikes/old/page/2/")[1] == "bikes/old"


def test_numbered_parameters_spell_a_boards_path():
    urls = [f"{SITE}/?do=list&p_1={name}" for name in ("garden", "kitchen", "shed")]
    search = re.compile(identity_pattern(urls, f"{SITE}/", nested=True)).search
    assert (
        search("/?do=list&p_1=garden").groups() != search("/?do=list&p_1=garden&p_2=roses").groups()
    )


def test_an_ampersand_may_be_part_of_a_name_in_a_path():
    urls = [f"{SITE}/topic/{name}/" for name in ("this-&-that", "this-&-more", "other-things")]
    assert re.search(identity_pattern(urls, f"{SITE}/"), "/topic/a-&-b/")[1] == "a-&-b"
