"""The traditional crawl: every link on the site, first in, first out."""

from tempfile import TemporaryFile

from forumspider.breadth.spool import Spool
from forumspider.breadth.visit import BreadthFirstVisit
from forumspider.spiders.arguments import for_visit
from forumspider.spiders.base import VisitSpider
from forumspider.visits.options import switch


class BreadthFirstSpider(VisitSpider):
    name = "breadth_first"

    def check_arguments(self) -> None:
        given = dict(self.arguments)
        self._filters = switch("filters", given.pop("filters", "").strip())
        self._for_visit = for_visit(given)

    async def main(self) -> None:
        with TemporaryFile() as file:
            visit = BreadthFirstVisit(
                self._for_visit,
                self.ports(self.arguments["site"]),
                Spool(file),
                filters=self._filters,
                depth_limit=self.settings.getint("DEPTH_LIMIT") or None,
            )
            try:
                await self.attend(visit)
            finally:
                self.crawler.stats.set_value("breadth_first/ordered_by_reader", visit.ordered)
