"""Whether a WARC file holds certain words, in whatever markup. In doubt, it does."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from msgspec import DecodeError, json
from selectolax.lexbor import LexborHTMLParser

from forumspider.archiving.reading import WarcReader, address_of, text_of
from forumspider.store.rows import author_key

_NO_LETTER = re.compile(r"[\W_]+")
_BREAK = re.compile(r"[.!?。！？…\n]+")
_TELLING = 16
"""So many letters of a sentence tell it from others, and come before a list cuts it short."""


class Traces:
    def __init__(self, texts: Iterable[str], urls: Iterable[str]) -> None:
        pieces = {piece for text in texts for piece in _pieces(text)}
        self._long = {piece for piece in pieces if len(piece) == _TELLING}
        self._short = pieces - self._long
        # A page may link to a file by any path, so its name is looked for.
        self._names = {url.rstrip("/").rpartition("/")[2].partition("&")[0] for url in urls} - {""}

    def are_in(self, path: Path) -> bool:
        if not (self._long or self._short or self._names):
            return True
        reader = WarcReader(path)
        for _, record, content in reader.records():
            if record.rec_type in ("response", "resource") and self._show(text_of(record, content)):
                return True
        return reader.spoilt

    def _show(self, source: str) -> bool:
        if any(name in source for name in self._names):
            return True
        letters = "".join(map(_letters, _readable(source)))
        windows = (letters[at : at + _TELLING] for at in range(len(letters)))
        return any(piece in letters for piece in self._short) or not self._long.isdisjoint(windows)


def has_address(path: Path, urls: Collection[str]) -> bool:
    reader = WarcReader(path)
    return any(address_of(record) in urls for _, record, _ in reader.records()) or reader.spoilt


def _pieces(text: str) -> list[str]:
    """Short sentences are anybody's, so they count only where there is nothing else."""
    sentences = [letters for part in _BREAK.split(text) if (letters := _letters(part))]
    return [one[:_TELLING] for one in sentences if len(one) >= _TELLING] or sentences


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", author_key(text))


def _readable(source: str) -> Iterator[str]:
    """Of a page or of JSON, either of which may be embedded in the other."""
    try:
        data = [json.decode(source)]
    except (DecodeError, RecursionError):
        tree = LexborHTMLParser(source)
        yield tree.text()
        yield from (meta.attrs.get("content") or "" for meta in tree.css("meta[content]"))
        yield from (node.attrs.get("title") or "" for node in tree.css("[title]"))
        for script in tree.css("script[type*=json]"):
            yield from _readable(script.text())
        return
    for value in data:
        if isinstance(value, str):
            yield LexborHTMLParser(value).text() if "<" in value or "&" in value else value
        elif isinstance(value, list | dict):
            data += value.values() if isinstance(value, dict) else value
