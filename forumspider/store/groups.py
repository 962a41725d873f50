"""`itertools.batched`, which Python 3.11 lacks."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def in_groups(values: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(values)
    while group := list(islice(remaining, size)):
        yield group
