"""Files that appear whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from forumspider.failures import CrawlError, Outcome

_BUFFER = 2**20


@contextmanager
def replacing(
    path: Path, before: Callable[[Path], object] = lambda path: None
) -> Iterator[BinaryIO]:
    """`before` is called with the path just before the new file takes it."""
    try:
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
    except BrokenPipeError:
        raise
    except OSError as error:
        problem = f"{path} cannot be written ({error.strerror or error}): choose another place."
        raise CrawlError(Outcome.BAD_ARGUMENT, problem) from error
