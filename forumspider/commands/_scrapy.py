"""Where our commands meet Scrapy's. It loads this folder by the alphabet, so this comes first."""

from argparse import ArgumentParser, Namespace

from scrapy.commands import ScrapyCommand

from forumspider.commands._base import PlainCommand

ScrapyCommand.register(PlainCommand)  # type: ignore[type-abstract]


class CommandOnScrapy(PlainCommand, ScrapyCommand):
    """One that fetches or logs, and so has all of Scrapy's settings and options."""

    __module__ = PlainCommand.__module__
    needs_scrapy = True

    def add_general_options(self, parser: ArgumentParser) -> None:
        ScrapyCommand.add_options(self, parser)

    def process_options(self, args: list[str], opts: Namespace) -> None:
        ScrapyCommand.process_options(self, args, opts)
