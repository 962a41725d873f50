from argparse import Namespace
from contextlib import closing

from forumspider.commands._base import PlainCommand
from forumspider.console.text import counted, printable
from forumspider.failures import BadArgument
from forumspider.store import open_store


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[SOURCE] TARGET"

    def long_desc(self) -> str:
        return "Copy one store into another. Both are written as FORUM_STORE, the default source."

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.corpus.naming import site_name
        from forumspider.fleet.roster import Roster
        from forumspider.store.copying import copy_privacy, copy_site

        if len(args) not in (1, 2) or not all(arg.strip() for arg in args):
            raise BadArgument("Name the store to copy into, as in FORUM_STORE.")
        opening = closing(open_store(args[0], create=False)) if len(args) == 2 else self.store()
        with opening as source, closing(open_store(args[-1])) as target:
            copy_privacy(source, target)
            Roster(source).copy_to(Roster(target))
            for site in source.sites():
                counts = copy_site(source, target, site)
                posts, threads = (
                    counted(counts["posts"], "post"),
                    counted(counts["threads"], "thread"),
                )
                print(printable(f"{site_name(site)}: {posts} in {threads}"), flush=True)
            print(f"Copied {source.location} into {target.location}")
