import pytest

from forumspider.filtering.noise import likely_noise, plain_noise

SITE = "https://example.org"


@pytest.mark.parametrize(
    ("target", "kind"),
    [
        ("/ucp.php?mode=logout&sid=0123", "action"),
        ("/index.php?action=markasread;sa=all", "action"),
        ("/index.php?option=com_users&task=user.logout", "action"),
        ("/index.php?logout/", "action"),
        ("/viewtopic.php?t=1&unwatch=topic", "action"),
        ("/subscription.php?do=addsubscription&t=1", "action"),
        ("/ratethread.php?tid=1&rating=5", "action"),
        ("/forum/logout/", "action"),
        ("/users/sign_out", "action"),
        ("/posting.php?mode=quote&p=1", "quote"),
        ("/member.php?u=3", "profile"),
        ("/wp-login.php", "login"),
        ("/adclick.php?id=3", "advert"),
    ],
)
def test_a_command_is_dropped_even_if_a_reader_chose_it(target, kind):
    assert plain_noise(SITE + target) == kind


@pytest.mark.parametrize(
    "target",
    [
        "/forums/topic/login-problems/",
        "/forums/topic/print/",
        "/forums/topic/logout/",
        "/general/logout",
        "/forums/forum/reports/",
        "/forum/vote",
        "/forum/logout-5/",
        "/t/delete/12",
        "/topic/12/subscribe",
        "/threads/log-out.12/",
        "/index.php?threads/logout.12/",
        "/index.php?/topic/12-logout/",
        "/showthread.php?12-Logout",
        "/index.php?qa=12&qa_1=report",
        "/forum/register.html",
        "/viewtopic.php?t=1&start=20&sk=t&sd=a",
        "/post.php?id=3",
        "/t/12/posts.json?post_ids[]=1&post_ids[]=2",
        "/api/discussions?filter[tag]=print&sort=-lastPostedAt&page[offset]=20&include=user",
        "/api/topic/12/login?page=2",
    ],
)
def test_what_may_be_a_board_or_thread_is_not(target):
    assert plain_noise(SITE + target) is None


@pytest.mark.parametrize(
    ("target", "label", "kind"),
    [
        ("/threads/a.1/watch", "", "action"),
        ("/posts/1/react?reaction_id=1", "", "action"),
        ("/index.php?hash=0a1b&mark=forums", "", "action"),
        ("/x/7?_wpnonce=0a1b", "", "action"),
        ("/?user-logout.htm", "", "action"),
        ("/?post-delete-12.htm", "", "action"),
        ("/?lang=de", "", "action"),
        ("/x/7", "Mark all forums read", "action"),
        ("/x/7", "退出", "action"),
        ("/viewtopic.php?t=1&view=print", "", "print"),
        ("/read.php?2,15,printview,page=1", "", "print"),
        ("/posts/1/quote", "", "quote"),
        ("/?board=1.0;sort=views", "", "sort"),
        ("/members/ann.3/", "", "profile"),
        ("/showthread.php?tid=1&action=lastpost", "", "jump"),
        ("/files/plan.PDF", "", "file"),
        ("/topic/how-to-print-and-vote/", "How to print and vote", None),
        ("/viewforum.php?f=2&start=25", "2", None),
    ],
)
def test_a_link_that_was_merely_found_is_judged_by_all_its_words(target, label, kind):
    assert likely_noise(SITE + target, label, frozenset()) == kind


def test_the_words_of_the_forums_own_address_mean_nothing():
    assert likely_noise(f"{SITE}/members/topic/1", "", frozenset({"members"})) is None
