"""A selection of posts as an SQL condition."""

from datetime import UTC

from forumspider.store.queries import Selection
from forumspider.store.rows import author_key
from forumspider.store.sqlite.database import ANY_OF, listed

_IN_BOARDS = """(site_id, thread_id) IN (
    SELECT site_id, threads.id FROM json_each(?) AS board CROSS JOIN threads
    ON site_id = json_extract(board.value, '$[0]') AND board_id = json_extract(board.value, '$[1]')
)"""


def condition(selection: Selection) -> tuple[str, list[object]]:
    parts: list[tuple[str, object]] = [("deleted <= ?", int(selection.deleted))]
    if selection.boards:
        parts.append((_IN_BOARDS, listed(selection.boards)))
    if selection.sites:
        parts.append((f"site_id {ANY_OF}", listed(selection.sites)))
    if selection.author is not None:
        parts.append(("author_key = ?", author_key(selection.author)))
    for bound, sign in ((selection.since, ">="), (selection.until, "<=")):
        if bound and bound.tzinfo:
            instant = bound.astimezone(UTC).isoformat(" ")[:19]
            parts.append((f"datetime(posted_at) {sign} ?", instant))
        elif bound:
            parts.append((f"substr(posted_at, 1, 19) {sign} ?", bound.isoformat()[:19]))
    if selection.changes:
        parts += [("change > ?", selection.changes[0]), ("change <= ?", selection.changes[1])]
    return " AND ".join(sql for sql, _ in parts), [value for _, value in parts]
