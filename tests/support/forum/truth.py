"""Compare feed records with what the forum really holds."""

from collections import defaultdict
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.support.forum import words

FIELDS = ("text", "quotes", "author", "posted_at", "thread_title", "board", "thread_url")


def differences(site, records, posts=None, *, fields=FIELDS) -> list[str]:
    """One line for each way in which `records` are not exactly `posts` (by default, all).

    Use it as `assert not differences(site, crawl.records)`. `fields=()` checks only that each post
    is there, once. Records of deleted posts, which an export has, are passed over.
    """
    wanted = set(site.forum.posts.values() if posts is None else posts)
    found, lines = _match(site.forum, wanted, records)
    missing = sorted(wanted - found.keys(), key=lambda post: post.id)
    lines += [f"{_name(post)} is missing" for post in missing]
    for post, record in found.items():
        for field, (got, right) in _compare(site, post, record).items():
            if field in fields and got != right:
                lines.append(f"{_name(post)}: {field} is {got!r}, not {right!r}")
    if "thread_url" in fields:
        lines += _thread_url_faults(site, found)
    if lines:  # pytest shortens a list past reading, but shows a failed test's output whole.
        print(f"{len(lines)} differences:", *lines[:25], sep="\n  ")
    return lines


def _match(forum, wanted, records):
    by_mark = {words.mark(post.id): post for post in (*forum.posts.values(), *wanted)}
    by_text = defaultdict(list)
    for post in sorted(wanted, key=lambda post: post.id):
        if post.written:
            by_text[_squeeze(post.written)].append(post)
    found, lines = {}, []
    for record in records:
        if record.get("deleted_at"):
            continue
        marks = set(words.MARK.findall(record["text"] + record["html"]))
        post = by_mark.get(marks.pop()) if len(marks) == 1 else None
        if twins := by_text[_squeeze(record["text"])]:
            post = min(twins, key=lambda twin: (twin in found, *_unlike(twin, record)))
        if post is None:
            lines.append(f"a record is no single post: {record['text'][:120]!r}")
        elif post in found:
            lines.append(f"{_name(post)} is there twice")
        elif post not in wanted:
            lines.append(f"{_name(post)} is there, but was not expected")
        else:
            found[post] = record
    return found, lines


def _unlike(post, record):
    return post.thread.title != record["thread_title"], post.name != record["author"]


def _compare(site, post, record):
    quotes = [(quote["author"], _squeeze(quote["text"])) for quote in record["quotes"]]
    board = None if site.settings.home == "boardless" else post.thread.board.name
    return {
        "text": (_squeeze(record["text"]), _squeeze(post.text)),
        "quotes": (quotes, [(post.quoted.name, post.quote)] if post.quoted else []),
        "quoted_text": ([text for _, text in quotes], [post.quote] if post.quoted else []),
        "author": (record["author"], post.name),
        "posted_at": _times(
            record["posted_at"], post.at.astimezone(ZoneInfo(site.settings.timezone))
        ),
        "thread_title": (record["thread_title"], post.thread.title),
        "board": (record["board"], board),
    }


def _times(text, true):
    """Pages show minutes. A time with no offset must be the one on the forum's own clock."""
    got = text and datetime.fromisoformat(text)
    if got and not got.tzinfo:
        true = true.replace(tzinfo=None)
    close = got and abs(got - true) < timedelta(minutes=1)
    return text, text if close else true.isoformat()


def _thread_url_faults(site, found):
    urls_of, threads_at = defaultdict(set), defaultdict(set)
    for post, record in found.items():
        urls_of[post.thread.id].add(record["thread_url"])
        threads_at[record["thread_url"]].add(post.thread.id)
    lines = [
        f"thread {n} has the URLs {sorted(urls)}" for n, urls in urls_of.items() if len(urls) > 1
    ]
    lines += [f"{url} is threads {sorted(ids)}" for url, ids in threads_at.items() if len(ids) > 1]
    if name := site.settings.session_parameter:
        urls = {record[field] for record in found.values() for field in ("url", "thread_url")}
        lines += [f"{url} has a session id" for url in urls if f"{name}=" in (url or "")]
    return lines


def _name(post):
    return f"post {post.id} of thread {post.thread.id}"


def _squeeze(text):
    return " ".join(text.split())
