"""Which plain pages are read a second time, to see whether a browser would show more."""

from types import SimpleNamespace

from forumspider.browser.doubts import FIRST_LOOKS, Doubts
from forumspider.pages.document import Document
from forumspider.pages.records import Listing, Page, ThreadRow
from forumspider.routes import Route


def lists_read(stated):
    def read_list(document):
        url = f"{document.url}/thread"
        row = ThreadRow(key=url, url=url, route=Route(url), title="A", listing=Listing(stated))
        return Page("board", document.url, threads=[row])

    reader = SimpleNamespace(thread_key=lambda url: None, board_key=str, read_list=read_list)
    doubts = Doubts(reader)
    pages = (Document(f"http://forum.test/{number}", "<p>") for number in range(40))
    return len([doubts.read(page) for page in pages if doubts.is_worth_reading(page)])


def test_lists_that_count_posts_are_all_read_so_that_no_thread_is_guessed_to_be_cut():
    assert lists_read(stated=5) == 40


def test_of_other_lists_only_the_first_few_are_read():
    assert lists_read(stated=None) == FIRST_LOOKS
