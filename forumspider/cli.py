"""The `forumspider` command: Scrapy's, with this project's settings, from any folder."""

import os
import sys
from argparse import ArgumentParser
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec

from forumspider import __version__, settings
from forumspider.commands import SUMMARIES
from forumspider.commands._base import INTERRUPTED, PlainCommand, complain
from forumspider.failures import Outcome

_TO_BEGIN = "forumspider crawl board_forum -a site="
_SPIDERS = ("board_forum", "breadth_first", "watch")


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = settings.__name__
    try:
        sys.exit(_dispatch(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    if words in (["--version"], ["version"]):
        return _show(f"forumspider {__version__}")
    name = next((word for word in words if not word.startswith("-")), None)
    if name is None:
        return _show(_usage())
    words.remove(name)
    if name in SUMMARIES:
        command: PlainCommand = import_module(f"forumspider.commands.{name}").Command()
        if not command.needs_scrapy:
            return _run(command, words)
    elif not (name.isalpha() and find_spec(f"scrapy.commands.{name}")):
        complain(f"There is no command {name!r}: {_advice(name)}.")
        return Outcome.BAD_ARGUMENT
    from scrapy.cmdline import execute

    execute(["forumspider", name, *words])
    return 0


def _run(command: PlainCommand, words: list[str]) -> int:
    command.settings = {name: value for name, value in vars(settings).items() if name.isupper()}
    parser = ArgumentParser("forumspider", description=command.long_desc())
    command.add_options(parser)
    opts, args = parser.parse_known_args(words)
    command.process_options(args, opts)
    command.run(args, opts)
    return command.exitcode


def _advice(name: str) -> str:
    from difflib import get_close_matches

    if name.partition("=")[0].isidentifier() and "=" in name:
        return "put the command first, and its options after it"
    if "." in name or ":" in name:
        return f"to crawl it, run `{_TO_BEGIN}{name}`"
    for near in get_close_matches(name.lower(), [*SUMMARIES, *_SPIDERS], n=1):
        return f"try `forumspider {'crawl ' * (near in _SPIDERS)}{near}`"
    return "`forumspider -h` lists them"


def _show(text: str) -> int:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), f"{text}\n".encode())
    return 0


def _usage() -> str:
    return "\n".join(
        [
            "Usage: forumspider COMMAND [options]",
            "",
            *(f"  {name:<10}{summary}" for name, summary in SUMMARIES.items()),
            "",
            f"To begin: {_TO_BEGIN}URL",
            "For a command's options: forumspider COMMAND -h",
        ]
    )
