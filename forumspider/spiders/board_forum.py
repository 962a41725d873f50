"""Reads a forum as a person does: its boards, their thread lists, and each thread."""

from forumspider.spiders.base import VisitSpider


class BoardForumSpider(VisitSpider):
    name = "board_forum"

    def check_arguments(self) -> None:
        from forumspider.visits.options import parse_arguments

        parse_arguments(self.arguments)

    async def main(self) -> None:
        from forumspider.visits.visit import Visit

        await self.attend(Visit(self.arguments, self.ports(self.arguments["site"])))
