"""Words that markup and URLs tend to use. They only tip the balance: structure decides."""

import re

from forumspider.urls import target_of
from forumspider.urls.actions import ACTION_URL as ACTION_URL


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


POST = _words(r"post|message|comment|reply|answer|msg")
BODY = _words(r"content|body|message|text(?!-)|cooked|markdown|prose|entry|msg")
NOT_BODY = _words(
    r"signature|\bsig\b|[-_]sig\b|profile|user(?!content)|author|poster|title|subject|meta\b"
    r"|footer|head|info|tooltip|excerpt|snippet|preview"
)
ASIDE = _words(
    r"sidebar|widget|related|similar|recommend|suggest|footer|trending|popular|latest"
    r"|dialog|cookie"
)
IMPRINT = _words(r"©|powered by|\d[.,]\d{3,} ?(?:m?s|sec|sek|сек|秒)")
AUTHOR = _words(r"author|user-?_?name|nick|poster|creator|pseudo|member|user|name")
NAME = _words(r"author|user-?_?name|nick")
TITLE = _words(r"title|subject|name")
RANK = _words(r"(?:\w+\.? )?(?:member|moderator|administrator|participant|profile|newbie)")
NOT_AUTHOR = _words(
    r"rank|title|group|role|badge|status|location|from|count|signature|subject|level|edit|quot"
    r"|like|react|thank|flair|tag|categor"
)
MEMBER_URL = _words(
    r"member|profil|user|author|people|participant|mitglied|membre|usuario"
    r"|[/?&;](?:u|uid|space)[/=-](?!/)|/@|/~"
)
NOT_POST_TIME = _words(r"join|regist|edit|modif|updat|since|seen|visit|activ|signup")
POST_TIME = _words(r"creat|publish|post|date|time")
PINNED = _words(r"stick|pinned|announce|\bpin\b|important|[-_]top\b")
BREADCRUMB = _words(r"crumb|navbit|linktree|trail|navigat|path")
VIEWS = _words(r"view|hit|read|aufruf|zugriff|vue|vista|просмотр|查看|浏览|eye|vote|like")
BOARD_URL = _words(r"forum|board|categor|section|/c/|/f/|[?&;]fid=|[?&;]f=|list|node")
TAG = _words(r"(?<![a-z])tags?(?![a-z])|keyword|label")
THREAD_URL = _words(
    r"thread|topic|discussion|question|sujet|/t/|/d/|[?&;]tid=|[?&;]t=|read|article|post"
)
FORUM_LINK = _words(
    r"forum|fórum|foro|форум|board|communit|communaut|comunid|discuss|categor|\bbbs\b"
    r"|论坛|論壇|社区|版块|掲示板|フォーラム|게시판|커뮤니티"
    r"|منتد|انجمن|פורום|diễn đàn|foorumi|φόρουμ"
)
FILE_URL = _words(r"\.(?:rss|xml|atom|pdf|jpe?g|png|gif|web[mp]|mp4|zip|css|js)(?:$|\?)")
NOT_A_PAGE = _words(
    rf"{FILE_URL.pattern}|feed|rss|\bcron|unread"
    r"|toggle|refresh|fold_|switch|style|lang(?:uage)?=|sort|order(?:_?by)?="
)
SITE_PAGE = _words(
    r"[/=](?:log-?(?:in|out)|sign-?(?:in|out|up)|register|search|members?)(?:$|[/.&;?])"
)
FRONT_PAGE = _words(r"(?:index|default|forum|home)\.\w{2,4}\??$")
TRAIL_MARK = _words(r"[»›>→/|·]|::")
CONTENT_URL = _words(
    r"thread|(?<!sub)topic|discussion|board\W(?:\w+=)?\d|categor|channel|[/=]tags?[/&;=]|/[tc]/|"
    r"forum(?:display|s?/(?:\w+/)?[^/]*\d|\.php\?f)"
)
_TITLE_WORDS = re.compile(r"[^/?&=]*(?:-[^/?&=-]+){2,}")


def route_of(link: str) -> str:
    """The link without its host and the words of its title, which could say anything."""
    return _TITLE_WORDS.sub("", target_of(link) if "//" in link[:8] else link)


def is_member(link: str) -> bool:
    return bool(MEMBER_URL.search(route_of(link)))


def is_harmless(link: str) -> bool:
    """Safe to fetch on a guess: it changes nothing, and is a page."""
    route = route_of(link)
    return not ACTION_URL.search(route) and not NOT_A_PAGE.search(route)
