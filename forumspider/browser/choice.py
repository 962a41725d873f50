"""Plain or rendered, for each kind of page: plain first, the browser where that shows less."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from forumspider.browser.addresses import Address
from forumspider.browser.doubts import Doubts, shows_more, shows_the_same
from forumspider.browser.frames import frame_urls, with_frames
from forumspider.browser.memory import KINDS, PageKind, Rendering
from forumspider.browser.signs import has_script_pager, has_scripts, needs_scripts
from forumspider.failures import CrawlError, Outcome, PageError
from forumspider.filtering.lead import Lead
from forumspider.opening import Opening
from forumspider.pages.document import Document, Fetch
from forumspider.pages.records import Page
from forumspider.routes import Route

logger = logging.getLogger(__name__)

Learn = Callable[[], Awaitable[Opening]]
TRIALS = 2
_UNREAD = (Outcome.NOT_A_FORUM, Outcome.LOGIN_NEEDED)


class Choice:
    """`mode` is the setting FORUM_RENDER."""

    def __init__(self, memory: Rendering, mode: str, plain: Fetch, render: Fetch) -> None:
        self.memory, self._mode, self._plain, self._render = memory, mode, plain, render
        self._doubts: Doubts | None = None
        self._met: list[Document] | None = None
        """The pages of the lesson that is under way."""
        self._first_pages: list[Document] = []
        """Fetched before a lesson, which will use it without asking again."""
        self._trying = asyncio.Lock()
        self._has_browser = mode != "never"

    async def fetch(self, route: Route) -> Document:
        kind = self._doubts.kind_of(route.url) if self._doubts else "home"
        if self._is_rendered(route, kind):
            document = await self._render(route)
        else:
            document = await self._fetch_plain(route)
            if self._doubts and self._may_switch(kind) and not isinstance(route, Lead):
                document = await self._second_look(route, document) or document
        if self._met is not None:
            self._met.append(document)
        elif not self._first_pages:
            self._first_pages.append(document)
        return document

    def restore(self, opening: Opening) -> Opening:
        self._doubts = Doubts(opening.reader)
        return opening

    async def learn(self, learn: Learn, forget: Callable[[], None]) -> Opening:
        """`forget` drops the pages that `learn` would otherwise use again."""
        memory = self.memory
        self._doubts, self._met = None, list(self._first_pages)
        if memory.rendered:
            memory.rendered, self._met = list(KINDS), []
            forget()
        try:
            opening = self.restore(await self._climb(learn, forget))
            if not memory.rendered and await self._any_shows_more():
                opening = self.restore(await self._again(learn, forget, rendered=True))
            if memory.rendered and self._mode == "auto":
                await self._spare_the_browser()
            return opening
        finally:
            self._met = None

    def _is_rendered(self, route: Route, kind: PageKind) -> bool:
        if self._mode != "auto":
            return self._mode == "always"
        if route.steps or kind in self.memory.rendered:
            return True
        return bool(self.memory.rendered) and not Address.parse(route.url).is_url

    async def _fetch_plain(self, route: Route) -> Document:
        document = await self._plain(route)
        return await with_frames(document, self._plain) if self.memory.framed else document

    async def _climb(self, learn: Learn, forget: Callable[[], None]) -> Opening:
        """Plain, then with frames, then rendered, then by clicks alone."""
        memory = self.memory
        try:
            return await learn()
        except CrawlError as error:
            if error.outcome not in _UNREAD:
                raise
            failure, met = error, list(self._met or ())
        if not memory.rendered and not memory.framed and any(map(frame_urls, met)):
            memory.framed = True
            try:
                return await self._again(learn, forget, rendered=False)
            except CrawlError as error:
                if error.outcome not in _UNREAD:
                    raise
            memory.framed, met = False, list(self._met or ())
        if self._mode == "auto" and not memory.rendered and any(map(has_scripts, met)):
            is_needed = any(map(needs_scripts, met))
            try:
                if is_needed or failure.outcome is Outcome.NOT_A_FORUM:
                    logger.info("The plain pages show no forum: trying a browser.")
                    return await self._again(learn, forget, rendered=True)
            except CrawlError as error:
                if error.outcome is Outcome.BROWSER_MISSING and not is_needed:
                    raise failure from None
                failure = error
        if failure.outcome is Outcome.NOT_A_FORUM and any(
            way.leads_to == "url" for way in memory.ways.values()
        ):
            memory.trusts_urls = False
            memory.ways.clear()
            return await self._again(learn, forget, rendered=True)
        raise failure

    async def _again(self, learn: Learn, forget: Callable[[], None], *, rendered: bool) -> Opening:
        self.memory.rendered = list(KINDS) if rendered else []
        self._doubts, self._met = None, []
        forget()
        return await learn()

    def _may_switch(self, kind: PageKind) -> bool:
        memory = self.memory
        # Lists state how long their threads are, so they are read while threads are in doubt.
        open_kinds = {kind, "thread"} - {*memory.settled, *memory.rendered}
        return self._mode == "auto" and any(
            memory.trials.get(k, 0) < TRIALS for k in KINDS if k in open_kinds
        )

    async def _any_shows_more(self) -> bool:
        assert self._doubts is not None
        met = [one for one in self._met or () if self._mode == "auto" and self._is_scripted(one)]
        # A last page has no next link either, so those that have one are heard first.
        pages = [(document, self._read(document)) for document in met]
        for document, page in pages:
            if await self._try_browser(Route(document.url), document, page):
                return True
        return False

    async def _second_look(self, route: Route, document: Document) -> Document | None:
        assert self._doubts is not None
        # Most pages are whole threads, and that is quicker to tell than whether they have scripts.
        if self._doubts.is_known_whole(document) or not self._is_scripted(document):
            return None
        if not self._doubts.is_worth_reading(document):
            return None
        return await self._try_browser(route, document, self._read(document))

    def _is_scripted(self, document: Document) -> bool:
        return (
            self._doubts is not None and has_scripts(document) and self._doubts.concerns(document)
        )

    def _read(self, document: Document) -> Page:
        assert self._doubts is not None
        page, kind = self._doubts.read(document), self._doubts.kind_of(document.url)
        if page.next and kind not in self.memory.settled:
            self.memory.settled = [*self.memory.settled, kind]
        return page

    async def _try_browser(self, route: Route, document: Document, page: Page) -> Document | None:
        """The rendered page, if it shows more. Its kind is rendered from then on."""
        assert self._doubts is not None
        memory, kind = self.memory, self._doubts.kind_of(document.url)
        if kind in memory.settled or not self._doubts.falls_short(document, page):
            return None
        async with self._trying:
            if kind in memory.rendered:
                return await self._render(route)
            if not self._has_browser or memory.trials.get(kind, 0) >= TRIALS:
                return None
            rendered = await self._render_if_possible(route, has_script_pager(document))
            if rendered and shows_more(self._doubts.read(rendered), page):
                logger.info("Scripts show more of each %s page, so a browser will read them.", kind)
                memory.rendered = [*memory.rendered, kind]
                return rendered
            if rendered:
                memory.trials[kind] = memory.trials.get(kind, 0) + 1
        return None

    async def _render_if_possible(self, route: Route, needed: bool) -> Document | None:
        try:
            return await self._render(route)
        except PageError:
            return None
        except CrawlError as error:
            if error.outcome is not Outcome.BROWSER_MISSING or needed:
                raise
            logger.warning("Scripts may show more of %s. %s", route.url, error)
            self._has_browser = False
            return None

    async def _spare_the_browser(self) -> None:
        """A kind is fetched plainly if its longest page reads the same that way."""
        doubts, memory = self._doubts, self.memory
        assert doubts is not None
        pages = [(one.url, doubts.read(one)) for one in self._met or () if doubts.concerns(one)]
        pages.sort(key=lambda pair: (not pair[1].next, -len(pair[1].posts or pair[1].threads)))
        for kind in KINDS:
            samples = [pair for pair in pages if doubts.kind_of(pair[0]) == kind]
            samples = [pair for pair in samples if pair[1].type != "other"]
            if samples and await self._is_plain(*samples[0]):
                memory.rendered = [other for other in memory.rendered if other != kind]

    async def _is_plain(self, url: str, rendered: Page) -> bool:
        assert self._doubts is not None
        if "#" in url or not Address.parse(url).is_url:
            return False
        try:
            return shows_the_same(rendered, self._doubts.read(await self._plain(Route(url))))
        except PageError:
            return False
