"""Recognise a stored thread under a new key, by its opening post."""

from forumspider.failures import PageError
from forumspider.pages.document import Document
from forumspider.pages.records import Page
from forumspider.store.records import ThreadRecord
from forumspider.visits.backlog import Backlog, Job
from forumspider.visits.context import Context
from forumspider.visits.fetching import is_missing
from forumspider.visits.ids import FORMERLY, follows_title, has_sitewide_id, opening_keys
from forumspider.visits.sightings import readdress

_HASH_LENGTH = 10


class Renames:
    def __init__(self, context: Context, backlog: Backlog) -> None:
        self._context, self._backlog, self._ledger = context, backlog, context.ledger

    async def hand_over(self, new: ThreadRecord, document: Document, page: Page) -> bool:
        """If the page is a stored thread's, that one takes the new key and is read in its stead."""
        if not self._may_be_stored(new):
            return False
        if not page.posts or (keys := opening_keys(page.posts[0]))[0] in new.keys:
            return False
        found = await self._ledger.threads_by_key(keys)
        key = next((key for key in keys if key in found and found[key].id != new.id), None)
        if key is None or not await self._has_left(old := found[key], new, page):
            return False
        async with self._backlog.looking_up([key]) as found:
            old = found.get(key, old)
            self._move(old, new)
            self._context.fetcher.keep(old.route, document)
            self._backlog.failed.discard(old.id)
            self._backlog.add(Job(old, listed=True))
            await self._ledger.write(old, new)
        return True

    def _may_be_stored(self, new: ThreadRecord) -> bool:
        """A key that is no serial number may be its latest post's, and change with each reply."""
        site, key = self._ledger.site, new.keys[0]
        is_serial = key.isdecimal() and len(key) < _HASH_LENGTH
        is_update = site.closed > 0 and not is_serial
        return bool(site.edition) or is_update or follows_title(key, new.title)

    async def _has_left(self, old: ThreadRecord, new: ThreadRecord, page: Page) -> bool:
        """A thread that was posted twice opens alike too, but is still at its own address."""
        try:
            document = await self._context.fetcher.take(old.route)
        except PageError as error:
            if is_missing(error):
                return True
            raise
        there = self._context.read_thread(document)
        if not there.posts or there.key in new.keys:
            return True
        theirs, ours = there.posts[0], page.posts[0]
        if set(opening_keys(theirs)).isdisjoint(opening_keys(ours)):
            return True
        return has_sitewide_id(ours) and ours.native_id == theirs.native_id

    def _move(self, old: ThreadRecord, new: ThreadRecord) -> None:
        key, former = new.keys[0], old.keys[0]
        with self._ledger.recounting(old):
            old.alias_of = None
            old.listed, old.board_id = new.listed, new.board_id or old.board_id
        old.keys = [key, *old.keys[1:], FORMERLY + former]
        readdress(old, new.url, new.route)
        old.title, old.parts, old.noticed, old.owed = new.title, new.parts, new.noticed, True
        old.whole |= old.swept < self._context.sweep
        old.swept = max(old.swept, self._context.sweep)
        if old.whole or len(old.marks) < 2:
            old.marks = []
        with self._ledger.recounting(new):
            new.alias_of, new.keys, new.owed = key, [], False
