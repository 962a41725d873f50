"""Words in, ranked posts with snippets out."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from msgspec import Struct

from forumspider.corpus.posts import PlacedPost, place
from forumspider.failures import BadArgument
from forumspider.store.feed import FeedRecord
from forumspider.store.protocols import Store
from forumspider.store.queries import Progress, Selection, Term
from forumspider.store.words import WORD, occurrences, words

_PART = re.compile(r'["“„「]([^"“”」]*)["“”」]\*?|\S+')
_MOST_WORDS = 200
_SNIPPET_LENGTH = 200
_LEAD_IN = 50

Span = tuple[int, int]


class Snippet(Struct):
    text: str
    matches: list[Span]
    """Where in that text the terms are."""


class Hit(Struct):
    placed: PlacedPost
    score: float
    snippet: Snippet

    def record(self) -> FeedRecord:
        return {"score": self.score, "snippet": self.snippet.text} | self.placed.record()


def parse_query(query: str) -> list[Term]:
    """Every word must occur. "Two words" in quotes are a phrase, and word* is a prefix."""
    parts = (Term(tuple(words(part[0])), part[0].endswith("*")) for part in _PART.finditer(query))
    terms = list(dict.fromkeys(term for term in parts if term.words))
    if not terms:
        raise BadArgument("There is nothing to search for: give some words.")
    if sum(len(term.words) for term in terms) > _MOST_WORDS:
        raise BadArgument(f"A search takes {_MOST_WORDS} words: give fewer.")
    return terms


def search(
    store: Store,
    query: str,
    selection: Selection,
    limit: int,
    progress: Progress = lambda done, total: None,
) -> tuple[list[Hit], int]:
    """The best hits, and how many matches were ranked."""
    if limit < 1:
        raise BadArgument("The limit is too low: give 1 or more.")
    terms = parse_query(query)
    matches = store.queries.search(terms, selection, limit, progress)
    posts = place(store, ((site_id, post) for site_id, post, _ in matches.best))
    hits = [
        Hit(placed, score, snippet(placed.post.body.text, terms))
        for placed, (_, _, score) in zip(posts, matches.best, strict=True)
    ]
    return hits, matches.ranked


def snippet(text: str, terms: Sequence[Term]) -> Snippet:
    """The stretch of the text that holds the most of the terms."""
    text = " ".join(text.split())
    places = _places(text, terms)
    starts = sorted(start for spans in places for start, _ in spans)

    def terms_near(start: int) -> int:
        end = start + _SNIPPET_LENGTH - _LEAD_IN
        return sum(bisect_left(spans, (start,)) < bisect_left(spans, (end,)) for spans in places)

    anchor = max(starts, key=terms_near, default=0)
    start = max(min(anchor - _LEAD_IN, len(text) - _SNIPPET_LENGTH), 0)
    end = start + _SNIPPET_LENGTH
    if start:
        start = max(start, text.find(" ", start, min(anchor, start + 20)) + 1)
    if end < len(text) and (space := text.rfind(" ", end - 20, end)) > anchor:
        end = space
    before, after = "…" if start else "", "…" if end < len(text) else ""
    shift = len(before) - start
    shown = (span for spans in places for span in spans if start <= span[0] < end)
    matches = sorted((first + shift, min(last, end) + shift) for first, last in shown)
    return Snippet(before + text[start:end] + after, matches)


def _places(text: str, terms: Sequence[Term]) -> list[list[Span]]:
    found = [(word, match.span()) for match in WORD.finditer(text) for word in words(match[0])]
    folded = [word for word, _ in found]
    return [
        [
            (found[at][1][0], found[at + len(term.words) - 1][1][1])
            for at in occurrences(term, folded)
        ]
        for term in terms
    ]
