"""How one visit gets its pages: as a guest or a member, plainly or through the browser."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.http.cookies import CookieJar

from forumspider.browser.choice import Choice
from forumspider.browser.memory import KINDS, Rendering
from forumspider.browser.signs import needs_scripts
from forumspider.failures import BadArgument, PageError
from forumspider.fetching.answers import WallError
from forumspider.fetching.fetcher import Fetcher
from forumspider.fetching.guest import request_for
from forumspider.filtering.lead import Lead, is_guess
from forumspider.logins.guests import WallWatch
from forumspider.middlewares.url_filter import screen
from forumspider.opening import Opening
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.store.records import SiteRecord
from forumspider.visits.options import Options

if TYPE_CHECKING:
    from forumspider.browser.renderer import Renderer
    from forumspider.browser.site import Site
    from forumspider.logins.session import Session

MODES = ("auto", "always", "never")

_sessions: "WeakKeyDictionary[Crawler, dict[str, tuple[object, Session]]]" = WeakKeyDictionary()


class SiteAccess:
    def __init__(self, crawler: Crawler, fetcher: Fetcher) -> None:
        self._crawler, self._fetcher = crawler, fetcher
        self._choice: Choice | None = None
        self._session: Session | None = None
        self._walls = WallWatch()
        self._renderer: Renderer | None = None
        self._rendered_for: object = None
        self._begun: object = None
        self._timezone: str | None = None
        self._hosts: set[str] = set()

    def begin(self, options: Options, saved: str | None) -> bool:
        begun, self._begun = self._begun, (options.cookies, options.login, saved)
        self._timezone = options.timezone
        if begun == self._begun:
            return False
        mode = str(self._crawler.settings.get("FORUM_RENDER")).lower()
        if mode not in MODES:
            raise BadArgument(f"FORUM_RENDER must be one of {', '.join(MODES)}.")
        earlier, self._session = self._session, self._session_for(options)
        if self._session is not earlier:
            self._fetcher.guest.jar = self._session.jar if self._session else CookieJar()
        if self._choice is None or saved is not None:
            self._choice = Choice(Rendering.load(saved), mode, self._fetcher.fetch, self._render)
            self._renderer = None
        return self._session is not earlier or bool(self._choice.memory.rendered)

    async def open(
        self, opener: Callable[[], Awaitable[Opening]], forget: Callable[[], None], learns: bool
    ) -> Opening:
        assert self._choice is not None
        self._walls.is_forum = not learns
        if learns:
            opening = await self._choice.learn(opener, forget)
        else:
            opening = self._choice.restore(await opener())
        self._walls.begin_reading(opening.reader)
        return opening

    def remember_in(self, site: SiteRecord) -> None:
        site.rendering = self._choice.memory.saved() if self._choice else None
        self._walls.remember_in(site)

    async def fetch(self, route: Route) -> Document:
        fetch = self._choice.fetch if self._choice else self._fetcher.fetch
        if self._session is None:
            document = await fetch(route)
            return document if is_guess(route) else self._walls.check(route, document)
        return await self._session.fetch(route, fetch, self._as_guest, self._log_in)

    def render_all_if(self, first: Document) -> bool:
        """For a look at one page, with no reader to tell its kind. True if that changed."""
        assert self._choice is not None
        memory = self._choice.memory
        is_shell = needs_scripts(first) and not first.tree.css_first("a[href*='/'], a[href*='?']")
        if "home" in memory.rendered or not (memory.rendered or is_shell):
            return False
        memory.rendered = list(KINDS)
        return True

    def _session_for(self, options: Options) -> "Session | None":
        """`watch` visits every minute, and must not log in each time."""
        if not options.cookies and not options.login:
            return None
        from forumspider.logins.session import Session

        files = [Path(name) for name in (options.cookies, options.login) if name]
        source = [(file, file.stat().st_mtime_ns if file.exists() else 0) for file in files]
        sessions = _sessions.setdefault(self._crawler, {})
        known, session = sessions.get(options.site, (None, None))
        if session is None or known != source or session.has_ended:
            session = Session(
                options.site, self._fetcher.guest.host, options.cookies, options.login
            )
            sessions[options.site] = source, session
        return session

    async def _as_guest(self, route: Route) -> Document:
        if self._renderer is not None:
            from forumspider.browser.renderer import Renderer

            visitor = replace(self._site(), logged_in=False, storage=None)
            return await Renderer(visitor, Rendering()).render(route)
        fetcher = Fetcher(self._crawler, route.url)
        fetcher.guest = replace(self._fetcher.guest, jar=CookieJar())
        return await fetcher.fetch(route)

    async def _log_in(self) -> None:
        from forumspider.browser.steps import log_in

        session, site = self._session, self._site()
        assert session is not None and session.login is not None
        await log_in(site, session.login.route, session.name)
        session.storage = site.storage

    async def _render(self, route: Route) -> Document:
        from forumspider.browser.renderer import Renderer

        if isinstance(route, Lead):
            screen(self._crawler, request_for(route, self._fetcher.guest))
        assert self._choice is not None
        memory = self._choice.memory
        # Tabs of an earlier session hold its storage, so a new one gets new tabs.
        purpose = self._session and self._session.edition, memory.trusts_urls
        if self._renderer is None or purpose != self._rendered_for:
            self._renderer, self._rendered_for = Renderer(self._site(), memory), purpose
        self._hosts.add(urlsplit(route.url).hostname or "")
        try:
            return await self._renderer.render(route)
        except PageError as error:
            if isinstance(error, WallError) or error.is_passing:
                # The fetcher tells a page's trouble from the whole site's.
                await self._fetcher.fetch(Route(route.url.partition("#")[0]))
            if error.url == route.url:
                raise
            raise PageError(route.url, error.reason, error.status, error.outcome) from error

    def _site(self) -> "Site":
        from forumspider.browser.pool import pool_of
        from forumspider.browser.site import Site

        scripts = pool_of(self._crawler).scripts
        site = Site(self._crawler, self._fetcher.guest, scripts, self._timezone, hosts=self._hosts)
        if session := self._session:
            site.logged_in, site.storage, site.secrets = True, session.storage, session.secrets
            self._hosts |= session.hosts
        return site
