"""Draw whatever a recipe says."""

from tests.support.forum.themes.base import Theme
from tests.support.forum.themes.medley import clutter, frame, lists, posts
from tests.support.forum.themes.medley.hand import Hand


class Medley(Theme):
    def __init__(self, recipe):
        self.recipe = recipe

    def frame(self, pen, heading, board, content):
        hand = Hand(pen, self.recipe)
        above, below = clutter.boxes(hand, "top"), clutter.boxes(hand, "end")
        return frame.frame(hand, heading, board, content, above, below)

    def boards(self, pen, category, boards):
        return lists.boards(Hand(pen, self.recipe), category, boards)

    def threads(self, pen, rows, name_boards):
        return lists.threads(Hand(pen, self.recipe), [row.thread for row in rows])

    def posts(self, pen, thread, page, first):
        return posts.page(Hand(pen, self.recipe), thread, page, first)

    def pager(self, pen, page, pages):
        return frame.pager(Hand(pen, self.recipe), page, pages)
