"""Scrapy's `crawl`, ending with the crawl's own exit code."""

import gc
from argparse import Namespace
from typing import TYPE_CHECKING, cast

from scrapy.commands import crawl
from scrapy.settings import default_settings
from scrapy.utils.conf import arglist_to_dict

from forumspider import settings
from forumspider.commands._base import complain
from forumspider.failures import Outcome

if TYPE_CHECKING:
    from forumspider.spiders.base import VisitSpider

CRASHED = 1


class Command(crawl.Command):
    def short_desc(self) -> str:
        return "Crawl a forum, or fetch what is new in it"

    def long_desc(self) -> str:
        return f"{self.short_desc()}. For example: crawl board_forum -a site=URL"

    def process_options(self, args: list[str], opts: Namespace) -> None:
        super().process_options(args, opts)
        # An easy slip for -a profile=FILE, and Scrapy would overwrite that file with timings.
        if opts.profile and not opts.profile.endswith((".prof", ".cprofile", ".pstats")):
            opts.spargs.setdefault("profile", opts.profile)
            opts.profile = None

    def run(self, args: list[str], opts: Namespace) -> None:
        if mistake := self._mistake(args, opts):
            complain(mistake)
            self.exitcode = int(Outcome.BAD_ARGUMENT)
            return
        process = self.crawler_process
        assert process is not None
        crawler = self._create_crawler(args[0])
        process.crawl(crawler, **opts.spargs)
        _spare_the_collector()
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

    def _mistake(self, args: list[str], opts: Namespace) -> str | None:
        names = self._spider_names()
        if not args or (names and args[0] not in names):
            return f"Name a spider ({', '.join(names)}), as in: crawl board_forum -a site=URL"
        if len(args) > 1:
            return f"{args[1]!r} is not understood: give arguments as -a NAME=VALUE (-a site=URL)."
        return _bad_amount(arglist_to_dict(opts.set))


def _bad_amount(given: dict[str, str]) -> str | None:
    for name, value in given.items():
        default = getattr(settings, name, getattr(default_settings, name, None))
        is_amount = type(default) in (int, float) and not name.endswith("_ENABLED")
        if is_amount and not value.strip().replace(".", "", 1).isdecimal():
            return f"-s {name}={value} is not understood: give a number, 0 or more."
    return None


def _spare_the_collector() -> None:
    """Modules never become garbage, and most of a page's objects die by their counts."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
