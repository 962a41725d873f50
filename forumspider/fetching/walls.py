"""Knows a challenge, a ban or a maintenance notice that stands in a page's place."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from forumspider.pages.document import Document
from forumspider.urls import host_of, without_fragment

MAX_LINKS = 60
MAX_TEXT = 1500
"""A notice in a forum's own theme has fewer links and characters of text than these."""
BARE_LINKS = 1
MAX_CHALLENGE_LINKS = 8


class Kind(Enum):
    CHALLENGE = "a check that only lets browsers in"
    BAN = "a notice that we are banned"
    THROTTLE = "a notice that we ask too often"
    MAINTENANCE = "a notice that it is closed for now"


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
_WORDS = {
    Kind.CHALLENGE: (
        r"just a moment|checking (if the site|your browser)|attention required"
        r"|verify(ing)? (that )?you('re| are) (a )?(human|not a (ro)?bot)|are you a (human|robot)"
        r"|making sure you('re| are) not a bot|enable javascript and cookies to continue"
        r"|complete the (security check|captcha)|ddos protection by|ddos-guard"
        r"|nur einen moment|проверка (вашего )?браузера|人机验证"
    ),
    Kind.BAN: (
        r"you('ve| have) been (\w+ )?(banned|blocked)|you are (\w+ )?(banned|blocked)"
        r"|(your|this) ip( address)? (\S+ )?(has been|is|was) (\w+ )?(banned|blocked|blacklisted)"
        r"|banned your ip|ban has been issued"
        r"|(du wurdest|sie wurden) [\w ]{0,40}gesperrt|vous (avez été|êtes) (\w+ )?banni"
        r"|(has|ha) sido (\w+ )?(baneado|bloqueado|excluido)|вы (были )?(забанены|заблокированы)"
        r"|вам закрыт доступ|ip ?(地址)?(已)?被(禁止|封)|不在允许范围"
    ),
    Kind.THROTTLE: r"too many requests|rate limit exceeded|you are being rate limited",
    Kind.MAINTENANCE: (
        r"(down|closed|offline|unavailable) for (\w+ )?maintenance|maintenance mode"
        r"|(under|undergoing|performing) (\w+ ){0,2}maintenance|scheduled maintenance"
        r"|(board|forums?|site|community) (is|are) (currently|temporarily) "
        r"(unavailable|closed|offline|disabled)|service (temporarily )?unavailable"
        r"|error establishing a database connection|too many connections"
        r"|wartungsarbeiten|wartungsmodus|en maintenance|en mantenimiento|in manutenzione"
        r"|em manutenção|техническ\w+ (работы|обслуживани)|форум временно (недоступен|закрыт)"
        r"|(站点|网站|论坛)(已|暂时)?(关闭|维护)|メンテナンス中"
    ),
}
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
    source = document.text
    if source.count("<a ") > MAX_LINKS or source.lstrip()[:1] in ("{", "["):
        return None
    text = _spoken_text(document)
    if text is None:
        return None
    kind = next((kind for kind, words in _WORDS.items() if re.search(words, text)), None)
    tree = document.tree
    if tree.css_first(_CHALLENGE_ELEMENTS) and len(_own_links(document)) <= MAX_CHALLENGE_LINKS:
        return Wall(Kind.CHALLENGE, True, text)
    if kind:
        return Wall(kind, len(_own_links(document)) <= BARE_LINKS, text)
    asks_captcha = tree.css_first(_CAPTCHA_ELEMENTS) and not tree.css_first("[type=password]")
    if asks_captcha and len(_own_links(document)) <= BARE_LINKS:
        return Wall(Kind.CHALLENGE, True, text)
    return None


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
    return " ".join(" ".join(words).split()).lower().replace("’", "'")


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
