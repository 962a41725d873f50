"""Links that lead to no post of their own, told by their words."""

import re

from forumspider.urls.actions import changes_something, may_change_something
from forumspider.urls.wording import Wording, vocabulary, wording_of

ACTION = "action"

_NEVER_CONTENT = {
    "login": vocabulary(
        "(?:wp)?log(?:in|on)|sign(?:in|up|on)|register|registration|ucp|usercp|spacecp"
        "|(?:lost|forgot|forgotten|reset)(?:pw|password)"
    ),
    "profile": vocabulary("(?:view|show)?(?:profiles?|members?|users?)|memberlist|userlist|space"),
    "quote": vocabulary("(?:multi|rep)?quote"),
    "reply": vocabulary("(?:new|add)?reply(?:to|tocom)?|new(?:thread|topic)|posting|compose|edit"),
    "rating": vocabulary("ratings?|reputation|karma|reactions|likes|whoposted"),
    "advert": vocabulary("ads?|adverts?|advertise|ad(?:click|server|view)|banners?|sponsors?"),
}
_OTHER_VIEWS = {
    "print": vocabulary("print(?:able|er|view|erfriendly)?"),
    "sort": vocabulary("sort(?:by|dir|key|field|order)?|order(?:by|type)?|sk|sd|filter"),
    "view": vocabulary("threaded|hybrid|linear|tree|archive|lofi(?:version)?|authorid"),
    "jump": vocabulary(
        "(?:get|goto|find)?(?:first)?(?:new|last|latest)post|unread|goto|prevnext"
        "|next(?:old|new)(?:est)?"
    ),
    "search": vocabulary("search"),
    "feed": vocabulary("feeds?|rss|atom|syndication"),
}
_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|pdf|zip|rar|7z|gz|mp[34]|css|js|xml|rss|atom)$"
)


def plain_noise(url: str) -> str | None:
    """For a URL that a reader chose: only what no board or thread could be.

    Another view of a thread is let through, as it may be the only one that the reader has.
    """
    words = wording_of(url)
    return ACTION if changes_something(words) else _kind(_NEVER_CONTENT, words.commands)


def likely_noise(url: str, label: str, familiar: frozenset[str]) -> str | None:
    """For a link that was merely found. `familiar` are words of the forum's own address."""
    words = wording_of(url)
    if changes_something(words):
        return ACTION
    words = Wording(*([word for word in part if word not in familiar] for part in words))
    if may_change_something(words, label):
        return ACTION
    if words.segments and _FILE.search(words.segments[-1]):
        return "file"
    return _kind(_NEVER_CONTENT | _OTHER_VIEWS, [word for part in words for word in part])


def _kind(kinds: dict[str, re.Pattern[str]], words: list[str]) -> str | None:
    for kind, pattern in kinds.items():
        if any(map(pattern.fullmatch, words)):
            return kind
    return None
