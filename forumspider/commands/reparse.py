import asyncio
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from forumspider.commands._scrapy import CommandOnScrapy
from forumspider.commands._site_arguments import add_site_arguments, site_arguments
from forumspider.console.text import counted, printable
from forumspider.failures import BadArgument, Outcome
from forumspider.store.protocols import Store

if TYPE_CHECKING:
    from forumspider.archiving.reparsing import Reparsed


class Command(CommandOnScrapy):
    def syntax(self) -> str:
        return "[SITE | FOLDER] [-a profile=FILE] [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add_site_arguments(parser)
        parser.add_argument("--site", metavar="ADDRESS", help="only this site")
        parser.add_argument("--archive", metavar="DIR", help="default: where the crawl put it")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.archiving.reparsing import reparse
        from forumspider.arguments import for_visit

        site, folder, given = _request(args, opts)
        arguments = for_visit({**given, "site": "archive"})
        archives = _in_folder(folder) if folder else []
        if site and folder:
            archives = _of_site(site, archives)
        with self.store(create=bool(folder)) as store:
            archives = archives or _stored(store, site)
            if len(archives) > 1 and any(given.values()):
                raise BadArgument(
                    "Several sites are archived: name the one that -a is for with --site."
                )
            for paths in archives:
                done = asyncio.run(reparse(store, paths, arguments, self.settings))
                print(*map(printable, _lines(done)), sep="\n")
                if done.failed or done.passed_over or done.spoilt:
                    self.exitcode = int(Outcome.PARTIAL)
            print(f"Stored in {store.location}")


def _request(args: list[str], opts: Namespace) -> tuple[str | None, Path | None, dict[str, str]]:
    """The site, the folder and the arguments. The first two may be given as a crawl's were."""
    named = {"site": opts.site, "archive": opts.archive}
    others = []
    for name, value in opts.given:
        if name in named:
            named[name] = value
        else:
            others.append((name, value))
    for word in args:
        name = "archive" if Path(word).expanduser().exists() else "site"
        if named[name]:
            raise BadArgument(f"{word!r} is one {name} too many: reparse them one at a time.")
        named[name] = word
    folder = Path(named["archive"]).expanduser() if named["archive"] else None
    return named["site"], folder, site_arguments("reparse", others)


def _in_folder(folder: Path) -> list[list[Path]]:
    from forumspider.archiving.reparsing import archives_in

    if archives := archives_in(folder):
        return archives
    raise BadArgument(
        f"{folder} holds no WARC file of forumspider's: name the folder given to archive=."
    )


def _of_site(name: str, archives: list[list[Path]]) -> list[list[Path]]:
    from forumspider.archiving.replay import Replay
    from forumspider.corpus.naming import bare

    for paths in archives:
        site = Replay(paths[-1:]).site
        if site and bare(name) in (*site.keys, site.id.partition("/")[0]):
            return [paths]
    raise BadArgument(
        f"That folder has no archive of {name!r}: leave the site out to reparse them all."
    )


def _stored(store: Store, name: str | None) -> list[list[Path]]:
    from forumspider.archiving.layout import PAGES, site_folders
    from forumspider.corpus.naming import find_site

    sites = [find_site(store, name)] if name else list(store.sites())
    archives = [
        paths
        for site in sites
        if (paths := [path for one in site_folders(store, site) for path in one.warcs(PAGES)])
    ]
    if archives:
        return archives
    raise BadArgument(
        "No archive was found: crawl with -a archive=DIR first or, if the folder has moved, name"
        " it with --archive DIR."
    )


def _lines(done: "Reparsed") -> Iterator[str]:
    yield (
        f"{done.site}: {counted(done.threads, 'thread')} read again;"
        f" {counted(done.new, 'post')} added, {done.mended:,} mended,"
        f" {done.gone:,} no longer found."
    )
    if done.gone:
        yield "  Those are kept as deleted, and a reparse that finds them brings them back."
    if done.passed_over:
        yield f"  {counted(done.passed_over, 'thread')} left alone: the store is ahead of the WARC."
    if done.absent:
        yield f"  {counted(done.absent, 'thread')} listed, but not in the archive."
    if done.failed:
        first = done.failed[0]
        yield f"  {counted(len(done.failed), 'page')} not read ({first.url}: {first.reason})."
    for path in done.spoilt:
        yield f"  {path} breaks off, and was read as far as it goes."
