"""Store the posts of pages that joined up with no thread's first page before the walk ended."""

from collections import defaultdict
from collections.abc import Sequence

from forumspider.breadth.hauls import Onlooker, site_mark
from forumspider.breadth.spool import Slot, Spool
from forumspider.entry import entry_on
from forumspider.pages import titles
from forumspider.pages.document import Document
from forumspider.pages.records import Page, Post, ThreadRow
from forumspider.store.groups import in_groups
from forumspider.store.records import ThreadRecord
from forumspider.visits.backlog import Backlog
from forumspider.visits.context import Context
from forumspider.visits.frontier import Frontier
from forumspider.visits.keeping import PostKeeper
from forumspider.visits.sightings import Sightings

_CHUNK = 500


class Watchful(Frontier):
    """Notes which posts were read in their place."""

    def __init__(self) -> None:
        self.read: set[int] = set()

    def learn(self, thread: ThreadRecord, posts: Sequence[Post]) -> None:
        self.read.update(map(site_mark, posts))


class Strays:
    """Their threads stay owed, so that the next crawl fills the gaps and sets the order right."""

    def __init__(self, context: Context, onlooker: Onlooker, spool: Spool, read: set[int]) -> None:
        self._context, self._onlooker, self._spool, self._read = context, onlooker, spool, read
        self._pages: defaultdict[str, dict[frozenset[int], Slot]] = defaultdict(dict)

    def note(self, page: Page, document: Document, slot: Slot) -> None:
        # "Next thread" may serve another thread under this one's id, and a permalink has none.
        declared = document.tree.css_first("link[rel=canonical]")
        url = declared and document.link(declared.attrs.get("href"))
        if url and (key := self._context.reader.thread_key(url)):
            slot = slot._replace(url=url)
        elif not (key := page.key):
            return
        self._pages[key].setdefault(frozenset(map(site_mark, page.posts)), slot)

    async def store(self) -> None:
        keys = [key for key, pages in self._pages.items() if not all(map(self._is_read, pages))]
        for some in in_groups(keys, _CHUNK):
            known = await self._context.ledger.threads_by_key(some)
            for key in some:
                thread = known.get(key) or await self._unlisted(key)
                if thread and thread.owed:
                    await self._keep(thread, key)

    def _is_read(self, marks: frozenset[int]) -> bool:
        return marks <= self._read

    async def _unlisted(self, key: str) -> ThreadRecord | None:
        """A thread that no list has shown. It must name its board: a blog's article has none."""
        context = self._context
        # On a later visit, its posts might be stored already, under another key.
        if context.ledger.visit > 1 or any(marks & self._read for marks in self._pages[key]):
            return None
        document = self._spool.get(min(self._pages[key].values(), key=lambda one: len(one.url)))
        page, row = self._onlooker.read(document), entry_on(context.reader, document)
        is_one_post = page.parts or (page.posts and page.posts[0].url == page.url)
        if not isinstance(row, ThreadRow) or not page.board or not page.title or is_one_post:
            return None
        board = context.ledger.boards.note(page.board)
        if not context.scope.wants(board):
            return None
        row.title = page.title
        await Sightings(context, Backlog(context)).address(row, board)
        return (await context.ledger.threads_by_key([row.key])).get(row.key)

    async def _keep(self, thread: ThreadRecord, key: str) -> None:
        context = self._context
        documents = (self._spool.get(slot) for slot in self._pages[key].values())
        pages = [(self._onlooker.read(one), context.time_of(one)) for one in documents]
        pages = [(page, at) for page, at in pages if page.posts and _is_of(page, thread)]
        keeper = PostKeeper(context.ledger, thread, context.span, context.report)
        await keeper.load()
        keeper.begin(keeper.alignment.top)
        for page, at in sorted(pages, key=lambda pair: _ending(pair[0])):
            fresh = [post for post in page.posts if self._is_new(post, keeper)]
            if not fresh:
                continue
            kept = await keeper.keep(fresh, page.url, at)
            thread.marks = []
            thread.trimmed |= kept.trimmed
            await context.ledger.write(thread, posts=kept.posts, feed=kept.feed)

    def _is_new(self, post: Post, keeper: PostKeeper) -> bool:
        if (mark := site_mark(post)) in self._read:
            return False
        self._read.add(mark)
        return keeper.alignment.find(post, 0) is None


def _is_of(page: Page, thread: ThreadRecord) -> bool:
    return page.title is None or titles.stem(thread.title) in page.title


def _ending(page: Page) -> str:
    """By its last post, as the first may be repeated on every page."""
    time = page.posts[-1].time
    return time.at.isoformat() if time else ""
