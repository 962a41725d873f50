"""Where our commands meet Scrapy's. It loads this folder by the alphabet, so this comes first."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, TypeVar, cast

from scrapy.commands import ScrapyCommand

from forumspider.commands._base import PlainCommand
from forumspider.failures import CRASHED, CrawlError, Outcome

if TYPE_CHECKING:
    from forumspider.errand import Errand

T = TypeVar("T")

ScrapyCommand.register(PlainCommand)  # type: ignore[type-abstract]


class CommandOnScrapy(PlainCommand, ScrapyCommand):
    """One that fetches or logs, and so has all of Scrapy's settings and options."""

    __module__ = PlainCommand.__module__
    needs_scrapy = True

    def add_general_options(self, parser: ArgumentParser) -> None:
        ScrapyCommand.add_options(self, parser)

    def process_options(self, args: list[str], opts: Namespace) -> None:
        ScrapyCommand.process_options(self, args, opts)

    def result_of(self, spider: "type[Errand[T]]", *arguments: object) -> T:
        """For those that require the crawler process. Raises what the errand did."""
        process = self.crawler_process
        assert process is not None
        crawler = process.create_crawler(spider)
        process.crawl(crawler, *arguments)
        process.start()
        result = cast("Errand[T]", crawler.spider).result if crawler.spider else None
        if isinstance(result, CrawlError):
            raise result
        if result is not None:
            return result
        if crawler.spider and crawler.stats.get_value("finish_reason") != "finished":
            raise CrawlError(Outcome.PARTIAL, f"{self.name} was cut short; run it again.")
        raise SystemExit(CRASHED)  # Scrapy has logged the traceback.
