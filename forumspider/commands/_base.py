"""What the commands share: the store, and failures told in one sentence."""

import os
import signal
import sys
from abc import abstractmethod
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager

from scrapy.commands import ScrapyCommand

from forumspider.console.text import printable, redact
from forumspider.failures import CrawlError
from forumspider.store import open_store
from forumspider.store.protocols import Store


def complain(message: str) -> None:
    print(printable(redact(message)), file=sys.stderr)


# Scrapy takes every command class that a module defines for a command, and builds it.
# Claiming another module keeps this one out of the list.
class PlainCommand(ScrapyCommand):
    """A command that does not crawl."""

    __module__ = "forumspider.commands.base"
    requires_project = True
    requires_crawler_process = False

    @abstractmethod
    def execute(self, args: list[str], opts: Namespace) -> None:
        """Do the work. A CrawlError becomes its sentence and its exit code."""

    def run(self, args: list[str], opts: Namespace) -> None:
        try:
            self.execute(args, opts)
            sys.stdout.flush()
        except CrawlError as error:
            complain(str(error))
            self.exitcode = int(error.outcome)
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python flushes once more at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            self.exitcode = 128 + signal.SIGINT

    @contextmanager
    def store(self, *, create: bool = False) -> Iterator[Store]:
        assert self.settings is not None
        with closing(open_store(self.settings.get("FORUM_STORE"), create=create)) as store:
            yield store
