"""A calm log, with no secrets and nothing that a terminal would obey."""

import logging

from scrapy.settings import BaseSettings

from forumspider.console.text import printable, redact

# Their warnings repeat what the crawl says in its own words.
_ECHOES = ("scrapy.core.downloader", "scrapy.downloadermiddlewares.httpcompression")


class SafeFormatter(logging.Formatter):
    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings["LOG_FORMAT"], settings["LOG_DATEFORMAT"])

    def formatMessage(self, record: logging.LogRecord) -> str:
        if record.name.startswith("forumspider"):
            # A forum's text must not be able to forge a line of the log.
            record.message = record.message.replace("\n", " ")
        return super().formatMessage(record)

    def format(self, record: logging.LogRecord) -> str:
        return printable(redact(super().format(record)))


def calm_down(settings: BaseSettings) -> None:
    """Scrapy's own account of the crawl is left to `-L DEBUG`."""
    # At any level, these would print settings and commands that may hold passwords or cookies.
    levels = {"scrapy.crawler": "WARNING", "pymongo": "WARNING"}
    if settings["LOG_LEVEL"] not in ("DEBUG", logging.DEBUG):
        levels |= {"scrapy": "WARNING", "forumspider": "INFO"} | dict.fromkeys(_ECHOES, "ERROR")
    given = settings.getdict("LOG_LEVELS")
    settings.set("LOG_LEVELS", levels | given, settings.getpriority("LOG_LEVELS") or "spider")
