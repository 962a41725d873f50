"""From how each visit went, and why the crawl stopped, to one exit code and one sentence."""

from collections import Counter
from dataclasses import dataclass, field

from forumspider.failures import CrawlError, Outcome
from forumspider.visits.report import Report


@dataclass
class Verdict:
    error: CrawlError | None = None
    """What ended the whole crawl."""
    crashed: bool = False
    interrupted: bool = False
    limit: str | None = None
    """The setting that closed the spider."""
    limit_is_failure: bool = False
    _outcomes: Counter[Outcome] = field(default_factory=Counter)
    _last_message: str = ""

    def add(self, report: Report) -> None:
        if report.outcome is not None:
            self._outcomes[report.outcome] += 1
            self._last_message = report.message

    @property
    def outcome(self) -> Outcome:
        if self.error:
            return self.error.outcome
        if self.interrupted or self.limit_is_failure or len(self._outcomes) > 1:
            return Outcome.PARTIAL
        return next(iter(self._outcomes), Outcome.COMPLETE)

    @property
    def message(self) -> str:
        if self.error:
            return str(self.error)
        if self.interrupted:
            return "Interrupted, with all that was read stored; the same command goes on."
        sites = self._outcomes.total()
        unread = sites - self._outcomes[Outcome.COMPLETE]
        if sites > 1 and unread:
            return f"{unread:,} of {sites:,} sites were not read in full: the log names each cause."
        if self.limit_is_failure and not unread:
            return f"Too many pages failed ({self.limit}); the same command tries again."
        return self._last_message if unread else ""
