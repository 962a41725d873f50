"""`forumspider simulate`: replay a posting history through the scheduler."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from forumspider.commands._base import PlainCommand
from forumspider.failures import BadArgument

if TYPE_CHECKING:
    from forumspider.simulation.trace import Trace


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[options] TRACE.csv | SITE"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--budget",
            type=float,
            metavar="N",
            help="requests an hour, on average over the span (default: one for each board)",
        )
        parser.add_argument(
            "--steady",
            action="store_true",
            help="give every day the same budget, as a site's own budget does in watch",
        )
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")
        parser.add_argument("--plot", type=Path, metavar="FILE", help="a .png, .svg or .pdf chart")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.simulation.comparison import Comparison
        from forumspider.simulation.plot import check_plot, plot_delays

        if len(args) != 1:
            raise BadArgument("Name one trace file, or the address of a site in the store.")
        if opts.plot:
            check_plot(opts.plot)
        comparison = Comparison(self._trace(args[0]), opts.budget, steady=opts.steady)
        print(comparison.as_json() if opts.json else comparison.as_text())
        if opts.plot:
            plot_delays(comparison.delays, opts.plot)

    def _trace(self, source: str) -> "Trace":
        from forumspider.arguments import names_a_file
        from forumspider.simulation.stored import site_trace
        from forumspider.simulation.trace_file import read_trace

        if names_a_file(source, ".csv", ".tsv"):
            return read_trace(Path(source).expanduser())
        with self.store() as store:
            return site_trace(store, source)
