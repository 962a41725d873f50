"""Small texts that the processes of one store leave for each other."""

from collections.abc import Collection, Mapping
from typing import Protocol


class Notes(Protocol):
    def read(self, kind: str) -> dict[str, str]:
        """Every note of a kind, by name."""

    def put(self, kind: str, notes: Mapping[str, str]) -> None: ...

    def remove(self, kind: str, names: Collection[str]) -> None: ...
