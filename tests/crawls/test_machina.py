"""A live django-machina forum, crawled and then updated."""

import pytest

from tests.support.forum import next_day
from tests.support.forum.seeding import GUESTS
from tests.support.machina import Machina


@pytest.fixture
def machina(tmp_path):
    with Machina(tmp_path / "machina", timezone="America/New_York") as machina:
        yield machina


def test_crawl_and_updates(crawler, machina):
    forum = machina.forum
    first = crawler.crawl(machina.url, timezone="America/New_York")
    assert first.code == 0, first.output
    assert not machina.differences(first.records)
    assert not [page for page in machina.pages if "/member/" in page or "/accounts/" in page]

    machina.clear_log()
    quiet = crawler.crawl(machina.url)
    assert (quiet.code, quiet.records) == (0, []), quiet.output
    assert len(machina.pages) <= 2

    new = next_day(forum)
    renamed, moved = forum.threads[103], forum.threads[105]
    forum.rename(renamed)
    forum.move(moved, next(board for board in forum.open_boards if board is not moved.board))
    new += [forum.reply(renamed, author=GUESTS[0]), forum.reply(moved, "")]
    machina.sync()
    update = crawler.crawl(machina.url)
    assert update.code == 0, update.output
    assert not machina.differences(update.records, set(new) & set(machina.public_posts))
    assert not machina.differences(crawler.export().records)


def test_a_full_crawl_finds_edits_and_deletions(crawler, machina):
    assert crawler.crawl(machina.url).code == 0
    edited, deleted = machina.forum.threads[110].posts[1:3]
    machina.forum.edit(edited)
    machina.forum.delete(deleted)
    machina.sync()
    full = crawler.crawl(machina.url, full=1)
    assert full.code == 0, full.output
    assert not machina.differences(full.records, [edited])
    assert not machina.differences(crawler.export().records)
