from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from forumspider.commands._base import PlainCommand, complain
from forumspider.commands._filters import add_filters, selection
from forumspider.failures import BadArgument


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[SITE...] [-o FILE] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-o",
            "-O",
            "--output",
            metavar="FILE",
            default="report.html",
            help="default: report.html",
        )
        add_filters(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.output import replacing, standard_output
        from forumspider.overview.report import report

        path = Path(opts.output).expanduser()
        if opts.output != "-" and path.suffix.lower() not in (".html", ".htm"):
            problem = f"-o {opts.output} is no web page: name one such as report.html."
            raise BadArgument(problem)
        opts.site = [*args, *(opts.site or ())]
        with self.store() as store:
            page = report(store, selection(store, opts), _in_words(opts), datetime.now())
        with standard_output() if opts.output == "-" else replacing(path) as file:
            file.write(page.encode())
        if opts.output != "-":
            complain(f"The report is in {path}")


def _in_words(opts: Namespace) -> str:
    given = {
        "board": " or ".join(opts.board or ()),
        "author": opts.author,
        "a date from": opts.since,
        "a date until": opts.until,
    }
    words = [f"{name} {value}" for name, value in given.items() if value]
    return ", ".join(words + ["the deleted among them"] * opts.deleted)
