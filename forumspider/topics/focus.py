"""A topic's judgement of one site: learned once, stored, and applied to every later thread."""

from collections.abc import Sequence

import msgspec

from forumspider.topics.judging import (
    Excerpts,
    Heading,
    Judge,
    Lesson,
    Outline,
    Verdict,
)

WORDS = "words"


class Focus(msgspec.Struct, kw_only=True):
    method: str
    """The model's name, or WORDS."""
    lessons: list[Lesson]
    """One for each of the topic's subjects."""
    boards: set[str]
    """Those that had threads when it was learned."""
    threads: int
    """How many were known then."""

    @property
    def whole(self) -> set[str]:
        return {board for lesson in self.lessons for board in lesson.whole}

    def is_promising(self, board: str) -> bool:
        return board in self.boards and not all(board in one.distant for one in self.lessons)


class Panel:
    """One judge for each subject. A thread is on the topic if it is on any of them."""

    def __init__(self, judges: Sequence[Judge]) -> None:
        self._judges = judges

    def worth_reading(self, outline: Outline) -> list[Heading]:
        wanted = (heading for judge in self._judges for heading in judge.worth_reading(outline))
        return list(dict.fromkeys(wanted))

    def learn(self, outline: Outline, excerpts: Excerpts) -> list[Lesson]:
        return [judge.learn(outline, excerpts) for judge in self._judges]

    def by_titles(self, focus: Focus, headings: Sequence[Heading]) -> list[Verdict]:
        opinions = (judge.by_titles(lesson, headings) for judge, lesson in self._paired(focus))
        return [
            max(verdicts, key=lambda one: (one.call, one.relevance))
            for verdicts in zip(*opinions, strict=True)
        ]

    def by_posts(self, focus: Focus, heading: Heading, texts: Sequence[str]) -> bool:
        return any(judge.by_posts(lesson, heading, texts) for judge, lesson in self._paired(focus))

    def _paired(self, focus: Focus) -> list[tuple[Judge, Lesson]]:
        return list(zip(self._judges, focus.lessons, strict=True))
