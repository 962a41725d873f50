from argparse import ArgumentParser, Namespace

from forumspider.commands._base import PlainCommand
from forumspider.commands._filters import refuse_unknown_options

_SITES_SHOWN_WITH_BOARDS = 5


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[SITE...] [options]"

    def short_desc(self) -> str:
        return "Show what is stored, what is still to fetch and what is out of reach"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--site", action="append", default=[], metavar="ADDRESS", help="only this site")
        add("--boards", action="store_true", help="list boards, however many sites there are")
        add("--json", action="store_true", help="everything, as one JSON document")

    def execute(self, args: list[str], opts: Namespace) -> None:
        import json

        from msgspec import to_builtins

        from forumspider.corpus.naming import find_site
        from forumspider.corpus.status import site_status
        from forumspider.corpus.status_text import LEGEND, site_lines

        refuse_unknown_options(args)
        with self.store() as store:
            sites = [find_site(store, name) for name in (*args, *opts.site)] or list(store.sites())
            statuses = (site_status(store, site) for site in sites)
            if opts.json:
                everything = {"store": store.location, "sites": to_builtins(list(statuses))}
                print(json.dumps(everything, indent=2))
                return
            print(f"Store: {store.location}")
            boards = opts.boards or len(sites) <= _SITES_SHOWN_WITH_BOARDS
            for status in statuses:
                print("", *site_lines(status, boards=boards), sep="\n")
        if not sites:
            print("It holds no site yet: begin with `forumspider crawl board_forum -a site=URL`.")
        else:
            print(f"\n{LEGEND if boards else 'Name a site, or add --boards, to see its boards.'}")
