"""Notices, in any language and theme, a site that gives one page at every address."""

import re

from forumspider.pages.document import Document

_TOKENS = re.compile(r"\w*\d\w*")


class Echoes:
    def __init__(self) -> None:
        self.run = 0
        """How many pages in a row have said the same as the one before."""
        self._url = self._source = ""
        self._title: str | None = None

    def hear(self, url: str, document: Document) -> None:
        title = _title(document)
        if url != self._url:
            same = title is not None and title == self._title and self._is_echo(document.text)
            self.run = self.run + 1 if same else 0
        self._url, self._source, self._title = url, document.text, title

    def _is_echo(self, source: str) -> bool:
        # Quick to count, and seldom alike for two real pages.
        return source.count("<") == self._source.count("<") and self.matches(source)

    def matches(self, source: str) -> bool:
        """Whether a page says what the last one said, apart from times and ids."""
        return _words(source) == _words(self._source)


def _title(document: Document) -> str | None:
    """JSON has none."""
    if not document.text[:100].lstrip().startswith("<"):
        return None
    title = document.tree.head and document.tree.head.css_first("title")
    return title.text() if title else ""


def _words(source: str) -> list[str]:
    # Parsed afresh, since a reader may have changed the document's own tree.
    tree = Document("", source).tree
    tree.strip_tags(["script", "style"])
    return _TOKENS.sub("", tree.root.text(separator=" ") if tree.root else "").split()
