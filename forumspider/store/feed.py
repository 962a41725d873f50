"""A post as users get it, in a feed or an export."""

from msgspec import to_builtins

from forumspider.store.records import PostRecord, ThreadRecord

FeedRecord = dict[str, object]


def feed_record(
    site_id: str, board: str | None, thread: ThreadRecord, post: PostRecord
) -> FeedRecord:
    body, time = post.body, post.time
    return {
        "site": site_id,
        "post_id": post.id,
        "url": post.url,
        "board": board,
        "thread_id": thread.id,
        "thread_url": thread.url,
        "thread_title": thread.title,
        "position": post.position,
        "author": post.author,
        "posted_at": time and time.at.isoformat(),
        "posted_at_text": post.time_text,
        "posted_at_precision": time and time.precision,
        "text": body.text,
        "quotes": to_builtins(body.quotes) if body.quotes else [],
        "html": body.html,
        "links": to_builtins(body.links) if body.links else [],
        "images": to_builtins(body.images) if body.images else [],
        "attachments": to_builtins(body.attachments) if body.attachments else [],
        "reply_to": post.reply_to,
        "reactions": post.reactions,
        "edit_note": post.edit_note,
        "fetched_at": post.fetched_at.isoformat(),
        "deleted_at": post.deleted_at and post.deleted_at.isoformat(),
    }
