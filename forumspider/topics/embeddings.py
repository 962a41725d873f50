"""The vectors of one visit's texts, each worked out once."""

from collections.abc import Sequence
from concurrent.futures import CancelledError

import numpy as np

from forumspider.topics.encoder import Array
from forumspider.topics.judging import Embed

_STEP = 128
_MOST_KEPT = 20_000
_MOST_CHARACTERS = 400


class Embeddings:
    def __init__(self, encode: Embed) -> None:
        self._encode = encode
        self._known: dict[str, Array] = {}
        self.closed = False

    def __call__(self, texts: Sequence[str]) -> Array:
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        texts = [text[:_MOST_CHARACTERS] for text in texts]
        new = sorted({text for text in texts if text not in self._known}, key=len)
        for start in range(0, len(new), _STEP):
            if self.closed:
                raise CancelledError
            step = new[start : start + _STEP]
            self._known.update(zip(step, self._encode(step), strict=True))
        return np.array([self._known[text] for text in texts])
