"""`forumspider compare`: what board crawling gains over the breadth-first crawl."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from forumspider.commands._scrapy import CommandOnScrapy
from forumspider.commands._site_arguments import add_site_arguments, site_arguments
from forumspider.failures import BadArgument, Outcome

if TYPE_CHECKING:
    from forumspider.comparing.results import Comparison

BUDGET = 1000


class Command(CommandOnScrapy):
    requires_crawler_process = True

    def syntax(self) -> str:
        return "URL [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add_site_arguments(parser)
        add(
            "-o",
            "--output",
            type=Path,
            default=Path("comparison.html"),
            metavar="FILE",
            help="the report; the figures go beside it, as .json (default: %(default)s)",
        )
        add(
            "--budget",
            type=int,
            metavar="N",
            help=f"requests for each crawl (default: CLOSESPIDER_PAGECOUNT, or {BUDGET})",
        )

    def execute(self, args: list[str], opts: Namespace) -> None:
        import msgspec

        from forumspider.arguments import for_visit
        from forumspider.comparing.report import as_html, as_text
        from forumspider.console.text import printable
        from forumspider.output import replacing

        if len(args) != 1:
            raise BadArgument(
                "Name one forum, as in: forumspider compare https://forum.example.org/."
            )
        report, figures = _outputs(opts.output.expanduser())
        arguments = for_visit({**site_arguments("compare", opts.given), "site": args[0]})
        budget = self._budget(opts)
        # Both are opened first, so that no crawl is made in vain.
        with replacing(report) as html, replacing(figures) as json:
            comparison = self._compare(args[0], arguments, budget)
            html.write(as_html(comparison).encode())
            json.write(msgspec.json.encode(comparison) + b"\n")
        print(printable(as_text(comparison)))
        print(f"The report is in {report}, and its figures in {figures}.")
        if any(run.message for run in comparison.runs):
            self.exitcode = int(Outcome.PARTIAL)

    def _budget(self, opts: Namespace) -> int:
        budget: int | None = opts.budget
        if budget is None:
            budget = self.settings.getint("CLOSESPIDER_PAGECOUNT") or BUDGET
        if budget < 1:
            raise BadArgument(
                f"--budget {budget} allows no request; give a number such as {BUDGET}."
            )
        return budget

    def _compare(self, address: str, arguments: dict[str, str], budget: int) -> "Comparison":
        from forumspider.comparing.spider import CompareSpider

        with TemporaryDirectory(prefix="forumspider-compare-") as folder:
            self.settings.setdict({"HTTPCACHE_DIR": folder, "CLOSESPIDER_PAGECOUNT": 0}, "cmdline")
            return self.result_of(CompareSpider, address, arguments, budget, Path(folder))


def _outputs(report: Path) -> tuple[Path, Path]:
    if report.suffix.lower() not in (".html", ".htm"):
        raise BadArgument(f"-o {report} is no web page; name one such as report.html.")
    return report, report.with_suffix(".json")
