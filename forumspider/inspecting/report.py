"""The words that `inspect` prints. They are comments, so that the whole is a profile file."""

from collections.abc import Iterator, Sequence

import msgspec

from forumspider.console.text import counted, printable, redact
from forumspider.corrections.file import profile_text
from forumspider.engines.reading import Reading
from forumspider.pages import fields
from forumspider.pages.profile import Count, Field, PostRule, RowRule
from forumspider.pages.records import BoardRow, Listing, Page, Post, ThreadRow

_SHOWN, _EXCERPT = 5, 100


def report(reading: Reading, *, everything: bool = False) -> str:
    """`everything` lists each post and row, and each text in full."""
    lines = [
        *_summary(reading.page),
        *_records(reading.page, everything),
        "",
        "Why",
        *(f"  {line}" for line in (*reading.notes, *_evidence(reading))),
        "",
        "The profile follows. Save all this, correct it, and pass it back with -a profile=FILE.",
    ]
    # Forum text must neither leave its comment nor steer the terminal.
    comments = [f"# {' '.join(printable(redact(line)).splitlines())}".rstrip() for line in lines]
    return "\n".join([*comments, profile_text(reading.profile)])


def _summary(page: Page) -> Iterator[str]:
    facts = {
        "Page": page.url,
        "Type": page.type,
        "Title": page.title,
        "Board": page.board and page.board.title,
        "Key": page.key,
        "Next": page.next[0].url if page.next else "none",
    }
    return (f"{name + ':':<7}{value}" for name, value in facts.items() if value)


def _records(page: Page, everything: bool) -> Iterator[str]:
    sections = {
        "board": [[_row(row)] for row in page.boards],
        "thread": [[_row(row)] for row in page.threads],
        "post": [_post(post, everything) for post in page.posts],
    }
    for noun, entries in sections.items():
        if entries:
            yield from ("", counted(len(entries), noun))
        shown = entries if everything else entries[:_SHOWN]
        yield from (f"  {line}" for entry in shown for line in entry)
        if len(shown) < len(entries):
            yield f"  and {len(entries) - len(shown):,} more (--all lists them)"


def _row(row: BoardRow | ThreadRow) -> str:
    listing = row.listing or Listing()
    return _joined(
        row.title,
        "pinned" if isinstance(row, ThreadRow) and row.pinned else None,
        None if listing.posts is None else counted(listing.posts, "post"),
        f"last {listing.last_at.at.isoformat()}" if listing.last_at else None,
        listing.last_author and f"by {listing.last_author}",
        row.url,
    )


def _post(post: Post, everything: bool) -> list[str]:
    body = post.body
    read = post.time.at.isoformat() if post.time else "no time"
    head = _joined(
        post.native_id and f"id {post.native_id}",
        post.author or "no author",
        f'{read} from "{post.time_text}"' if post.time_text else read,
        counted(len(body.quotes), "quote") if body.quotes else None,
        counted(len(body.attachments), "attachment") if body.attachments else None,
        counted(post.reactions, "reaction") if post.reactions else None,
        post.reply_to and f"answers {post.reply_to}",
        post.edit_note and "edited",
    )
    text = " ".join(body.text.split())
    excerpt = text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
    return [
        head,
        *(f"    {line}" for line in (body.text.splitlines() if everything else [excerpt])),
    ]


def _joined(*parts: str | None) -> str:
    return " | ".join(filter(None, parts))


def _evidence(reading: Reading) -> Iterator[str]:
    """How often each selector matches, which shows the one to correct."""
    profile, page = reading.profile, reading.page
    sections: dict[str, Sequence[PostRule | RowRule]] = {"posts": profile.posts}
    if not page.posts:
        sections = {"boards": profile.boards, "threads": profile.threads} | sections
    for section, rules in sections.items():
        for number, rule in enumerate(rules):
            frame = rule.record if isinstance(rule, PostRule) else rule.row
            records = fields.records(reading.document, frame, rule.span)
            yield f"{section}[{number}] {frame!r} matches {counted(len(records), 'element')}"
            for name, selector in _selectors(rule) if records else ():
                found = sum(fields.first(record, selector) is not None for record in records)
                yield f"    {name} {selector!r} in {found:,} of them"
    dates = profile.dates
    order = dates.order and f"{dates.order}{' (a guess)' if dates.order_guessed else ''}"
    yield (
        f"Dates: language {dates.language or 'English'}, order {order or 'as is usual in it'},"
        f" zone {dates.zone or 'unknown'}"
    )


def _selectors(rule: PostRule | RowRule) -> Iterator[tuple[str, str]]:
    for name, value in msgspec.structs.asdict(rule).items():
        for part in value if isinstance(value, tuple) else (value,):
            if isinstance(part, Field | Count):
                yield name, part.selector
            elif isinstance(part, str) and name not in ("record", "row"):
                yield name, part
