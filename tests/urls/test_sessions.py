import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumspider.urls import SessionIds
from forumspider.urls.sessions import session_parameters

TOKEN = "0f3a9c1b7d2e4f5a6b8c9d0e1f2a3b4c"


@pytest.mark.parametrize(
    ("url", "clean"),
    [
        (f"/v.php?sid={TOKEN}", "/v.php"),
        (f"/v.php?s={TOKEN}&t=1#p2", "/v.php?t=1#p2"),
        (f"/?PHPSESSID={TOKEN};topic=3.0", "/?topic=3.0"),
        (f"/t.jsp;jsessionid={TOKEN}?t=1", "/t.jsp?t=1"),
        ("/story.php?sid=1234", "/story.php?sid=1234"),
        ("/find?s=internationalisation", "/find?s=internationalisation"),
    ],
)
def test_known_session_ids_go_and_content_stays(url, clean):
    assert SessionIds().strip(url) == clean


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.from_regex(r"[a-q]{1,5}=[a-z0-9.]{0,6}", fullmatch=True), max_size=4),
    st.integers(0, 4),
    st.sampled_from("&;"),
)
def test_a_session_id_leaves_no_trace_wherever_it_stands(pairs, place, separator):
    pairs = [pair for pair in pairs if not pair.startswith("cfid")]
    marked = [*pairs[:place], f"zz={TOKEN}", *pairs[place:]]
    clean = "/f.php" + (f"?{separator.join(pairs)}" if pairs else "")
    assert SessionIds(["zz"]).strip(f"/f.php?{separator.join(marked)}") == clean


def test_a_token_in_every_link_is_a_session_under_any_name():
    links = [f"/{page}.php?id={n}&visit=k3x9q2w7" for page in "abc" for n in range(4)]
    assert session_parameters(links) == ["visit"]


def test_random_thread_ids_are_no_session():
    links = [f"/read.php?t=k3x9q2w{n}" for n in range(30)] + ["/", "/list.php?f=1"]
    assert session_parameters(links) == []
