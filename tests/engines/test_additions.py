from msgspec.structs import replace

from forumspider.engines.additions import with_engine
from forumspider.engines.reading import read_page
from forumspider.engines.registry import shipped
from forumspider.pages.profile import PostRule, Profile
from tests.support.stock_themes import StockSite

PHPBB = shipped("phpbb")
RULE = PostRule(record="div.post", body="div.content", author="dt", time="time")
LEARNED = Profile(thread_id=(r"/talk/(\d+)",), posts=(RULE,))


def blended(*changes):
    thread = StockSite("phpbb", *changes).thread
    return with_engine(LEARNED, PHPBB, [read_page(thread, LEARNED)])


def test_the_engines_posts_go_with_learned_lists():
    assert blended() == replace(LEARNED, posts=PHPBB.posts)


def test_learned_posts_that_read_more_gain_only_the_extras():
    [rule] = blended(("strong>", "b>")).posts
    assert (rule.author, rule.edit_note) == ("dt", PHPBB.posts[0].edit_note)
