"""Text as the search index sees it, on both backends."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

import regex

from forumspider.store.queries import Term

# In scripts with no spaces between words, each character is a word, and a word is a phrase.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = r"[\p{L}\p{N}\p{M}]"
WORD = regex.compile(rf"[{UNSPACED}&&{_LETTER}]|[{_LETTER}--{UNSPACED}]+", regex.V1)
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652\u00ad\ufe0f]")


def words(text: str) -> list[str]:
    """Without letter case, accents or width."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    folded = normalize("NFC", _ACCENTS.sub("", normalize("NFKD", text).casefold()))
    found: list[str] = WORD.findall(folded)
    return found


def occurrences(term: Term, text: Sequence[str]) -> Iterator[int]:
    """Where in a list of words the term begins."""
    *head, last = term.words
    for end, word in enumerate(text):
        if word == last or (term.prefix and word.startswith(last)):
            start = end - len(head)
            if start >= 0 and list(text[start:end]) == head:
                yield start
