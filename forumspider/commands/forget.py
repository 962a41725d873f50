import sys
from argparse import ArgumentParser, Namespace

from forumspider.commands._base import PlainCommand
from forumspider.console.text import counted, printable
from forumspider.failures import BadArgument
from forumspider.store.protocols import Store

_KINDS = ("site", "thread", "post", "author")


class Command(PlainCommand):
    def syntax(self) -> str:
        return "site ADDRESS | thread ADDRESS | post ADDRESS | author NAME [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--site", metavar="ADDRESS", help="the site that it is in, if there are several")
        add("--dry-run", action="store_true", help="say what would go, and change nothing")
        add("-y", "--yes", action="store_true", help="do not ask at a terminal")
        add("--undo", action="store_true", help="let a forgotten site be crawled again")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.corpus.forgetting import allow_site, forgotten_site_scopes

        if len(args) != 2 or args[0] not in _KINDS or not args[1].strip():
            raise BadArgument("Say what to forget: site, thread, post or author, and then which.")
        kind, name = args[0], args[1].strip()
        if opts.undo and (kind != "site" or opts.dry_run):
            raise BadArgument("--undo is only for a site, and has no dry run.")
        with self.store() as store:
            if opts.undo:
                allow_site(store, name)
                print("The site may be crawled again.")
            elif kind == "site" and (scopes := forgotten_site_scopes(store, name)):
                _finish_site(store, scopes, opts)
            else:
                _forget(store, kind, name, opts)


def _finish_site(store: Store, scopes: set[str], opts: Namespace) -> None:
    """The first time may have been cut short."""
    if not opts.dry_run:
        for scope in scopes:
            store.erasure.delete_site(scope)
        store.erasure.purge()
    print("That site is already forgotten.")


def _forget(store: Store, kind: str, name: str, opts: Namespace) -> None:
    from forumspider.corpus import forgetting
    from forumspider.corpus.archive_files import files_holding
    from forumspider.corpus.naming import site_name

    plan = forgetting.plan(store, kind, name, opts.site)
    files = files_holding(store, plan)
    what = printable(f"{counted(plan.posts, 'post')} from {site_name(plan.site)}")
    if opts.dry_run:
        print(f"Would remove {what}.")
    elif opts.yes or not sys.stdin.isatty() or _agreed(f"Remove {what} for good? [y/N] "):
        swept = forgetting.carry_out(store, plan)
        others = f", and its traces from {counted(swept.rewritten, 'other post')}"
        print(f"Removed {what}{others if swept.rewritten else ''}. Later crawls will leave it out.")
        print("Feeds and exports that were written earlier still hold it.")
    else:
        print("Nothing was removed.")
        return
    if files:
        print("These archive files still hold it:", *map(printable, map(str, files)), sep="\n  ")


def _agreed(question: str) -> bool:
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
