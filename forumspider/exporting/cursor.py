"""`--after`: where the last export ended."""

from pathlib import Path

from msgspec.structs import replace

from forumspider.exporting.output import replacing
from forumspider.failures import CrawlError, Outcome
from forumspider.store.queries import Queries, Selection

START = "0"


def changed_after(queries: Queries, cursor: str, selection: Selection) -> tuple[Selection, str]:
    """The selection narrowed to what has changed since, and the cursor for the next time."""
    identity, last = queries.identity(), queries.last_change()
    store, _, number = cursor.rpartition("-")
    ours = store == identity and number.isdecimal() and len(number) < 20 and int(number) <= last
    if cursor != START and not ours:
        raise CrawlError(
            Outcome.BAD_ARGUMENT,
            f"The cursor {cursor[:40]!r} is not from this store: give the one that the last export "
            f"printed, or {START} to begin.",
        )
    deleted = selection.deleted or cursor != START
    return replace(selection, changes=(int(number), last), deleted=deleted), f"{identity}-{last}"


def load_cursor(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig").strip() or START
    except FileNotFoundError:
        return START
    except (OSError, UnicodeError) as error:
        problem = f"The cursor file {path} cannot be read ({error}): name another."
        raise CrawlError(Outcome.BAD_ARGUMENT, problem) from error


def save_cursor(path: Path, cursor: str) -> None:
    with replacing(path) as file:
        file.write(f"{cursor}\n".encode())
