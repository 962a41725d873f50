"""Lines such as "From: Ann" with which the software opens or closes every post, as in a mail."""

from collections import Counter
from collections.abc import Sequence

from forumspider.pages.records import Post
from forumspider.pages.stock_lines import label_of

_ENOUGH_POSTS, _HEAD, _FOOT = 10, 8, 2


def stock_labels(posts: Sequence[Post]) -> tuple[str, ...]:
    """Nearly all posts have them. Unlike a form that members fill in, they tell the post's time."""
    stamped = sum(bool(post.time_text and post.time_text in post.body.text) for post in posts)
    if len(posts) < _ENOUGH_POSTS or stamped <= 0.9 * len(posts):
        return ()
    labels: Counter[str] = Counter()
    for lines in (post.body.text.split("\n") for post in posts):
        labels.update(set(filter(None, map(label_of, lines[:_HEAD] + lines[-_FOOT:]))))
    return tuple(sorted(label for label, count in labels.items() if count > 0.9 * len(posts)))
