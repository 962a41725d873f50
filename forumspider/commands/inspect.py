"""Show what the crawler sees on a page and why, and the profile by which it does."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from forumspider.commands._scrapy import CommandOnScrapy
from forumspider.commands._site_arguments import add_site_arguments, site_arguments
from forumspider.failures import BadArgument, CrawlError
from forumspider.output import replacing

if TYPE_CHECKING:
    from forumspider.engines.reading import Reading
    from forumspider.pages.document import Document, Fetch
    from forumspider.store.records import SiteRecord


class Command(CommandOnScrapy):
    requires_crawler_process = True

    def syntax(self) -> str:
        return "URL-or-file [options]"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add_site_arguments(parser)
        add("--url", help="the address that a saved page came from")
        add("--alone", action="store_true", help="fetch no other page of the site")
        add("--all", action="store_true", help="list every row, and every post in full")
        add("-o", "--output", metavar="FILE", help="write the profile alone to a new file too")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from forumspider.arguments import names_a_file
        from forumspider.inspecting.report import report

        if len(args) != 1:
            raise BadArgument(
                "Name one page, as in: forumspider inspect https://forum.example.org/."
            )
        if opts.output and Path(opts.output).exists():
            raise BadArgument(f"{opts.output} exists and may hold corrections; name another file.")
        given = site_arguments("inspect", opts.given)
        if names_a_file(args[0], ".html", ".htm", ".xhtml"):
            reading = self._read_file(Path(args[0]).expanduser(), given, opts)
        else:
            reading = self._fetch(args[0], given, opts)
        if opts.output:
            _save(reading, Path(opts.output))
        print(report(reading, everything=opts.all))

    def _read_file(self, path: Path, given: dict[str, str], opts: Namespace) -> "Reading":
        from forumspider.inspecting.saved_page import read_saved
        from forumspider.inspecting.site import page_reading, stored_reading

        document = read_saved(path, opts.url, self.settings.getint("DOWNLOAD_MAXSIZE"))
        given = _checked(given, document.url)
        stored = stored_reading(document, given, self._stored(document.url))
        return stored or page_reading(document, given)

    def _fetch(self, address: str, typed: dict[str, str], opts: Namespace) -> "Reading":
        from forumspider.inspecting.site import page_reading, site_reading, stored_reading
        from forumspider.inspecting.spider import InspectSpider
        from forumspider.visits.options import parse_arguments, remember

        given = _checked(typed, address)
        site = self._stored(given["site"])
        arguments = remember(site.arguments if site else {}, given)
        options = parse_arguments({**arguments, "site": address})

        async def read(document: "Document", fetch: "Fetch") -> "Reading":
            if stored := stored_reading(document, given, site):
                return stored
            if opts.alone:
                return page_reading(document, arguments)
            return await site_reading(document, arguments, fetch)

        rendering = site.rendering if site else None
        return self.result_of(InspectSpider, options, rendering, read)

    def _stored(self, address: str) -> "SiteRecord | None":
        from forumspider.corpus.naming import find_site

        try:
            with self.store() as store:
                return find_site(store, address)
        except CrawlError:
            return None  # No store yet, or not this site.


def _checked(given: dict[str, str], address: str) -> dict[str, str]:
    """With the profile file's text in place of its name, and the zone as IANA spells it."""
    from forumspider.arguments import for_visit
    from forumspider.corrections.file import corrections_in
    from forumspider.visits.options import parse_arguments

    arguments = for_visit({**given, "site": address})
    options = parse_arguments(arguments)
    corrections_in(options.profile)
    return arguments | ({"timezone": options.timezone} if options.timezone else {})


def _save(reading: "Reading", path: Path) -> None:
    from forumspider.corrections.file import profile_text

    with replacing(path) as file:
        file.write(f"{profile_text(reading.profile)}\n".encode())
