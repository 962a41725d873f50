"""Search results for a terminal."""

from collections.abc import Iterator, Sequence

from forumspider.console.text import counted, printable
from forumspider.corpus.search import Hit, Snippet
from forumspider.store.queries import RANKED_AT_MOST

_BOLD, _PLAIN = "\x1b[1m", "\x1b[0m"


def hit_lines(hits: Sequence[Hit], *, bold: bool) -> Iterator[str]:
    for rank, hit in enumerate(hits, 1):
        post = hit.placed.post
        day = post.time.at.date().isoformat() if post.time else None
        facts = (post.author, day, hit.placed.board, "deleted" if post.deleted_at else None)
        yield f"{rank:>2}. {_line(hit.placed.thread.title)}"
        yield f"    {_line(', '.join(filter(None, facts)))}"
        yield f"    {_emphasised(hit.snippet) if bold else _line(hit.snippet.text)}"
        yield f"    {_line(post.url)}"
        yield ""


def summary(shown: int, ranked: int) -> str:
    if not ranked:
        return "No post matches."
    if ranked >= RANKED_AT_MOST:
        return (
            f"The best {shown:,} of the {ranked:,} matches stored last: "
            "add a word or a filter to reach the others."
        )
    found = f"{counted(ranked, 'matching post')}"
    return f"{found}." if shown >= ranked else f"The best {shown:,} of {found}; --limit shows more."


def _line(text: str) -> str:
    return printable(" ".join(text.split()))


def _emphasised(snippet: Snippet) -> str:
    text, parts, done = printable(snippet.text), [], 0
    for start, end in snippet.matches:
        if end > done:
            parts += [text[done:start], _BOLD, text[max(start, done) : end], _PLAIN]
            done = end
    return "".join(parts) + text[done:]
