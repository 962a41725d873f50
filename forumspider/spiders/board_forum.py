"""Reads a forum as a person does: its boards, their thread lists, and each thread."""

from forumspider.spiders.arguments import for_visit
from forumspider.spiders.base import VisitSpider
from forumspider.visits.visit import Visit


class BoardForumSpider(VisitSpider):
    name = "board_forum"

    def check_arguments(self) -> None:
        self._for_visit = for_visit(self.arguments)

    async def main(self) -> None:
        await self.attend(Visit(self._for_visit, self.ports(self.arguments["site"])))
