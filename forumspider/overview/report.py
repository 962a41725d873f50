"""The page: each site's sections and, where there are several sites, a table of them all."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from forumspider.corpus.naming import site_name
from forumspider.corpus.status import SiteStatus, site_status
from forumspider.overview import content, crawling
from forumspider.overview.activity import count
from forumspider.overview.parts import note
from forumspider.overview.timeline import timeline
from forumspider.reporting.markup import Content, Html, table, tag
from forumspider.reporting.page import page, style_of
from forumspider.store.protocols import Store
from forumspider.store.queries import Selection
from forumspider.store.records import SiteRecord

SITES_IN_FULL = 20


def report(store: Store, selection: Selection, filters: str, now: datetime) -> str:
    """`filters` says in words which posts were selected, if not all."""
    wanted = {*selection.sites} or {site_id for site_id, _ in selection.boards}
    sites = [site for site in store.sites() if not wanted or site.id in wanted]
    statuses = {site.id: site_status(store, site) for site in sites}
    sites.sort(key=lambda site: -statuses[site.id].counts.posts)
    made = f"Report of {now:%Y-%m-%d}."
    if filters:
        made += f" It counts only posts with {filters}; completeness and cost are the whole site's."
    full = [
        _site(store, site, statuses[site.id], selection, made if len(sites) == 1 else "", number)
        for number, site in enumerate(sites[:SITES_IN_FULL])
    ]
    style = style_of(__package__)
    if len(sites) == 1:
        return page(f"Report on {site_name(sites[0])}", full, style=style)
    listed = _sites([statuses[site.id] for site in sites]) if sites else note("The store is empty.")
    return page("Forum report", tag("h1", "Forum report"), note(made), listed, full, style=style)


def _sites(statuses: Sequence[SiteStatus]) -> Content:
    rows = (
        (
            tag("a", one.name, href=f"#site-{number}") if number < SITES_IN_FULL else one.name,
            "complete" if one.complete else "not complete",
            f"{one.counts.posts:,}",
            f"{one.counts.downloaded:,}",
        )
        for number, one in enumerate(statuses)
    )
    cut = f"The {SITES_IN_FULL} largest follow in full; --site gives any other."
    shown = table(("Site", "State", "Posts", "Threads read"), rows, words=2)
    return shown, note(cut) if len(statuses) > SITES_IN_FULL else None


def _site(
    store: Store, site: SiteRecord, status: SiteStatus, selection: Selection, made: str, number: int
) -> Html:
    posts = store.queries.posts(replace(selection, sites=(site.id,)))
    activity = count(post for _, post in posts)
    line, places = timeline(activity.days), content.Places(store, site.id, activity)
    written: Content = tag("p", "No post was selected.")
    if activity.posts:
        written = (
            content.totals(activity, places.boards),
            content.over_time(activity, line),
            content.hours_of_the_week(activity, site.arguments.get("timezone")),
            places.busiest_boards(),
            places.busiest_threads(),
        )
    runs = store.runs(site.id, crawling.RUNS_COUNTED)
    return tag(
        "article",
        tag("h1", site_name(site)),
        note(f"Posts from {line.first} to {line.last}. " if line else "", made),
        written,
        crawling.completeness(status),
        crawling.cost(runs, watched=store.schedule(site.id) is not None),
        id=f"site-{number}",
    )
