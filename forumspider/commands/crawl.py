"""Scrapy's `crawl`, ending with the crawl's own exit code."""

from argparse import ArgumentParser, Namespace
from pathlib import PurePath
from typing import TYPE_CHECKING, cast

from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from scrapy.settings import default_settings
from scrapy.utils.conf import arglist_to_dict

from forumspider import settings
from forumspider.commands._base import complain, spare_the_collector
from forumspider.commands._scrapy import CommandOnScrapy
from forumspider.failures import CRASHED, BadArgument

if TYPE_CHECKING:
    from forumspider.spiders.base import VisitSpider

_ARGUMENTS = (
    "site=URL or sites=FILE, and any of timezone, profile, boards, topic, since, until, rate,"
    " cookies, login, archive and full; for watch also budget, total_budget, priority and longest"
)
_EXPORTS_ONLY = (".parquet", ".mbox", ".html")


class Command(CommandOnScrapy, crawl.Command):
    requires_crawler_process = True

    def syntax(self) -> str:
        return "board_forum | watch | breadth_first [-a NAME=VALUE...] [options]"

    def long_desc(self) -> str:
        return f"{self.short_desc()}. For example: crawl board_forum -a site=URL -o posts.jsonl"

    def add_general_options(self, parser: ArgumentParser) -> None:
        crawl.Command.add_options(self, parser)
        for option, words in {
            "-a": _ARGUMENTS,
            "-o": "add new and changed posts to FILE (.jsonl, .csv, .json or .xml)",
            "-O": "the same in a fresh FILE; an earlier one is kept under a dated name",
        }.items():
            parser._option_string_actions[option].help = words

    def process_options(self, args: list[str], opts: Namespace) -> None:
        try:
            crawl.Command.process_options(self, args, opts)
        except UsageError:
            for feed in (*(opts.output or ()), *(opts.overwrite_output or ())):
                if PurePath(feed).suffix.lower() in _EXPORTS_ONLY:
                    cure = f"crawl without it, then run `forumspider export -o {feed}`"
                    raise UsageError(f"A crawl cannot write {feed}: {cure}.") from None
            raise
        # An easy slip for -a profile=FILE, and Scrapy would overwrite that file with timings.
        if opts.profile and not opts.profile.endswith((".prof", ".cprofile", ".pstats")):
            opts.spargs.setdefault("profile", opts.profile)
            opts.profile = None

    def complete_argument(self, args: list[str]) -> list[str]:
        return [] if args else self._spider_names()

    def check_words(self, args: list[str]) -> None:
        names = self._spider_names()
        if not args or (names and args[0] not in names):
            site = next((word for word in args if "://" in word), "URL")
            raise BadArgument(
                f"Name a spider ({', '.join(names)}), as in: crawl board_forum -a site={site}"
            )
        if len(args) > 1:
            raise BadArgument(
                f"{args[1]!r} is not understood: give arguments as -a NAME=VALUE (-a site=URL)."
            )

    def execute(self, args: list[str], opts: Namespace) -> None:
        _check_amounts(arglist_to_dict(opts.set))
        process = self.crawler_process
        assert process is not None
        crawler = self._create_crawler(args[0])
        process.crawl(crawler, **opts.spargs)
        spare_the_collector()
        process.start()
        spider = cast("VisitSpider | None", crawler.spider)
        if process.bootstrap_failed or spider is None or spider.outcome is None:
            self.exitcode = CRASHED
            return
        self.exitcode = int(spider.outcome)
        if spider.message and (
            crawler.settings["LOG_FILE"] or not crawler.settings.getbool("LOG_ENABLED")
        ):
            complain(spider.message)


def _check_amounts(given: dict[str, str]) -> None:
    for name, value in given.items():
        default = getattr(settings, name, getattr(default_settings, name, None))
        is_amount = type(default) in (int, float) and not name.endswith("_ENABLED")
        if is_amount and not value.strip().replace(".", "", 1).isdecimal():
            raise BadArgument(f"-s {name}={value} is not understood: give a number, 0 or more.")
