import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING

from forumspider.commands._base import PlainCommand, complain
from forumspider.commands._filters import add_filters, selection
from forumspider.console.text import counted
from forumspider.failures import BadArgument
from forumspider.store.protocols import Store

if TYPE_CHECKING:
    from forumspider.exporting.export import Export
    from forumspider.exporting.website.website import Website


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[-o FILE] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("-o", "-O", "--output", metavar="FILE", default="-", help="default: standard output")
        add("--format", help="jsonl, json, csv, parquet, mbox or html (default: by the extension)")
        add("--versions", action="store_true", help="add each post's earlier versions")
        add("--pseudonymise", "--pseudonymize", action="store_true", help="hide who wrote what")
        add = parser.add_mutually_exclusive_group().add_argument
        add("--after", metavar="CURSOR", help="only what changed since; 0 begins. Prints the next")
        add(
            "--cursor-file", metavar="FILE", type=Path, help="as --after, with the cursor kept here"
        )
        add_filters(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.exporting.cursor import load_cursor, save_cursor
        from forumspider.store.changes import changed_after

        if args:
            raise BadArgument(f"{args[0]} is not an option: name the file with -o.")
        path = None if opts.output == "-" else Path(opts.output).expanduser()
        export = _export(path, opts)
        cursor = load_cursor(opts.cursor_file) if opts.cursor_file else opts.after
        with self.store() as store:
            chosen = selection(store, opts)
            if cursor is not None:
                chosen, cursor = changed_after(store.queries, cursor.strip(), chosen)
            export.secret = self._secret(store) if opts.pseudonymise else None
            export.run(store, chosen)
        if export.earlier:
            complain(f"The earlier file is kept as {export.earlier}")
        complain(f"Wrote {counted(export.posts, 'post')}" + (f" to {export.path}" if path else ""))
        if lacking := getattr(export, "lacking_pictures", 0):
            complain(f"Only a link stands for {counted(lacking, 'picture')} that no archive has.")
        if cursor is not None and opts.cursor_file:
            save_cursor(opts.cursor_file, cursor)
        elif cursor is not None:
            print(cursor, file=sys.stdout if path else sys.stderr)

    def _secret(self, store: Store) -> str:
        given = self.settings.get("FORUM_PSEUDONYM_KEY") or os.environ.get("FORUM_PSEUDONYM_KEY")
        return str(given or store.queries.secret(token_hex(32)))


def _export(path: Path | None, opts: Namespace) -> "Export | Website":
    from forumspider.exporting.export import Export
    from forumspider.exporting.formats import choose_format, is_website

    if not is_website(opts.output, opts.format):
        return Export(choose_format(path, opts.format), path, opts.versions)
    if path is None:
        raise BadArgument("Web pages need a place: give -o forum.html.")
    from forumspider.exporting.website.website import Website

    return Website(path, opts.versions)
