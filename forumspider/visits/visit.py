"""One pass over one site, from its arguments to its outcome."""

import asyncio
from collections.abc import Mapping
from datetime import datetime

from msgspec.structs import replace

from forumspider import __version__
from forumspider.failures import CrawlError, Outcome, PageError
from forumspider.pages.records import BoardRow, ThreadRow
from forumspider.store.records import Batch, RunRecord, SiteRecord
from forumspider.visits.amending import amend, begin_sweep
from forumspider.visits.arrival import Approach, Arrival
from forumspider.visits.context import Context
from forumspider.visits.crawl import BoardCrawl
from forumspider.visits.fetching import Fetcher, Stopped
from forumspider.visits.frontier import Frontier
from forumspider.visits.ledger import Ledger
from forumspider.visits.options import remember
from forumspider.visits.ports import PageItem, Ports
from forumspider.visits.recognition import check_recognition
from forumspider.visits.report import Report
from forumspider.visits.scope import Scope
from forumspider.visits.span import Span

_COUNTS = ("pages", "boards", "threads", "new_posts", "changed_posts", "deleted_posts", "files")
_VERDICTS = {
    Outcome.UNREACHABLE: ("Unreachable", "check the address, or try again later"),
    Outcome.BLOCKED: ("Blocked", "ask the forum's owner to let this crawler in"),
    Outcome.LOGIN_NEEDED: ("Login needed", "give the cookies of a member who is logged in"),
    Outcome.NOT_A_FORUM: ("Not a forum", "give the address of a page that lists boards or threads"),
}


class Visit:
    """`arguments` are the spider's, but with a profile file's text in place of its path."""

    keeps_to_entry = True
    """An address within the forum narrows the crawl."""
    goes_on = "the same command goes on"

    def __init__(
        self,
        arguments: Mapping[str, str],
        ports: Ports,
        frontier: Frontier | None = None,
        spider: str = "board_forum",
    ) -> None:
        self._arguments, self._ports, self._spider = arguments, ports, spider
        self._frontier = frontier or Frontier()
        self.report = Report(address=arguments.get("site", ""))
        self._fetcher = Fetcher(ports, self.report)
        self._context: Context | None = None
        self._run: RunRecord | None = None
        self._limit: str | None = None
        self._boards_before: str | None = None
        self._topic: tuple[str, ...] = ()

    def stop(self, reason: str) -> None:
        """Fetch no more, since a limit that the user set is reached. That is no failure."""
        self._limit = self._limit or reason
        self._fetcher.stopped = True

    async def run(self) -> Report:
        """A site's failure is told by the outcome. A cancelled visit sets its own, too."""
        try:
            await self._visit()
            self._judge()
        except Stopped:
            self._judge(self._limit)
        except CrawlError as error:
            self._end(error.outcome, str(error))
        except PageError as error:
            cause, cure = _VERDICTS.get(error.outcome, _VERDICTS[Outcome.UNREACHABLE])
            self._end(error.outcome, f"{cause}: {error.url} ({error.reason}); {cure}.")
        except asyncio.CancelledError:
            self._judge(self._limit or "interrupted")
            await self._record_end()
            raise
        await self._record_end()
        return self.report

    async def cover(self, context: Context, entry: BoardRow | ThreadRow | None) -> None:
        """The crawl itself. Another kind of crawl overrides this."""
        if self._topic and not isinstance(entry, ThreadRow):
            from forumspider.topics.crawl import TopicCrawl

            await TopicCrawl(context, self._topic, self._ports.model).run(entry)
        else:
            await BoardCrawl(context).run(entry)

    async def _visit(self) -> None:
        started_at = self._ports.now()
        approach = Approach(self._arguments, self._ports, self._fetcher)
        try:
            arrival = await approach.arrive(check_start=self._frontier.reads_starts)
        finally:
            if approach.known:
                self._begin_run(approach.known, started_at)
        context = self._context = await self._prepare(arrival, started_at)
        self._topic = arrival.options.topic
        self._explain(arrival)
        await self.cover(context, arrival.opening.entry)
        if archive := self._fetcher.archive:
            await archive.fetch_files(self.report, self._fetcher.check, arrival.options.full)

    async def _prepare(self, arrival: Arrival, started_at: datetime) -> Context:
        site, reader, ports = arrival.site, arrival.opening.reader, self._ports
        self._begin_run(site, started_at)
        ledger = await Ledger.open(ports.memory, site)
        self._boards_before = site.arguments.get("boards")
        if arrival.relearned:
            await check_recognition(ledger, self._fetcher, reader, "profile" in self._arguments)
        await amend(ledger, arrival)
        self._note_access(site)
        if arrival.options.full:
            begin_sweep(ledger)
        if arrival.options.archive:
            self._open_archive(ledger)
        await ledger.write(run=self._run)
        return Context(
            reader=reader,
            fetcher=self._fetcher,
            ledger=ledger,
            scope=Scope(ledger.boards, reader, arrival.options.boards),
            span=Span(arrival.options),
            frontier=self._frontier,
            report=self.report,
            now=ports.now,
            width=ports.width,
            sweep=site.sweep if arrival.options.full or site.must_sweep else 0,
        )

    def _note_access(self, site: SiteRecord) -> None:
        if self._ports.access:
            self._ports.access.remember_in(site)

    def _open_archive(self, ledger: Ledger) -> None:
        if self._ports.archive is None:
            return
        archive = self._ports.archive(ledger.site, bool(ledger.forgotten))
        # Only on the user's word: on another machine the remembered folder is empty too.
        if "archive" in self._arguments and ledger.visit > 1 and archive.is_empty():
            begin_sweep(ledger, required=True)
            self.report.notes.append("The archive was empty, so every page was asked for again.")
        self._fetcher.begin_archive(archive)

    def _begin_run(self, site: SiteRecord, started_at: datetime) -> None:
        self.report.site_id = site.id
        if self._frontier.records_run:
            self._run = RunRecord(
                id=f"{started_at:%Y%m%dT%H%M%S.%f}-{site.visits + 1}",
                spider=self._spider,
                version=__version__,
                arguments=dict(self._arguments),
                started_at=started_at,
            )

    def _explain(self, arrival: Arrival) -> None:
        notes, entry = self.report.notes, arrival.opening.entry
        if entry is not None and self.keeps_to_entry:
            what = "thread" if isinstance(entry, ThreadRow) else "board and its sub-boards"
            notes.append(
                f"The address is within the forum, so this crawl covers only that {what};"
                f" for the whole forum, give site={arrival.opening.reader.home}"
            )
        for name in ("boards", "topic", "since", "until"):
            if name in arrival.arguments:
                notes.append(
                    f"The crawl is narrowed by {name}={arrival.arguments[name]}, which is"
                    f" remembered; -a {name}= clears it and fetches the rest."
                )
        if arrival.relearned and "profile" not in self._arguments:
            notes.append("The forum's layout or address has changed, so it was learned afresh.")

    def _judge(self, stopped: str | None = None) -> None:
        report = self.report
        report.stopped = stopped
        if stopped and not self._limit:
            self._end(Outcome.PARTIAL, f"The crawl was interrupted; {self.goes_on}.")
        elif report.failed:
            first, count = report.failed[0], len(report.failed)
            pages = "1 page" if count == 1 else f"{count} pages"
            self._end(
                Outcome.PARTIAL,
                f"{pages} could not be read ({first.url}: {first.reason});"
                " the same command tries again.",
            )
        else:
            self._end(Outcome.COMPLETE, "")
        if self._limit and stopped:
            report.notes.append(f"The crawl stopped early ({stopped}); {self.goes_on}.")
        if not stopped:
            report.pages_expected, report.threads_expected = report.pages, report.threads

    def _end(self, outcome: Outcome, message: str) -> None:
        self.report.outcome, self.report.message = outcome, message

    async def _record_end(self) -> None:
        report = self.report
        if report.outcome is None or report.outcome is Outcome.STORE_FAILURE:
            return
        run = self._run and replace(
            self._run,
            finished_at=self._ports.now(),
            outcome=report.outcome.name.lower(),
            message=report.message,
            stopped=report.stopped,
            counts={name: getattr(report, name) for name in _COUNTS}
            | {"failed": len(report.failed), "short": len(report.short)},
        )
        try:
            if self._context is not None:
                await self._close(self._context, run)
            elif run is not None and report.site_id is not None:
                await self._ports.memory.record(PageItem(Batch(site_id=report.site_id, run=run)))
        except CrawlError as error:
            self._end(error.outcome, str(error))

    async def _close(self, context: Context, run: RunRecord | None) -> None:
        site = context.ledger.site
        site.reader = context.reader.saved
        self._note_access(site)
        if self.report.outcome is Outcome.BAD_ARGUMENT:
            # A board that the forum does not have is not to be remembered.
            site.arguments = remember(site.arguments, {"boards": self._boards_before or ""})
        await context.ledger.close(run)
