import logging
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from forumspider.commands._base import PlainCommand, add_pairs, complain
from forumspider.console.text import counted, printable
from forumspider.failures import BadArgument, CrawlError, Outcome

if TYPE_CHECKING:
    from forumspider.fleet.roster import Leave

_LEAVES: "dict[str, Leave | None]" = {"pause": "paused", "drop": "dropped", "resume": None}


class _Complaints(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


class Command(PlainCommand):
    def syntax(self) -> str:
        return "add FILE|ADDRESS... | pause ADDRESS... | resume ADDRESS... | drop ADDRESS..."

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        words = "with add: an argument of watch, such as timezone or budget"
        add_pairs(parser, "-a", dest="given", help=words)

    def execute(self, args: list[str], opts: Namespace) -> None:
        action, *names = args or [""]
        if not names or action not in ("add", *_LEAVES) or (opts.given and action != "add"):
            raise BadArgument(f"Say what to do: sites {self.syntax()} (`status` lists them)")
        if action == "add":
            self._add(names, dict(opts.given))
        else:
            self._set_leave(names, _LEAVES[action])

    def _add(self, names: list[str], given: dict[str, str]) -> None:
        from forumspider.watching.orders import add_sites, requested_sites

        logging.basicConfig(level=logging.INFO, handlers=[_Complaints()])
        sites, faults = requested_sites(names, given)
        with self.store(create=True) as store:
            add_sites(store, sites)
        print(f"Added {counted(len(sites), 'site')} to the watch in {store.location}")
        if faults:
            message = f"{counted(faults, 'line')} could not be used: mend them, and add again."
            raise CrawlError(Outcome.PARTIAL, message)

    def _set_leave(self, names: list[str], leave: "Leave | None") -> None:
        from forumspider.watching.orders import set_leave

        with self.store() as store:
            for site in set_leave(store, names, leave):
                print(
                    printable(f"{site}: {f'{leave}, with its posts kept' if leave else 'watched'}")
                )
