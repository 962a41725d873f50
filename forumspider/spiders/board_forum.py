"""Reads a forum as a person does: its boards, their thread lists, and each thread."""

from typing import TYPE_CHECKING

from forumspider.arguments import for_visit
from forumspider.fleet.listed_sites import listed_sites
from forumspider.spiders.base import VisitSpider
from forumspider.visits.options import NAMES
from forumspider.visits.report import Report
from forumspider.visits.visit import Visit

if TYPE_CHECKING:
    from forumspider.fleet.round import Round


class BoardForumSpider(VisitSpider):
    name = "board_forum"
    _round: "Round | None" = None

    def check_arguments(self) -> None:
        if "sites" in self.arguments:
            self._listed = listed_sites(self.arguments, NAMES, for_visit)
        else:
            self._for_visit = for_visit(self.arguments)

    async def main(self) -> None:
        if "sites" in self.arguments:
            from forumspider.fleet.round import Round

            self._round = Round(self, self._listed)
            await self._round.run()
            return
        async with self.leased(self.arguments["site"]) as ports:
            await self.attend(Visit(self._for_visit, ports))

    def _shown_reports(self) -> list[Report]:
        return [*super()._shown_reports(), *([self._round.not_begun] if self._round else [])]
