"""Show what the crawler sees on a page and why, and the profile by which it does."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from forumspider.commands._scrapy import CommandOnScrapy
from forumspider.commands._site_arguments import add_site_arguments, site_arguments
from forumspider.failures import CRASHED, BadArgument, CrawlError

if TYPE_CHECKING:
    from forumspider.engines.reading import Reading
    from forumspider.pages.document import Document, Fetch
    from forumspider.store.records import SiteRecord

_FILE_ENDINGS = (".html", ".htm", ".xhtml")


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
        from forumspider.inspecting.report import report

        if len(args) != 1:
            raise BadArgument(
                "Name one page, as in: forumspider inspect https://forum.example.org/."
            )
        if opts.output and Path(opts.output).exists():
            raise BadArgument(f"{opts.output} exists and may hold corrections; name another file.")
        given = site_arguments("inspect", opts.given)
        if _is_file(args[0]):
            reading: Reading | None = self._read_file(Path(args[0]).expanduser(), given, opts)
        else:
            reading = self._fetch(args[0], given, opts)
        if reading is None:
            self.exitcode = CRASHED
            return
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

    def _fetch(self, address: str, typed: dict[str, str], opts: Namespace) -> "Reading | None":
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

        process = self.crawler_process
        assert process is not None
        crawler = process.create_crawler(InspectSpider)
        process.crawl(
            crawler, options=options, rendering=site.rendering if site else None, read=read
        )
        process.start()
        result = crawler.spider and cast("InspectSpider", crawler.spider).result
        if isinstance(result, CrawlError):
            raise result
        return result or None

    def _stored(self, address: str) -> "SiteRecord | None":
        from forumspider.corpus.naming import find_site

        try:
            with self.store() as store:
                return find_site(store, address)
        except CrawlError:
            return None  # No store yet, or not this site.


def _is_file(name: str) -> bool:
    """An address may be typed without its scheme, and a file's name may be mistyped."""
    if "://" in name:
        return False
    head = name.partition("/")[0]
    return name.startswith((".", "/", "~")) or head.endswith(_FILE_ENDINGS) or Path(name).is_file()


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

    try:
        path.write_text(f"{profile_text(reading.profile)}\n", encoding="utf-8")
    except OSError as error:
        raise BadArgument(
            f"{path} cannot be written ({error.strerror}); name another file."
        ) from None
