import pytest

from forumspider.browser.addresses import Address
from forumspider.learning.url_patterns import compiled, identity_pattern
from forumspider.urls import target_of, without_fragment

STARTS = ["http://f.test/", "http://f.test/forum.aspx?f=2", "http://f.test/#/room/7"]


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("clicks", [(), ("12",), ("3", "017", "450")])
@pytest.mark.parametrize("screen", [1, 12])
def test_an_address_spells_its_route(start, clicks, screen):
    address = Address(start, clicks, "thread" if clicks else "board", screen)
    assert Address.parse(without_fragment(f"{address}#post-5")) == address


@pytest.mark.parametrize("start", STARTS)
def test_the_learner_finds_the_identity_whatever_the_way(start):
    board = Address(start).child("board", "3")
    urls = [str(board.child("thread", number)) for number in ("450", "451", "12")]
    search = compiled(identity_pattern(urls, str(board))).search
    moved = board.child("board", "9").child("thread", "450").at_screen(2)
    assert search(target_of(str(moved)))[1] == "450"
    assert not search(target_of(str(board)))


@pytest.mark.parametrize("fragment", ["#", "#!", "#/", "#p12", "#post=4"])
def test_an_anchor_is_no_route(fragment):
    assert without_fragment(f"http://f.test/a{fragment}") == "http://f.test/a"
