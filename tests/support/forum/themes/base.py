"""What a theme must draw. Every method takes a Pen and returns markup."""

from abc import ABC, abstractmethod
from html import escape

ADVERT = "Sharpen everything you own for half the price. Order before Sunday and get a free apron!"


class Theme(ABC):
    threaded = False
    """Whether each post has a page of its own, which `posts` then gets alone."""
    style = ""

    @abstractmethod
    def frame(self, pen, heading, board, content):
        """The body of any page. `board` is where the breadcrumbs lead."""

    @abstractmethod
    def boards(self, pen, category, boards):
        """A table of boards, under the name of `category` if there is one."""

    @abstractmethod
    def threads(self, pen, rows, name_boards):
        """One page of a thread list."""

    @abstractmethod
    def posts(self, pen, thread, posts, first):
        """One page of a thread. `first` is the number of its first post, from 1."""

    def pager(self, pen, page, pages):
        links = [
            f'<a href="{href}">{label}</a>' if href else f"<b>{label}</b>"
            for label, href in pen.page_links(page, pages)
        ]
        return f"<p>{pen.say('Page')}: {' '.join(links)}</p>" if links else ""


def each(template, items):
    return "".join(template.format(item) for item in items)


def description(board):
    return f"Questions, advice and stories about {escape(board.name.lower())}."


def flag(pen, row):
    """What stands before the title of a pinned or moved thread."""
    word = "Moved" if row.moved_at else "Pinned" if row.thread.pinned else None
    return f"{pen.say(word)}:" if word else ""


def signature(post):
    return escape(post.author.signature) if post.author else ""


def quote_header(pen, post):
    return f"{escape(post.quoted.name or pen.say('Guest'))} {pen.say('wrote')}:"


def edit_note(pen, post):
    return f"{pen.say('Last edited')}: {pen.time(post.edited_at)}" if post.edited_at else ""


def board_menu(pen, boards):
    """Nested lists of every board, for forums that have no index of them."""
    if not boards or pen.settings.home not in ("menu", "latest"):
        return ""
    items = (pen.link("board", board) + board_menu(pen, board.children) for board in boards)
    return f"<ul>{each('<li>{}</li>', items)}</ul>"
