"""The judges of one visit, consulted off the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from forumspider.topics.by_words import WordJudge
from forumspider.topics.focus import WORDS, Panel
from forumspider.topics.judging import Judge, Model

if TYPE_CHECKING:
    from forumspider.topics.embeddings import Embeddings

T = TypeVar("T")


class Counsel:
    def __init__(self, subjects: Sequence[str], model: Model | None) -> None:
        self._subjects = subjects
        self._model = model if model and model.is_installed() else None
        self.method = self._model.name if self._model else WORDS
        self._embeddings: Embeddings | None = None
        self._panel: Panel | None = None
        self._turn = asyncio.Lock()

    async def ask(self, question: Callable[[Panel], T]) -> T:
        async with self._turn:
            self._panel = self._panel or Panel(await self._judges())
            return await asyncio.to_thread(question, self._panel)

    def dismiss(self) -> None:
        """A thread cannot be cancelled, so this makes it give up."""
        if self._embeddings:
            self._embeddings.closed = True

    async def _judges(self) -> list[Judge]:
        if self._model is None:
            return [WordJudge(subject) for subject in self._subjects]
        encode = await self._model.load()
        from forumspider.topics.by_meaning import MeaningJudge
        from forumspider.topics.embeddings import Embeddings

        self._embeddings = Embeddings(encode)
        return [MeaningJudge(subject, self._embeddings) for subject in self._subjects]
