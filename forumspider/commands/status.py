from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from forumspider.commands._base import PlainCommand
from forumspider.failures import CrawlError, Outcome
from forumspider.store.protocols import Store
from forumspider.store.records import SiteRecord

if TYPE_CHECKING:
    from forumspider.fleet.health import Health

_SITES_SHOWN_WITH_BOARDS = 5


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[SITE...] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--site", action="append", default=[], metavar="ADDRESS", help="only this site")
        add("--boards", action="store_true", help="list boards, however many sites there are")
        add("--json", action="store_true", help="everything, as one JSON document")
        add("--workers", action="store_true", help="only the workers, backlog and failing sites")
        add("--check", action="store_true", help="the same; exit 3 on a dead worker or stale site")
        add("--stale", default="1d", metavar="SPAN", help="when a site counts as stale (1d)")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.corpus.naming import find_site
        from forumspider.fleet.health import fleet_health
        from forumspider.fleet.health_text import complaint
        from forumspider.fleet.identity import this_process
        from forumspider.watching.wishes import parse_span

        stale_after = parse_span("--stale", opts.stale.strip() or "?") or 0
        with self.store() as store:
            named = [find_site(store, name) for name in (*args, *opts.site)]
            asker = this_process(node=self.settings["FORUM_NODE"])
            health = fleet_health(store, asker, stale_after, named)
            sites = None if opts.workers or opts.check else named or list(store.sites())
            if opts.json:
                _print_json(store, sites, health)
            else:
                _print_text(store, sites, health, opts.boards)
        if opts.check and (message := complaint(health)):
            raise CrawlError(Outcome.PARTIAL, message)


def _print_json(store: Store, sites: list[SiteRecord] | None, health: "Health") -> None:
    import json

    from msgspec import to_builtins

    from forumspider.corpus.status import site_status

    statuses = {} if sites is None else {"sites": [site_status(store, site) for site in sites]}
    print(json.dumps(to_builtins({"store": store.location, **statuses, "fleet": health}), indent=2))


def _print_text(
    store: Store, sites: list[SiteRecord] | None, health: "Health", boards: bool
) -> None:
    from forumspider.corpus.status import site_status
    from forumspider.corpus.status_text import LEGEND, site_lines
    from forumspider.fleet.health_text import health_lines

    print(f"Store: {store.location}")
    boards = boards or len(sites or ()) <= _SITES_SHOWN_WITH_BOARDS
    for site in sites or ():
        print("", *site_lines(site_status(store, site), boards=boards), sep="\n")
    if sites:
        print(f"\n{LEGEND if boards else 'Name a site, or add --boards, to see its boards.'}")
    elif not health.sites:
        print("It holds no site yet: begin with `forumspider crawl board_forum -a site=URL`.")
    if sites is None or health.is_watched or len(health.sites) > 1:
        print("", *health_lines(health), sep="\n")
