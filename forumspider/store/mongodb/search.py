"""The collection `search`, built on demand. MongoDB's own text index cannot split Chinese."""

import re
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import islice, pairwise
from math import log

from pymongo import ReplaceOne

from forumspider.store.groups import in_groups
from forumspider.store.mongodb.connection import Connection
from forumspider.store.mongodb.documents import Documents
from forumspider.store.mongodb.schema import META, Document
from forumspider.store.mongodb.selection import selected
from forumspider.store.queries import (
    RANKED_AT_MOST,
    TITLE_WEIGHT,
    Matches,
    Progress,
    Queries,
    Selection,
    Term,
)
from forumspider.store.records import PostRecord
from forumspider.store.words import words

_POSTS_A_STEP = 1000
_LONGEST_TEXT = 300_000
"""Characters of a post that are indexed, so that its entry fits in a document."""
_FILTERS = ("site", "thread_id", "author_key", "posted_at", "posted_at_local", "deleted", "change")

# BM25's constants, as FTS5 has them.
_K1, _B = 1.2, 0.75


class SearchIndex:
    def __init__(self, connection: Connection, queries: Queries) -> None:
        self._connection = connection
        self._queries = queries
        self._documents = Documents(connection)
        self._database = connection.database

    def update(self, progress: Progress) -> None:
        with self._connection.explained():
            while not self._catch_up(progress):
                continue

    def rank(self, terms: Sequence[Term], selection: Selection, limit: int) -> Matches:
        patterns = [_pattern(term) for term in terms]
        wanted = {"$and": [condition for term in terms for condition in _conditions(term)]}
        candidates = selected(
            self._connection,
            "search",
            selection,
            wanted,
            projection=["site", "thread_id", "title", "text"],
            sort=[("change", -1)],
            allow_disk_use=True,
        )
        counted = ((entry["_id"], *_count(patterns, entry)) for entry in candidates)
        matches = list(islice((match for match in counted if all(match[2])), RANKED_AT_MOST))
        if not matches:
            return Matches([], 0)
        weights = [self._rarity(term) for term in terms]
        average = sum(length for _, length, _ in matches) / len(matches)
        scored = ((_bm25(counts, weights, size / average), name) for name, size, counts in matches)
        scores = {name: score for score, name in nlargest(limit, scored)}
        best = [
            (found["site"], self._documents.decode(PostRecord, found), scores[found["_id"]])
            for found in self._connection.find("posts", {"_id": {"$in": list(scores)}})
        ]
        return Matches(sorted(best, key=lambda hit: -hit[2]), len(matches))

    def _catch_up(self, progress: Progress) -> bool:
        before, last = self._connection.meta(), self._queries.last_change()
        if before.get("last_indexed", 0) >= last:
            return True
        new = {"change": {"$gt": before.get("last_indexed", 0), "$lte": last}}
        total, done = self._database.posts.count_documents(new), 0
        found = self._connection.find("posts", new, sort=[("change", 1)])
        for step in in_groups(found, _POSTS_A_STEP):
            self._database.search.bulk_write(self._entries(step), ordered=False)
            done += len(step)
            progress(done, total)
            # Posts share numbers, so the step's last number may not be finished.
            if not self._advance(before, step[-1]["change"] - 1):
                # A `forget` came in between, so what was just indexed may hold its words.
                self._database.search.delete_many({"_id": {"$in": [post["_id"] for post in step]}})
                self._database.meta.update_one(META, {"$set": {"last_indexed": 0}})
                return False
        return self._advance(before, last)

    def _advance(self, before: Document, number: int) -> bool:
        unchanged = {**META, "forgettings": before["forgettings"]}
        moved = self._database.meta.update_one(unchanged, {"$max": {"last_indexed": number}})
        return bool(moved.matched_count)

    def _entries(self, posts: list[Document]) -> list[ReplaceOne[Document]]:
        opened = defaultdict(list)
        for post in posts:
            if post["position"] == 1:
                opened[post["site"]].append(post["thread_id"])
        titles = {
            (site_id, thread.id, 1): thread.title
            for site_id, ids in opened.items()
            for thread in self._queries.threads_by_id(site_id, ids).values()
        }
        entries: list[ReplaceOne[Document]] = []
        for post in posts:
            title = titles.get((post["site"], post["thread_id"], post["position"]), "")
            text = self._documents.decode(PostRecord, post).body.text
            entry = {name: post[name] for name in _FILTERS} | _content(title, text)
            entries.append(ReplaceOne({"_id": post["_id"]}, entry, upsert=True))
        return entries

    def _rarity(self, term: Term) -> float:
        with self._connection.explained():
            total = self._database.search.estimated_document_count()
            having = self._database.search.count_documents({"$and": _conditions(term)})
        return max(log((max(total - having, 0) + 0.5) / (having + 0.5)), 1e-6)


def clear_index(connection: Connection) -> None:
    """Resets on both sides, since a search may begin to index while the entries are going."""
    reset = {"$inc": {"forgettings": 1}, "$set": {"last_indexed": 0}}
    connection.database.meta.update_one(META, reset)
    connection.database.search.delete_many({})
    connection.database.meta.update_one(META, reset)


def _content(title: str, text: str) -> dict[str, object]:
    heading, body = words(title[:1000]), words(text[:_LONGEST_TEXT])
    keys = {*heading, *body, *_pairs(heading), *_pairs(body)}
    return {"title": " ".join(heading), "text": " ".join(body), "words": sorted(keys)}


def _pairs(text: Sequence[str]) -> list[str]:
    """Neighbouring characters of unspaced scripts, which narrow a search as one cannot."""
    return [f"{a} {b}" for a, b in pairwise(text) if len(a) == len(b) == 1 and not a.isascii()]


def _conditions(term: Term) -> list[Document]:
    whole = term.words[:-1] if term.prefix else term.words
    conditions: list[Document] = [{"words": key} for key in (*_pairs(whole), *whole)]
    if term.prefix:
        conditions.append({"words": {"$regex": f"^{term.words[-1]}"}})
    return conditions


def _pattern(term: Term) -> re.Pattern[str]:
    end = "" if term.prefix else "(?![^ ])"
    return re.compile(f"(?<![^ ]){re.escape(' '.join(term.words))}{end}")


def _count(patterns: list[re.Pattern[str]], entry: Document) -> tuple[int, list[int]]:
    """An entry's length in words, and how often each term occurs in it."""
    title, text = entry["title"], entry["text"]
    counts = [TITLE_WEIGHT * len(p.findall(title)) + len(p.findall(text)) for p in patterns]
    return title.count(" ") + text.count(" ") + 1, counts


def _bm25(counts: list[int], weights: list[float], relative_length: float) -> float:
    damping = _K1 * (1 - _B + _B * relative_length)
    return sum(w * n * (_K1 + 1) / (n + damping) for n, w in zip(counts, weights, strict=True))
