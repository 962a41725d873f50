"""Finding what identifies a person in free text."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from forumspider.store.rows import author_key
from forumspider.store.words import WORD

_URL = re.compile(
    r"(?:(?:https?|ftp)://|(?<![a-z0-9.-])(?:www\.|(?:[a-z0-9-]{1,63}\.){1,6}[a-z]{2,24}/))"
    r"[^\s<>\"，。、；！？）]*[^\s<>\"，。、；！？）.,;:!?)\]']",
    re.IGNORECASE,
)
_AT = r"[@＠]| ?[\[(]at[\])] ?"
_LETTERS = r"a-z0-9\u00c0-\u052f"
_EMAIL = re.compile(
    rf"[{_LETTERS}._%+'-]{{1,64}}(?:{_AT})[{_LETTERS}-]{{1,63}}"
    rf"(?:(?:\.| ?[\[(]dot[\])] ?)[{_LETTERS}-]{{1,63}})+",
    re.IGNORECASE,
)
_NEXT_DIGIT = r"(?:[ \u00a0()./‑–-]{0,3}\d)"
_SEVEN_DIGITS = re.compile(rf"\d{_NEXT_DIGIT}{{6}}")
_DIGITS = re.compile(
    r"(?P<date>(?<!\d)(?:(?:19|20)\d\d(?:[-/.]\d\d?){2}|(?:\d\d?[-/.]){2}(?:19|20)\d\d"
    r"|(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d)(?![-/.]?\d))"
    rf"|(?<![\dA-Za-z])[+(]{{0,2}}\d{_NEXT_DIGIT}{{6,}}"
)
_MENTION = re.compile(r"(?<![A-Za-z0-9])[@＠](\w(?:[\w.-]*\w)?)")
_HANDLE_MARKS = ("@", "＠")
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
"""What `WORD` finds in ASCII, at a third of the cost."""
_word_key = lru_cache(maxsize=20_000)(author_key)


def mask_contacts(text: str) -> str:
    """Without addresses of pages, e-mail addresses and phone numbers."""
    # The patterns are slow, so each is tried only where it might match.
    lower = text.lower()
    if "/" in text or "www." in lower:
        text = _URL.sub("[link]", text)
    if any(sign in lower for sign in (*_HANDLE_MARKS, "at]", "at)")):
        text = _EMAIL.sub("[email]", text)
    if _SEVEN_DIGITS.search(text):
        text = _DIGITS.sub(lambda match: match["date"] or "[phone]", text)
    return text


class Names:
    """A site's authors. Since a name may be a common word, not every likeness is a mention."""

    def __init__(self, names: Iterable[str], pseudonym: Callable[[str], str]) -> None:
        self._pseudonym = pseudonym
        self._spellings = set(names)
        self._keys = set(map(author_key, self._spellings))
        shapes = defaultdict(set)
        for name in self._spellings:
            if first := WORD.search(name):
                shapes[author_key(first[0])].add((len(name), first.start()))
        self._shapes = {word: sorted(found, reverse=True) for word, found in shapes.items()}
        """By a name's first word: the name's length, and where in it that word begins."""

    def replace(self, text: str, present: Collection[str]) -> str:
        """`present` has the keys of those who write or are quoted in the same thread."""
        keys = _word_keys(text)
        if self._shapes.keys().isdisjoint(keys):
            return self._strangers(text)
        parts, done = [], 0
        for word_start, key in zip(_word_starts(text), keys, strict=True):
            for length, offset in self._shapes.get(key, ()):
                start = word_start - offset
                if start >= done and self._is_mention(text, start, start + length, present):
                    name = text[start : start + length]
                    parts += [self._strangers(text[done:start]), self._pseudonym(name)]
                    done = start + length
                    break
        return "".join(parts) + self._strangers(text[done:])

    def _is_mention(self, text: str, start: int, end: int, present: Collection[str]) -> bool:
        name = text[start:end]
        key = author_key(name)
        if key not in self._keys or _goes_on(text, end):
            return False
        if text[start - 1 : start] in _HANDLE_MARKS:
            return True
        if name.isdigit() or len(name) < (3 if name.isascii() else 2):
            return False
        return key in present or (
            name in self._spellings and not (name.isalpha() and name.islower())
        )

    def _strangers(self, text: str) -> str:
        """Those who are mentioned but never wrote."""
        if "@" not in text and "＠" not in text:
            return text
        return _MENTION.sub(lambda match: f"@{self._pseudonym(match[1])}", text)


def _word_keys(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return list(map(_word_key, WORD.findall(text)))


def _word_starts(text: str) -> list[int]:
    if text.isascii():
        return [word.start() for word in _ASCII_WORD.finditer(text)]
    return [word.start() for word in WORD.finditer(text)]


def _goes_on(text: str, end: int) -> bool:
    """The word is longer than the name that it begins with."""
    return text[end : end + 1] == "_" or (
        end < len(text) and WORD.fullmatch(text[end - 1 : end + 1]) is not None
    )
