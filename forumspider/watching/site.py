"""One forum under watch: its polls, what they teach the scheduler, and its stored schedule."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, replace

from msgspec import DecodeError

from forumspider.console.summary import log_summary
from forumspider.console.text import counted, duration
from forumspider.failures import CrawlError, Outcome
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.scheduling.agenda import Agenda
from forumspider.scheduling.cold_start import ColdStart
from forumspider.scheduling.polls import Poll, Terms
from forumspider.scheduling.site import LONGEST_BACKOFF, SiteScheduler
from forumspider.scheduling.state import SiteSchedule
from forumspider.scheduling.units import MINUTE
from forumspider.store.records import Batch, SiteRecord
from forumspider.visits.boards import BoardTree
from forumspider.visits.ids import site_key
from forumspider.visits.options import REMEMBERED, remember
from forumspider.visits.ports import PageItem, Ports
from forumspider.visits.report import Report
from forumspider.visits.visit import Visit
from forumspider.watching import wishes
from forumspider.watching.catalogue import watched_address
from forumspider.watching.history import History
from forumspider.watching.polling import NO_BOARD, PollFrontier, Tap, findings_of
from forumspider.watching.ports import Runner
from forumspider.watching.wishes import Wishes

logger = logging.getLogger(__name__)

DEFAULT_BUDGET = 60
"""Home and list pages an hour; one for each board where there are more."""
SAVE_EVERY = 5 * MINUTE
AFTER_REFUSAL = 15 * MINUTE
REFUSALS = (Outcome.BLOCKED, Outcome.LOGIN_NEEDED, Outcome.NOT_A_FORUM, Outcome.BROWSER_MISSING)

Show = Callable[[Report], None]


@dataclass(frozen=True)
class Shared:
    """What all the sites of one watch have in common."""

    runner: Runner
    agenda: Agenda
    cold_start: ColdStart
    wishes: Mapping[str, str]
    """They hold for every site during this run, and are not remembered."""


class SiteWatch:
    """Its first visit is an ordinary crawl, with the given arguments and outside the budget."""

    scheduler: SiteScheduler

    def __init__(self, shared: Shared, arguments: Mapping[str, str], typed: str | None) -> None:
        """`typed` is an address on the same server as its user gave it, password and all."""
        self._typed = typed
        self.address = arguments["site"]
        self.site_id: str | None = None
        self.key = site_key(self.address)
        self._shared, self._memory = shared, shared.runner.memory
        self._given = {name: arguments[name] for name in arguments.keys() - {"site", *wishes.NAMES}}
        self._wishes = {name: arguments[name] for name in arguments.keys() & wishes.NAMES}
        self._saved_at = self._retry_at = self._retry_wait = 0.0
        self.unsaved = self.left_out = False
        self.limit: float = DEFAULT_BUDGET
        """The site's own budget."""

    @property
    def crawls_next(self) -> bool:
        return self.scheduler.is_new or bool(self._given)

    async def load(self) -> None:
        if site := await self._stored_site():
            self.site_id = site.id
            self._recognise(site)
        now = time.time()
        state = await self._stored_state() or SiteSchedule.blank(DEFAULT_BUDGET, now)
        if self._given:
            state.retry_at = 0.0  # They may be the cure.
        remembered = state.arguments | self._wishes
        self.unsaved = remembered != state.arguments
        state.arguments = {name: value for name, value in remembered.items() if value.strip()}
        self.scheduler = SiteScheduler(state, await self._terms(state), now)

    async def save(self) -> None:
        if self.site_id is not None:
            self._saved_at, self.unsaved = time.time(), False
            batch = Batch(site_id=self.site_id, schedule=self.scheduler.state.dump())
            await self._memory.record(PageItem(batch))

    async def poll(self, show: Show = lambda _: None) -> Report:
        """`show` is given the live report, as the visit begins."""
        began, state, crawls = time.time(), self.scheduler.state, self.crawls_next
        poll = Poll(home=True) if crawls else self.scheduler.poll(began)
        frontier = PollFrontier(poll, state, retries=began >= self._retry_at)
        tap, self.unsaved = Tap(self._memory), True
        if crawls:
            logger.info("Reading %s up to date.", self.address)
        report = await self._visit(frontier, tap, show, paid=not crawls)
        self.site_id = self.site_id or report.site_id
        if report.outcome is Outcome.STORE_FAILURE:
            raise CrawlError(report.outcome, report.message)
        read_some = report.outcome is Outcome.PARTIAL and report.pages > len(report.failed)
        if report.outcome is not Outcome.COMPLETE and not read_some:
            self._fail(poll, report)
        else:
            await self._learn(poll, frontier, tap, report)
            self._tell(report, time.time() - began, in_full=crawls)
        if crawls or state.failures or tap.threads or began - self._saved_at > SAVE_EVERY:
            await self.save()
        return report

    async def _visit(self, frontier: PollFrontier, tap: Tap, show: Show, *, paid: bool) -> Report:
        runner, report = self._shared.runner, Report(self.address)
        pays_for_all = self.scheduler.terms.pays_for_threads
        arguments = {"site": self.address, **self._given}
        try:
            async with runner.leased(self._typed or self.address) as leased:
                tap.memory = leased.memory
                ports = replace(leased, memory=tap)
                if paid and pays_for_all:
                    ports = self._paying(ports)
                visit = Visit(arguments, ports, frontier, spider="watch")
                show(report := visit.report)
                await runner.attend(visit, quiet=True)
        except CrawlError as error:
            report.outcome, report.message = error.outcome, str(error)
        except Exception:
            logger.exception("%s: a fault in forumspider itself.", self.address)
            report.outcome, report.message = None, "A fault in forumspider itself."
        if paid and not pays_for_all:
            for _ in range(max(report.list_pages, 1) + len(frontier.rereads)):
                self._shared.agenda.pay(self.key, time.time())
        return report

    def _paying(self, ports: Ports) -> Ports:
        async def fetch(route: Route) -> Document:
            now = time.time()
            await asyncio.sleep(self._shared.agenda.pay(self.key, now) - now)
            return await ports.fetch(route)

        return replace(ports, fetch=fetch)

    def _fail(self, poll: Poll, report: Report) -> None:
        # One board may be closed to us while the rest of the forum is not.
        refused = report.outcome in REFUSALS and (poll.home or self.scheduler.state.failures > 1)
        self.scheduler.fail(poll, report.message, time.time(), AFTER_REFUSAL if refused else 0)
        wait = duration(self.scheduler.due - time.time())
        logger.warning("%s: %s Next try in %s.", self.address, report.message, wait)

    async def _learn(self, poll: Poll, frontier: PollFrontier, tap: Tap, report: Report) -> None:
        state, now, crawled = self.scheduler.state, time.time(), self.crawls_next
        if state.failures:
            logger.info("%s answers again.", self.address)
        boards = set(frontier.words)
        if not boards or NO_BOARD in state.boards or tap.times.keys() - boards:
            boards.add(NO_BOARD)
        findings = findings_of(poll, frontier, tap, report, state, now)
        if crawled:
            findings.threads = ()
            await self._settle_in()
        self.scheduler.record(poll, findings, now)
        if crawled or boards != state.boards.keys():
            await self._meet(boards, now)
        if report.failed:
            self._retry_wait = min(max(2 * self._retry_wait, MINUTE / 2), LONGEST_BACKOFF)
            self._retry_at = now + self._retry_wait
        elif frontier.retries:
            self._retry_wait = 0.0

    async def _settle_in(self) -> None:
        """The store now remembers the given arguments, and knows the forum's true address."""
        self._given = {}
        if site := await self._stored_site():
            self.address = watched_address(site)

    def _recognise(self, site: SiteRecord) -> None:
        """Arguments that only repeat what is remembered call for no crawl, as at a restart."""
        same = remember(site.arguments, self._given) == site.arguments
        if same and self._given.keys() <= set(REMEMBERED):
            self._given = {}
        if site.lists:
            self.address = site.home
        elif site_key(site.address) != self.key:
            self._given["site"] = self.address

    async def _stored_site(self) -> SiteRecord | None:
        return await self._memory.recall(lambda store: store.site(self.key))

    async def _meet(self, boards: Set[str], now: float) -> None:
        assert self.site_id is not None
        state, history = self.scheduler.state, History(self._memory, self.site_id, now)
        if new := boards - state.boards.keys():
            await history.load()
        if not state.boards:
            history.teach_rhythm(state)
        activities = await history.activities(new, self._shared.cold_start)
        self.scheduler.set_boards(sorted(boards - new), activities, now)
        self.scheduler.set_terms(await self._terms(state), now)

    async def _stored_state(self) -> SiteSchedule | None:
        site_id = self.site_id
        text = site_id and await self._memory.recall(lambda store: store.schedule(site_id))
        try:
            return SiteSchedule.load(text) if text else None
        except DecodeError:
            logger.warning("%s: its schedule cannot be read, so it is made anew.", self.address)
            return None

    async def _terms(self, state: SiteSchedule) -> Terms:
        wished = Wishes.parse({**state.arguments, **self._shared.wishes})
        self.limit = wished.budget or max(DEFAULT_BUDGET, len(state.boards))
        return Terms(
            budget=self.limit,
            priorities=await self._priorities(wished) if state.boards else {},
            longest=wished.longest,
            pays_for_threads=bool(wished.budget or self._shared.agenda.purse),
        )

    async def _priorities(self, wished: Wishes) -> dict[str, float]:
        if not wished.priority or not (site_id := self.site_id):
            return {}
        tree = BoardTree(await self._memory.recall(lambda store: store.boards(site_id)))
        if "priority" not in self._shared.wishes:
            for name in wished.unfound(tree):
                logger.warning("%s has no board %r to give a priority.", self.address, name)
        return wished.priorities(tree)

    def _tell(self, report: Report, seconds: float, *, in_full: bool) -> None:
        if not in_full:
            report.notes.clear()  # They would be the same at every poll.
        if in_full or report.new_posts or report.changed_posts or report.failed:
            log_summary(report, seconds)
        if in_full:
            boards = counted(len(self.scheduler.state.boards), "board")
            logger.info("Watching %s: %s, %g requests an hour.", self.address, boards, self.limit)
