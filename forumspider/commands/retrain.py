"""`forumspider retrain`: train the cold start on the forums in the store."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from forumspider.commands._base import PlainCommand
from forumspider.console.text import printable


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[options] [TRACE.csv ...]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            default=Path("cold-start.json"),
            metavar="FILE",
            help="where to write the weights (default: %(default)s)",
        )

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.scheduling.units import DAY
        from forumspider.simulation.first_pages import samples
        from forumspider.simulation.retraining import file_samples, retrain
        from forumspider.simulation.stored import stored_trace

        if args:
            found = file_samples(map(Path, args))
        else:
            with self.store() as store:
                found = [
                    sample
                    for site in list(store.sites())
                    for sample in samples(site.id, stored_trace(store, site.id, precision=DAY))
                ]
        print(printable(retrain(found, opts.output)))
        print(f"To use them: forumspider crawl watch -s FORUM_COLD_START={opts.output}")
