from forumspider.pages.records import Listing
from forumspider.visits.changes import differs


def row(link):
    return Listing(posts=4, last_link=link)


def test_a_last_post_link_may_tell_which_list_page_its_row_stands_on():
    assert not differs(row("/t?id=7&list=0#p5778"), row("/t?id=7&list=30#p5778"))
    assert differs(row("/t?id=7&list=0#p5778"), row("/t?id=7&list=0#p5779"))


def test_a_position_on_the_page_is_no_posts_id():
    assert differs(row("/t?id=7&page=1#5"), row("/t?id=7&page=2#5"))
