"""The traditional crawl: every link on the site, first in, first out."""

from tempfile import TemporaryFile

from forumspider.arguments import for_visit
from forumspider.failures import BadArgument
from forumspider.spiders.base import VisitSpider
from forumspider.visits.options import switch
from forumspider.visits.ports import Ports


class BreadthFirstSpider(VisitSpider):
    name = "breadth_first"

    def check_arguments(self) -> None:
        given = dict(self.arguments)
        self._filters = switch("filters", given.pop("filters", "").strip())
        if given.get("topic", "").strip():
            raise BadArgument("Only board_forum takes a topic; use that.")
        self._for_visit = for_visit(given)

    async def main(self) -> None:
        async with self.leased(self.arguments["site"]) as ports:
            await self._walk(ports)

    async def _walk(self, ports: Ports) -> None:
        # Every spider's module is loaded at each start.
        from forumspider.breadth.spool import Spool
        from forumspider.breadth.visit import BreadthFirstVisit

        with TemporaryFile() as file:
            visit = BreadthFirstVisit(
                self._for_visit,
                ports,
                Spool(file),
                filters=self._filters,
                depth_limit=self.settings.getint("DEPTH_LIMIT") or None,
            )
            try:
                await self.attend(visit)
            finally:
                self.crawler.stats.set_value("breadth_first/ordered_by_reader", visit.ordered)
