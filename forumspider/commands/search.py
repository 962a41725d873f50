import os
import sys
from argparse import ArgumentParser, Namespace

from forumspider.commands._base import PlainCommand, complain
from forumspider.commands._filters import add_filters, selection

_WORTH_TELLING = 20_000


class Command(PlainCommand):
    def syntax(self) -> str:
        return "WORDS [options]"

    def long_desc(self) -> str:
        return """Find the posts with all the words. '"two words"' is a phrase, 'word*' a prefix."""

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-n", "--limit", type=int, default=10, help="results (default: 10)")
        parser.add_argument("--json", action="store_true", help="one record a line")
        add_filters(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        import json

        from forumspider.corpus.search import search
        from forumspider.corpus.search_text import hit_lines, summary

        with self.store() as store:
            chosen = selection(store, opts)
            hits, ranked = search(store, " ".join(args), chosen, opts.limit, _show_progress)
        bold = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        records = (json.dumps(hit.record()) for hit in hits)
        for line in records if opts.json else hit_lines(hits, bold=bold):
            print(line)
        sys.stdout.flush()
        complain(summary(len(hits), ranked))


def _show_progress(done: int, total: int) -> None:
    if total > _WORTH_TELLING and sys.stderr.isatty():
        line = f"Indexing new posts: {done / total:.0%}" if done < total else ""
        print(f"\r\x1b[K{line}\r", end="", file=sys.stderr, flush=True)
