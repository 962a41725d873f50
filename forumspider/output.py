"""Files that appear whole or not at all."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from forumspider.failures import BadArgument

_BUFFER = 2**20


@contextmanager
def replacing(
    path: Path, before: Callable[[Path], object] = lambda path: None
) -> Iterator[BinaryIO]:
    """`before` is called with the path just before the new file takes it."""
    with explained(str(path)):
        if path.exists() and (not path.is_file() or path.is_relative_to("/dev")):
            with path.open("ab") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with unfinished.open("wb", _BUFFER) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            before(target)
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)


@contextmanager
def explained(place: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        problem = f"{place} cannot be written ({error.strerror or error}): choose another place."
        raise BadArgument(problem) from error


@contextmanager
def standard_output() -> Iterator[BinaryIO]:
    """With a buffer of its own, so that what could not be written is not tried again at exit."""
    with explained("The output"), open(sys.stdout.fileno(), "wb", _BUFFER, closefd=False) as file:
        yield file
