"""What a feed or an export would replace is kept under a dated name."""

from datetime import datetime
from itertools import count
from pathlib import Path


def keep_earlier(path: Path) -> Path | None:
    """Rename a file that holds something after the time it was last written."""
    if not holds_something(path):
        return None
    path = path.resolve()
    return path.rename(dated_path(path.with_suffix(""), path, path.suffix))


def dated_path(stem: Path, written: Path, suffix: str = "") -> Path:
    """A free one beside `stem`, named after the time at which that file was last written."""
    date = f"{datetime.fromtimestamp(written.stat().st_mtime):%Y-%m-%dT%H%M%S}"
    marks = (f"{date}-{number}" if number > 1 else date for number in count(1))
    paths = (stem.with_name(f"{stem.name}.{mark}{suffix}") for mark in marks)
    return next(path for path in paths if not path.exists())


def holds_something(path: Path) -> bool:
    is_stream = path.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
    return not is_stream and path.is_file() and path.stat().st_size > 0
