"""Bring what is stored into line with a new address, reader, zone or scope.

The site's record changes last, so a visit that ends early does all this again.
"""

from zoneinfo import ZoneInfo

from msgspec.structs import replace

from forumspider.engines.api import rerouting
from forumspider.pages.reader import Reader
from forumspider.routes import Route
from forumspider.store.records import ListState, ThreadRecord
from forumspider.visits.arrival import Arrival
from forumspider.visits.ids import site_key
from forumspider.visits.ledger import Ledger

_SCOPE = ("boards", "topic", "since", "until")


async def amend(ledger: Ledger, arrival: Arrival) -> None:
    site, reader = ledger.site, arrival.opening.reader
    old, new = site.arguments, arrival.arguments
    changed = {name for name in {*old, *new} if old.get(name) != new.get(name)}
    if site.reader is not None:
        if site.closed != site.visits:
            await _recount(ledger)
        if arrival.relearned:
            await _rekey(ledger, reader)
            site.lists_have_login_box, site.start_votes = False, 0
        if "topic" in changed & old.keys():
            await _drop_topic(ledger)
        if changed.intersection(_SCOPE) & old.keys():
            await _widen(ledger)
        if "timezone" in changed and "timezone" not in old:
            await _give_zone(ledger, ZoneInfo(new["timezone"]))
        # Only the pages can tell how another profile reads them, or which times were the zone's.
        if "profile" in changed or "timezone" in changed & old.keys():
            begin_sweep(ledger, required=True)
        if "archive" in changed & new.keys():
            begin_sweep(ledger, required=True)
        site.edition += arrival.relearned or "timezone" in changed & old.keys()
    keys = [site_key(reader.home), *site.keys, site_key(arrival.address)]
    site.keys, site.address = list(dict.fromkeys(keys)), arrival.address
    site.arguments, site.reader, site.home = new, reader.saved, reader.home


def begin_sweep(ledger: Ledger, *, required: bool = False) -> None:
    """A required sweep is carried on by every visit; another only by those that ask for one."""
    site = ledger.site
    if required or not site.sweeping:
        site.sweep, site.sweeping = ledger.visit, True
    site.must_sweep |= required


async def _recount(ledger: Ledger) -> None:
    """A store with no transactions may have got a killed visit's threads but not its tallies."""
    for board in ledger.boards:
        ledger.boards.update(board, threads=0, posts=0, threads_read=0)
    async for threads in ledger.every_thread():
        for thread in threads:
            ledger.boards.tally(thread, 1)


async def _rekey(ledger: Ledger, reader: Reader) -> None:
    """Let the new reader find the stored boards and threads, at the forum's present home."""
    old, new = _folder(ledger.site.home), _folder(reader.home)
    if not ledger.site.home.startswith(old) or _origin(old) == _origin(new):
        old = new

    def moved(route: Route) -> Route:
        url = route.url
        for before, after in ((old, new), (_origin(old), _origin(new))):
            if url.startswith(before):
                return replace(route, url=after + url[len(before) :])
        return route

    # Between a forum's JSON and its pages, no route carries over.
    reroute = rerouting(ledger.site.reader, reader)
    tree = ledger.boards
    for board in tree:
        url = moved(Route(board.url)).url
        paging = replace(board.paging, resume=None)
        route = reroute(url) if reroute else moved(board.route)
        tree.update(board, url=url, route=route, paging=paging)
        if key := reader.board_key(url):
            tree.rekey(board, key)
    async for threads in ledger.every_thread():
        for thread in threads:
            thread.url, thread.route = moved(Route(thread.url)).url, moved(thread.route)
            thread.marks = [replace(mark, route=moved(mark.route)) for mark in thread.marks]
            thread.parts = {part: moved(route) for part, route in thread.parts.items()}
            if reroute:
                thread.route, thread.marks = reroute(thread.url), []
            if thread.keys and (key := reader.thread_key(thread.url)):
                thread.keys = [key, *thread.keys[1:]]
        await ledger.write(*threads)


async def _drop_topic(ledger: Ledger) -> None:
    async for threads in ledger.every_thread():
        judged = (thread for thread in threads if thread.relevance is not None)
        await ledger.write(*(replace(thread, relevance=None) for thread in judged))
    ledger.site.focus = None


async def _widen(ledger: Ledger) -> None:
    """What a narrower scope left out is owed again. The new scope may well skip it again."""
    async for threads in ledger.every_thread():
        await ledger.write(*filter(_reopen, threads))
    for board in ledger.boards:
        ledger.boards.update(board, skipped=None)
        if board.paging.cut or board.paging.resume:
            ledger.boards.update(board, paging=ListState(), owed=True)
    ledger.site.lists = {key: state for key, state in ledger.site.lists.items() if not state.cut}


def _reopen(thread: ThreadRecord) -> bool:
    if not thread.skipped and not thread.trimmed:
        return False
    if thread.trimmed:
        thread.marks, thread.whole = [], True
    thread.owed, thread.skipped, thread.trimmed = True, None, False
    return True


async def _give_zone(ledger: Ledger, zone: ZoneInfo) -> None:
    async for threads in ledger.every_thread():
        for thread in threads:
            async for posts in ledger.posts(thread):
                zoned = [
                    replace(post, time=replace(post.time, at=post.time.at.replace(tzinfo=zone)))
                    for post in posts
                    if post.time and post.time.at.tzinfo is None
                ]
                await ledger.write(posts=zoned)


def _origin(url: str) -> str:
    return "/".join(url.split("/")[:3]) + "/"


def _folder(url: str) -> str:
    return max(url.partition("?")[0].rpartition("/")[0] + "/", _origin(url), key=len)
