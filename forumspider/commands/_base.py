"""What the commands share: the store, and failures told in one sentence."""

import errno
import gc
import io
import os
import signal
import sys
from abc import ABC, abstractmethod
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from forumspider.commands import SUMMARIES
from forumspider.console.text import printable, redact
from forumspider.failures import BadArgument, CrawlError, Outcome

if TYPE_CHECKING:
    from forumspider.store.protocols import Store

INTERRUPTED = 128 + signal.SIGINT


def complain(message: str) -> None:
    print(printable(redact(message)), file=sys.stderr)


def spare_the_collector() -> None:
    """Modules never become garbage, and most objects of a page or a post die by their counts."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


def add_pairs(parser: ArgumentParser, *flags: str, dest: str, help: str) -> None:
    """An option that gathers a list of names with their values."""
    parser.add_argument(
        *flags, dest=dest, type=_pair, action="append", default=[], metavar="NAME=VALUE", help=help
    )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write NAME=VALUE, not {redact(text)}")
    return name, value


class PlainCommand(ABC):
    """Has ScrapyCommand's interface, but not its import, which takes longer than most commands."""

    # Scrapy builds every command class that a module here defines, unless it claims another.
    __module__ = "forumspider.commands.base"
    needs_scrapy = False
    requires_project = True
    requires_crawler_process = False
    default_settings: ClassVar[dict[str, Any]] = {}
    settings: Any
    """A mapping, which whoever runs the command provides."""
    exitcode = 0

    @abstractmethod
    def syntax(self) -> str: ...

    @abstractmethod
    def execute(self, args: list[str], opts: Namespace) -> None:
        """Do the work. A CrawlError becomes its sentence and its exit code."""

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    def short_desc(self) -> str:
        return SUMMARIES[self.name]

    def long_desc(self) -> str:
        return self.short_desc()

    def add_options(self, parser: ArgumentParser) -> None:
        parser.usage = f"forumspider {self.name} {self.syntax()}"
        self.add_general_options(parser)

    def add_general_options(self, parser: ArgumentParser) -> None:
        add_pairs(parser, "-s", "--set", dest="set", help="a setting, such as FORUM_STORE")
        # Nothing is logged here, but a script may give these to every Scrapy command.
        parser.add_argument("-L", "--loglevel", "--logfile", help=SUPPRESS)
        parser.add_argument("--nolog", action="store_true", help=SUPPRESS)
        parser.set_defaults(profile=None)

    def process_options(self, args: list[str], opts: Namespace) -> None:
        self.settings.update(dict(opts.set))

    def complete_argument(self, args: list[str]) -> Iterable[str]:
        return ()

    def complete_option(self, dest: str) -> Iterable[str]:
        return ()

    def run(self, args: list[str], opts: Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A pipe on Windows has a code page, and forums are written in every script.
            sys.stdout.reconfigure(errors="backslashreplace")
        spare_the_collector()
        try:
            self.check_words(args)
            self.execute(args, opts)
            sys.stdout.flush()
        except CrawlError as error:
            self._fail(error)
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED
        except BrokenPipeError:
            _discard_output()  # The reader, such as `head`, has had enough.
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            _discard_output()
            self._fail(CrawlError(Outcome.STORE_FAILURE, "The disk is full: make room on it."))

    def check_words(self, args: list[str]) -> None:
        """A mistyped option is handed on as if it were an argument."""
        for word in args:
            if word.startswith("--") and word != "--":
                raise BadArgument(f"There is no option {word}: -h lists them.")

    @contextmanager
    def store(self, *, create: bool = False) -> Iterator["Store"]:
        from forumspider.store import open_store

        with closing(open_store(self.settings.get("FORUM_STORE"), create=create)) as store:
            yield store

    def _fail(self, error: CrawlError) -> None:
        complain(str(error))
        self.exitcode = int(error.outcome)


def _discard_output() -> None:
    """Python flushes once more at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
