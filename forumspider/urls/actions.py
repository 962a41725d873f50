"""Links that do something rather than show something. A crawler only reads."""

import re
from collections.abc import Iterable

from forumspider.urls.wording import Wording, vocabulary

ACTION_URL = re.compile(
    r"quot|reply|report|edit|delet|posting|like|react|thank|vote|log[-_]?(?:in|out)|share|print"
    r"|publish|compose|new-?(?:topic|thread)|bookmark|subscri|regist|mark-?(?:as)?read"
    r"|search(?!(?:\[|%5B)(?:categor|forum|board))"
    r"|sign[-_]?(?:in|out|up)|favou?rite|/(?:un)?star(?:r?ed)?/\d|flag(?:post|comment|\b)",
    re.IGNORECASE,
)
"""Stems that make a link look like a button. It is fit to rank links by, not to drop them."""

_LEAVING = "log(?:out|off)|sign(?:out|off)|abmelden|deconnexion|ausloggen"
_MARKING = "mark[a-z]{0,12}read|read(?:all|forum)|catchup"
_CHANGE = vocabulary(
    rf"{_LEAVING}|{_MARKING}|(?:do|add|remove|un|dis|up|down|toggle|set)?"
    r"(?:subscribe|subscription|watch|follow|notify|bookmark|favou?rite|vote|like|react|thanks?"
    r"|rate|recommend|report|flag|ignore|mute|delete|remove|trash|spam|lock|close|pin|stick|sticky"
    r"|move|approve|ban|hide|moderate|moderation|collapse|dismiss|fold)|toggle[a-z]*"
    r"|(?:set|change|switch)(?:lang|language|locale|style|theme|skin)"
)
_SWITCH = re.compile(rf"{_LEAVING}|{_MARKING}|un(?:watch|subscribe|follow)|subscribe")
_LOGOUT = re.compile(_LEAVING)
_ACCOUNT_PATH = re.compile(
    r"(?:(?:forums?|community|board)/)?(?:\w+\.php/)?(?:(?:users?|accounts?|auth|sessions?|entry)/)*"
)
# Only a link that changes something needs a guard against forgery. Preferences stay set.
_TELLING_NAME = re.compile(
    r"mark|hash|formhash|sesc|[a-z]*(?:nonce|token|postkey|transientkey)|[cx]srf[a-z]*"
    r"|lang|langid|language|locale|style|styleid|theme|skin"
)
_LABEL = re.compile(
    r"\W*(?:(?:log|sign) ?(?:out|off)\b|mark\b.*\bread\W*$|(?:un)?subscribe\b|abmelden|ausloggen"
    r"|(?:se )?déconne|cerrar sesión|salir$|sair$|esci$|uitloggen|wyloguj|logga ut|выход$|выйти"
    r"|退出|登出|ログアウト|로그아웃)",
    re.IGNORECASE,
)


def changes_something(words: Wording) -> bool:
    """The URL's syntax says so, and no title could."""
    if _any(_CHANGE, words.commands) or _any(_SWITCH, words.names):
        return True
    if not words.segments or not _LOGOUT.fullmatch(words.segments[-1]):
        return False
    return bool(_ACCOUNT_PATH.fullmatch("".join(f"{part}/" for part in words.segments[:-1])))


def may_change_something(words: Wording, label: str) -> bool:
    """By its words or the link's own, which might also be those of a title."""
    return (
        _any(_CHANGE, (*words.segments, *words.names, *words.values))
        or _any(_TELLING_NAME, words.names)
        or bool(_LABEL.match(label))
    )


def _any(pattern: re.Pattern[str], words: Iterable[str]) -> bool:
    return any(map(pattern.fullmatch, words))
