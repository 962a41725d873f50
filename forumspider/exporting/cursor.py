"""`--after`: where the last export ended."""

from pathlib import Path

from forumspider.failures import BadArgument
from forumspider.output import replacing
from forumspider.store.changes import START


def load_cursor(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig").strip() or START
    except FileNotFoundError:
        return START
    except (OSError, UnicodeError) as error:
        problem = f"The cursor file {path} cannot be read ({error}): name another."
        raise BadArgument(problem) from error


def save_cursor(path: Path, cursor: str) -> None:
    with replacing(path) as file:
        file.write(f"{cursor}\n".encode())
