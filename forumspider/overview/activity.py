"""A site's posts, counted in one pass."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from forumspider.scheduling.units import DAY, HOUR
from forumspider.store.records import PostRecord


@dataclass
class Activity:
    posts: int = 0
    undated: int = 0
    days: Counter[date] = field(default_factory=Counter)
    rough: int = 0
    """Dated posts whose very day is not known ("3 months ago")."""
    hours: Counter[tuple[int, int]] = field(default_factory=Counter)
    """By weekday, from Monday, and hour, of the posts whose hour is known."""
    in_utc: int = 0
    """How many of those give their time in UTC."""
    threads: Counter[str] = field(default_factory=Counter)
    latest: dict[str, date] = field(default_factory=dict)
    """By thread."""
    authors: set[str] = field(default_factory=set)


def count(posts: Iterable[PostRecord]) -> Activity:
    activity = Activity()
    for post in posts:
        activity.posts += 1
        activity.threads[post.thread_id] += 1
        if post.author:
            activity.authors.add(post.author)
        if (time := post.time) is None:
            activity.undated += 1
            continue
        at, day = time.at, time.at.date()
        activity.days[day] += 1
        activity.rough += time.precision > DAY
        if day > activity.latest.get(post.thread_id, date.min):
            activity.latest[post.thread_id] = day
        if time.precision <= HOUR:
            activity.hours[at.weekday(), at.hour] += 1
            activity.in_utc += at.utcoffset() == timedelta()
    return activity
