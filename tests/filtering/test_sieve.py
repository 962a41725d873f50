import pytest

from forumspider.filtering.lead import Lead
from forumspider.filtering.shapes import CREDIT, Shapes, Yield
from forumspider.filtering.sieve import Sieve
from forumspider.filtering.traps import is_growing

SITE = "https://example.org"


@pytest.fixture
def sieve():
    return Sieve([SITE], strict=True)


def lead(sieve, target):
    return Lead(SITE + target, sieve=sieve)


def show(sieve, pages, links=()):
    for target, content in pages.items():
        sieve.compare(SITE + target, hash(content), links)


def claim(sieve, url):
    return sieve.claim(url, url)


def test_spellings_of_one_url_are_one(sieve):
    first = f"{SITE}/read.php?b=2&a=%7E"
    assert claim(sieve, first) is None
    assert claim(sieve, first) is None, "a retry passes"
    assert claim(sieve, "http://www.example.org/read.php?a=~;b=2") == ("other spelling", first)
    assert claim(sieve, f"{first}&PHPSESSID=abc") == ("session id", first)
    assert claim(sieve, f"{SITE}/read.php?b=2&a=~&s=12") is None


def test_a_parameter_that_never_matters_is_learned(sieve):
    for n in range(4):
        show(sieve, {f"/read?t={n}": f"thread {n}"})
    for n in range(3):
        assert sieve.copy(lead(sieve, "/read?t=3&from=9")) is None
        show(sieve, {f"/read?t={n}&from={n}": f"thread {n}"})
    assert sieve.copy(lead(sieve, "/read?t=3&from=9")) == "idle parameter"
    assert sieve.copy(lead(sieve, "/read?t=4&from=9")) is None, "that thread was not read"
    assert sieve.copy(lead(sieve, "/read?t=4")) is None


def test_a_parameter_that_once_selects_content_is_never_dropped(sieve):
    show(sieve, {"/read?t=50": "long", "/read?t=50&n=2": "its second page"})
    for n in range(20):
        show(sieve, {f"/read?t={n}": n, f"/read?t={n}&n={n + 2}": n})
    assert sieve.copy(lead(sieve, "/read?t=1&n=99")) is None


def test_pages_past_the_end_do_not_condemn_the_pager(sieve):
    for n in range(20):
        show(sieve, {f"/read?t={n}": n, **{f"/read?t={n}&page={p}": n for p in (1, 2, 3, 4)}})
    show(sieve, {"/read?t=50": "long"})
    assert sieve.copy(lead(sieve, "/read?t=50&page=2")) is None
    assert sieve.copy(lead(sieve, "/read?t=50&page=1")) == "idle parameter"


def test_one_stand_in_for_missing_threads_does_not_condemn_the_id(sieve):
    show(sieve, {f"/read?t={n}": "the front page" for n in range(20)})
    assert sieve.copy(lead(sieve, "/read?t=99")) is None


def test_a_session_id_is_known_by_how_it_behaves(sieve):
    links = [f"{SITE}/{page}?k7=9f8e7d6c5b" for page in ("a", "b", "c", "d")]
    show(sieve, {"/?k7=1a2b3c4d5e": "home", "/?k7=2b3c4d5e6f": "home"}, links)
    assert claim(sieve, f"{SITE}/a?k7=9f8e7d6c5b") is None
    assert claim(sieve, f"{SITE}/a?k7=0a1b2c3d4e")[0] == "session id"


def test_a_token_in_every_link_that_selects_content_is_no_session_id(sieve):
    links = [f"{SITE}/{page}?club=9f8e7d6c5b" for page in ("a", "b", "c", "d")]
    show(sieve, {"/?club=9f8e7d6c5b": "ours", "/?club=0a1b2c3d4e": "theirs"}, links)
    assert claim(sieve, f"{SITE}/a?club=9f8e7d6c5b") is None
    assert claim(sieve, f"{SITE}/a?club=0a1b2c3d4e") is None


def test_a_barren_shape_loses_its_budget_and_can_win_it_back(sieve):
    for n in range(CREDIT):
        assert sieve.trap(lead(sieve, f"/gallery/{n}")) is None
        sieve.count(lead(sieve, f"/gallery/{n}"), Yield.NOTHING)
    verdicts = [sieve.trap(lead(sieve, f"/gallery/{n}")) for n in range(1000)]
    assert set(verdicts) == {"barren shape", None} and verdicts.count(None) < 10
    assert sieve.trap(lead(sieve, "/topic/1")) is None
    sieve.count(lead(sieve, "/gallery/1000"), Yield.NEW)
    assert sieve.trap(lead(sieve, "/gallery/1001")) is None


def test_names_share_a_shape_and_kinds_of_page_do_not():
    shapes = Shapes()
    names = ["".join(letters) for letters in zip("abcdefghijklmnopq", "z" * 17, strict=True)]
    assert [shapes.of(f"{SITE}/tag/{name}") for name in names][-2:] == ["/tag/*"] * 2
    assert shapes.of(f"{SITE}/?topic=1.0") == shapes.of(f"{SITE}/?topic=22.15")
    assert shapes.of(f"{SITE}/?topic=1.0") != shapes.of(f"{SITE}/?topic=1.msg5")


@pytest.mark.parametrize(
    ("target", "growing"),
    [
        ("/a/b/a/b/a/b/a/b/", True),
        ("/login?next=%2Flogin%3Fnext%3D%25252F", True),
        ("/forum/forum/forum/", False),
        ("/t/1/1/1/1/1", False),
        ("/t/1/posts.json?" + "&".join(f"post_ids[]={n}" for n in range(300)), False),
    ],
)
def test_growing_paths(target, growing):
    assert is_growing(SITE + target) == growing
