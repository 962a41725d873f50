"""What has changed in a store since a cursor was given out."""

from msgspec.structs import replace

from forumspider.failures import BadArgument
from forumspider.store.queries import Queries, Selection

START = "0"


def changed_after(queries: Queries, cursor: str, selection: Selection) -> tuple[Selection, str]:
    """The selection narrowed to what has changed since, and the cursor for the next time."""
    identity, last = queries.identity(), queries.last_change()
    store, _, number = cursor.rpartition("-")
    ours = store == identity and number.isdecimal() and len(number) < 20 and int(number) <= last
    if cursor != START and not ours:
        raise BadArgument(
            f"The cursor {cursor[:40]!r} is not from this store: give the one that the last export "
            f"printed, or {START} to begin."
        )
    deleted = selection.deleted or cursor != START
    return replace(selection, changes=(int(number), last), deleted=deleted), f"{identity}-{last}"
