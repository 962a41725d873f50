"""What the filters have learned during one walk over a site's links."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from forumspider.filtering import traps
from forumspider.filtering.duplicates import SAME_URL, Duplicates
from forumspider.filtering.lead import Lead
from forumspider.filtering.noise import ACTION, likely_noise
from forumspider.filtering.shapes import Budget, Shapes, Yield
from forumspider.urls import host_of
from forumspider.urls.wording import wording_of


class Sieve:
    """With `strict` off, it drops only actions, other sites, and URLs that were asked for."""

    def __init__(self, addresses: Iterable[str], strict: bool) -> None:
        """`addresses` are the forum's own, whose words mean nothing in its links."""
        addresses = list(addresses)
        self.strict = strict
        self.hosts = frozenset(map(host_of, addresses))
        self._familiar = frozenset(
            word for url in addresses for part in wording_of(url) for word in part
        )
        self._duplicates, self._shapes = Duplicates(), Shapes()
        self._budgets: defaultdict[str, Budget] = defaultdict(Budget)

    def noise(self, lead: Lead, url: str) -> str | None:
        """`url` is the lead's own, or one that it was redirected to."""
        if host_of(url) not in self.hosts:
            return "other site"
        kind = likely_noise(url, lead.label, self._familiar)
        if not self.strict:
            return kind if kind == ACTION else None
        return kind or ("advert" if lead.sponsored else None)

    def trap(self, lead: Lead) -> str | None:
        """Only for a strict sieve."""
        if lead.from_farm:
            return "link farm"
        if traps.is_calendar(lead.url):
            return "calendar"
        if lead.barren_run >= traps.BARREN_RUN:
            return "endless pager" if traps.is_paged(lead.url) else "dead end"
        budget = self._budget(lead.url)
        if (cause := budget.closed_for) and cause is not Yield.COPY and budget.probation.refuses():
            return str(cause.value)
        return None

    def copy(self, lead: Lead) -> str | None:
        """Why it is expected to show what another URL has."""
        if not self.strict:
            return None
        url = self._duplicates.canonical(lead.url)
        if self._duplicates.parameters.repeats(url, self._kind(url)):
            return "idle parameter"
        budget = self._budgets[self._shapes.of(url)]
        closed = budget.closed_for is Yield.COPY and budget.probation.refuses()
        return "copying shape" if closed else None

    def claim(self, url: str, owner: str) -> tuple[str, str] | None:
        """If another link than `owner` has asked for this page: the reason, and that link."""
        duplicates = self._duplicates
        first = duplicates.claim(duplicates.canonical(url) if self.strict else url, owner)
        if first is None:
            return None
        if not self.strict or url != owner or url == first:
            return SAME_URL, first
        has_session = duplicates.has_session(url) or duplicates.has_session(first)
        return "session id" if has_session else "other spelling", first

    def count(self, lead: Lead, result: Yield) -> None:
        if self.strict:
            self._budget(lead.url).count(result)

    def compare(self, url: str, content: int, links: Sequence[str]) -> None:
        """`content` stands for the page's posts or rows."""
        if self.strict:
            kind = self._kind(self._duplicates.canonical(url))
            self._duplicates.learn(url, kind, content, links)

    def _budget(self, url: str) -> Budget:
        return self._budgets[self._shapes.of(self._duplicates.canonical(url))]

    def _kind(self, canonical: str) -> str:
        return self._shapes.of(canonical.partition("?")[0])
