"""A reader that learns again only what the user's profile file leaves open."""

from collections.abc import Collection

from forumspider.learning.adaptive import AdaptiveReader
from forumspider.pages.document import Document
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.pages.records import Page, ThreadRow


class CorrectedReader(AdaptiveReader):
    def __init__(self, profile: Profile, timezone: str | None, given: Collection[str]) -> None:
        """`given` holds the keys of the file."""
        super().__init__(profile, timezone)
        self._posts_are_given = "posts" in given
        lists_are_given = any(key in given for key in ("boards", "threads", "board_menu"))
        self._lists = ProfileReader(profile, timezone) if lists_are_given else None

    def read_list(self, document: Document) -> Page:
        return self._lists.read_list(document) if self._lists else super().read_list(document)

    def reconsider(self, document: Document, row: ThreadRow) -> bool:
        return not self._posts_are_given and super().reconsider(document, row)
