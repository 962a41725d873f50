"""A progress bar that log lines scroll above."""

import logging
import sys
from typing import Self

from scrapy.utils.log import get_scrapy_root_handler
from tqdm import tqdm


class _AboveTheBar:
    def write(self, text: str) -> None:
        tqdm.write(text, file=sys.stderr, end="")


class Bar:
    def __enter__(self) -> Self:
        self._bar = tqdm(
            total=1,
            file=sys.stderr,
            leave=False,
            dynamic_ncols=True,
            bar_format="{percentage:3.0f}% |{bar}| {desc}",
        )
        self._log_to(_AboveTheBar())
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
        self._log_to(sys.stderr)

    def draw(self, done: int, total: int, words: str) -> None:
        # While the total is unknown it equals what is done, which is not the same as finished.
        self._bar.n, self._bar.total = (done, total) if total > done else (0, 1)
        self._bar.set_description_str(words)

    @staticmethod
    def _log_to(stream: object) -> None:
        handler = get_scrapy_root_handler()
        if isinstance(handler, logging.StreamHandler):
            handler.setStream(stream)
