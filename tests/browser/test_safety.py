import pytest

from forumspider.browser.safety import is_deed, may_send


@pytest.mark.parametrize(
    "label",
    ["Like", "♥ Like (3)", "Report this post", "Log out [ann]", "Löschen", "退出", "▲ Upvote"],
)
def test_labels_that_change_something(label):
    assert is_deed(label)


@pytest.mark.parametrize(
    "label", ["Next", "Load more", "I like my new lathe", "Report from the fair"]
)
def test_titles_and_pagers_do_not(label):
    assert not is_deed(label)


@pytest.mark.parametrize(
    ("method", "target", "body", "allowed"),
    [
        ("GET", "/api/topics/12?page=2", "", True),
        ("GET", "/t/i-like-my-lathe/12", "", True),
        ("GET", "/posts/12/like", "", False),
        ("GET", "/index.php?action=logout", "", False),
        ("POST", "/graphql", '{"query": "query { thread(id: 1) { likes } }"}', True),
        ("POST", "/graphql", '[{"query": "mutation Seen { seen(id: 1) }"}]', False),
        ("POST", "/ajax.php", "action=loadPosts&page=2", True),
        ("POST", "/ajax.php", "action=deletePost&page=2", False),
        ("POST", "/forum.aspx", "__EVENTTARGET=ctl00%24btnVote&page=2", False),
        ("POST", "/topics/timings", "page=1", False),
        ("POST", "/api/x7", '{"choice": 2}', False),
        ("DELETE", "/api/posts/1", "", False),
        ("PUT", "/api/list", "", False),
    ],
)
def test_only_reading_requests_go_out(method, target, body, allowed):
    assert may_send(method, f"http://f.test{target}", body, pressed=True, familiar=False) is allowed
