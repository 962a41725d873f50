"""Knows a challenge, a ban or a maintenance notice that stands in a page's place."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from forumspider.fetching.notices import Kind, kind_of
from forumspider.pages.document import Document
from forumspider.urls import host_of, without_fragment

MAX_LINKS = 60
MAX_TEXT = 1500
"""A notice in a forum's own theme has fewer links and characters of text than these."""
BARE_LINKS = 1
MAX_CHALLENGE_LINKS = 12


_CHALLENGE_ELEMENTS = ", ".join(
    (
        "#challenge-form, #challenge-running, #challenge-error-text, #cf-challenge-running",
        ".cf-browser-verification, #anubis_challenge, #px-captcha, #sec-if-cpt-container",
        "script[src*='/challenge-platform/'][src*='orchestrate'], script[src*='/ddos-guard/']",
        "iframe[src*='_Incapsula_Resource'], [src*='captcha-delivery.com']",
        "script[src*='awswaf.com'], meta[content*='/sgcaptcha/']",
    )
)
_CAPTCHA_ELEMENTS = ".g-recaptcha, .h-captcha, .cf-turnstile"
_DOORS = re.compile(r"(log|sign)[-_]?(in|on|out|off)", re.IGNORECASE)
_UNSPOKEN = frozenset(("a", "script", "style", "template", "select"))


@dataclass(frozen=True)
class Wall:
    kind: Kind
    certain: bool
    """If not, it may be a short thread that talks of such things."""
    text: str

    def same_as(self, other: "Wall") -> bool:
        """A wall says the same at every address, apart from its numbers."""
        ours, theirs = (re.sub(r"\d+", "", wall.text).split() for wall in (self, other))
        return self.kind is other.kind and SequenceMatcher(None, ours, theirs).ratio() > 0.9


def find_wall(document: Document) -> Wall | None:
    """Every page passes through here, so the cheap tests come first."""
    if document.text[:100].lstrip()[:1] in ("{", "["):
        return None
    tree = document.tree
    if (links := len(tree.tags("a"))) > MAX_LINKS:
        return None
    if links <= MAX_CHALLENGE_LINKS and _is_challenge(document):
        text = _spoken_text(document)
        return None if text is None else Wall(Kind.CHALLENGE, True, text)
    if not tree.root or not kind_of(tree.root.text(separator=" ")):
        return None
    text = _spoken_text(document) or ""
    kind = kind_of(text)
    return kind and Wall(kind, len(_own_links(document)) <= BARE_LINKS, text)


def _is_challenge(document: Document) -> bool:
    tree = document.tree
    if tree.css_first(_CHALLENGE_ELEMENTS):
        return True
    asks_captcha = tree.css_first(_CAPTCHA_ELEMENTS) and not tree.css_first("[type=password]")
    return bool(asks_captcha) and len(_own_links(document)) <= BARE_LINKS


def _spoken_text(document: Document) -> str | None:
    """What the page says outside its links, or None if that is more than a notice would."""
    words: list[str] = []
    size = 0
    nodes: list[LexborNode] = [document.tree.root] if document.tree.root else []
    while nodes:
        node = nodes.pop()
        if node.is_text_node:
            words.append(piece := (node.text_content or "").strip())
            if (size := size + len(piece)) > MAX_TEXT:
                return None
        elif node.tag not in _UNSPOKEN:
            nodes.extend(reversed(list(node.iter(include_text=True))))
    return " ".join(" ".join(words).split())


def nearest_link(document: Document) -> str:
    """Another page that a wall around the whole forum would cover too."""
    folder = urljoin(document.url, "./")
    links = [link for link in _own_links(document) if not _DOORS.search(link)]
    return min(
        links, key=lambda link: (not link.startswith(folder), len(link), link), default=folder
    )


def _own_links(document: Document) -> set[str]:
    host = host_of(document.url)
    links = (document.link(a.attrs.get("href")) for a in document.tree.css("a[href]"))
    own = {without_fragment(link) for link in links if link and host_of(link) == host}
    return own - {document.url}
