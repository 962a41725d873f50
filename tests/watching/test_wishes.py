from forumspider.visits.boards import BoardTree
from forumspider.watching.wishes import Wishes
from tests.support.records import board


def test_priorities_pass_down_to_sub_boards():
    tree = BoardTree(
        [
            board("a", name="Tips, Tricks"),
            board("b", name="Old", parent_id="a"),
            board("c", name="New", parent_id="a"),
            board("d", name="Chat"),
        ]
    )
    wishes = Wishes.parse({"priority": "tips,  tricks = 3, OLD:0.5,Gone=2", "longest": "90 min"})
    assert wishes.priorities(tree) == {"a": 3, "b": 0.5, "c": 3}
    assert wishes.unfound(tree) == ["gone"]
    assert wishes.longest == 5400
