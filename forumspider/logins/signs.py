"""What a page shows of whether its reader is logged in."""

import re

from forumspider.pages.document import Document
from forumspider.urls import target_of

_IN = re.compile(
    r"(?:^|[/?&=_.])(?:(?:log|sign)[-_]?(?:in|on)|sessions?/new)(?:\.\w+|/)?(?:$|[?&;#])", re.I
)
_OUT = re.compile(r"(?:log|sign)[-_ ]?(?:out|off)|abmelden|d[ée]connex|выход|выйти|退出", re.I)
_IN_LABEL = re.compile(r"(?:log|sign) ?(?:in|on)", re.IGNORECASE)


def password_fields(document: Document) -> int:
    # Every page passes through here, and a selector takes twice as long.
    types = (field.attrs.get("type") or "" for field in document.tree.tags("input"))
    return sum(kind.lower() == "password" for kind in types)


def was_sent_to_login(asked: str, document: Document) -> bool:
    return bool(_IN.search(target_of(document.url))) and not _IN.search(target_of(asked))


def offers_logout(document: Document) -> bool:
    nodes = document.tree.css("a, button, form[action]")
    return any(
        _OUT.search(node.attrs.get("href") or node.attrs.get("action") or "")
        or (node.tag != "form" and _OUT.match(node.text(strip=True)))
        for node in nodes
    )


def offers_login(document: Document) -> bool:
    return any(
        _IN.search(node.attrs.get("href") or "") or _IN_LABEL.fullmatch(node.text(strip=True))
        for node in document.tree.css("a, button")
    )


def words_of(document: Document) -> set[str]:
    tree = document.tree.clone()
    tree.strip_tags(["script", "style"])
    return set(re.findall(r"[^\W\d]+", tree.body.text(separator=" ") if tree.body else ""))
