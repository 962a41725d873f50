"""Turns a text into the tokens that the grammar reads, each with its meanings."""

from msgspec import Struct

from forumspider.pages.dates.lexicon import Lexicon, Word
from forumspider.pages.dates.tokens import INNER_MARKS, TOKEN, fold

UNKNOWN = Word()
LOOKAHEAD = 8


class Token(Struct):
    start: int
    end: int
    text: str
    """Folded. The grammar never looks at the value of a number."""
    digits: int = 0
    word: Word = UNKNOWN
    glued: bool = False
    """No space parts it from the token before."""

    @property
    def span(self) -> slice:
        return slice(self.start, self.end)

    @property
    def is_word(self) -> bool:
        return self.text[:1].isalpha()


EDGE = Token(-1, -1, "")


def scan(text: str, lexicon: Lexicon) -> list[Token]:
    """The tokens, then enough of EDGE to look past either end without a check."""
    spans = [match.span() for match in TOKEN.finditer(text)]
    parts = [fold(text[start:end]) for start, end in spans]
    tokens: list[Token] = []
    index, previous_end = 0, -1
    while index < len(parts):
        key, start = parts[index], spans[index][0]
        if key in lexicon.beginnings:
            key, index = _longest_phrase(parts, index, lexicon)
        end = spans[index][1]
        digits = len(key) if key.isdecimal() else 0
        word = lexicon.words.get(key, UNKNOWN)
        tokens.append(Token(start, end, key, digits, word, start == previous_end))
        index, previous_end = index + 1, end
    return tokens + [EDGE] * LOOKAHEAD


def _longest_phrase(parts: list[str], first: int, lexicon: Lexicon) -> tuple[str, int]:
    key = parts[first]
    longest = key, first
    for index in range(first + 1, len(parts)):
        if parts[index] in INNER_MARKS:
            continue
        key += parts[index]
        if key in lexicon.words:
            longest = key, index
        if key not in lexicon.beginnings:
            break
    return longest
