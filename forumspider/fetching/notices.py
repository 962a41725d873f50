"""The words in which a site says that it will not serve us."""

import re
from enum import Enum


class Kind(Enum):
    CHALLENGE = "a check that only lets browsers in"
    BAN = "a notice that we are banned"
    THROTTLE = "a notice that we ask too often"
    MAINTENANCE = "a notice that it is closed for now"


# Each phrase stands under a word of its own, which is far quicker to look for.
_PHRASES = {
    Kind.CHALLENGE: {
        "moment": r"just a moment|nur einen moment",
        "checking": r"checking (if the site|your browser)",
        "attention": r"attention required",
        "human": r"(verify(ing)? (that )?you('re| are)|are you) (a )?human",
        "bot": r"you('re| are) not a (ro)?bot|are you a robot",
        "cookies": r"enable javascript and cookies to continue",
        "complete": r"complete the (security check|captcha)",
        "ddos": r"ddos protection by|ddos-guard",
        "браузера": r"проверка (вашего )?браузера",
        "人机验证": r"人机验证",
    },
    Kind.BAN: {
        "banned": r"(you('ve| have) been|you are) (\w+ )?banned|banned your ip"
        r"|(your|this) ip( address)? (\S+ )?(has been|is|was) (\w+ )?banned",
        "blocked": r"(you('ve| have) been|you are) (\w+ )?blocked"
        r"|(your|this) ip( address)? (\S+ )?(has been|is|was) (\w+ )?blocked",
        "issued": r"ban has been issued",
        "gesperrt": r"(du wurdest|sie wurden) [\w ]{0,40}gesperrt",
        "banni": r"vous (avez été|êtes) (\w+ )?banni",
        "sido": r"has? sido (\w+ )?(baneado|bloqueado|excluido)",
        "вы": r"вы (были )?(забанены|заблокированы)",
        "закрыт": r"вам закрыт доступ",
        "被": r"ip ?(地址)?已?被(禁止|封)",
    },
    Kind.THROTTLE: {
        "requests": r"too many requests",
        "limit": r"rate limit exceeded|you are being rate limited",
    },
    Kind.MAINTENANCE: {
        "maintenance": r"((down|closed|offline|unavailable) for|under|undergoing|performing) "
        r"(\w+ ){0,2}maintenance|(scheduled|en) maintenance|maintenance mode",
        "unavailable": r"(board|forums?|site) (is|are) \w+ly unavailable"
        r"|service (temporarily )?unavailable",
        "closed": r"(board|forums?|site) (is|are) (currently|temporarily) closed",
        "offline": r"(board|forums?|site) (is|are) (currently|temporarily) offline",
        "connection": r"error establishing a database connection|too many connections",
        "wartungs": r"wartungs(arbeiten|modus)",
        "mantenimiento": r"en mantenimiento",
        "техническ": r"техническ\w+ (работы|обслуживани)",
        "временно": r"форум временно (недоступен|закрыт)",
        "维护": r"(站点|网站|论坛)(正在)?维护",
        "关闭": r"(站点|网站|论坛)(已|暂时)关闭",
    },
}


def kind_of(text: str) -> Kind | None:
    text = " ".join(text.split()).lower().replace("’", "'")
    for kind, phrases in _PHRASES.items():
        for word, phrase in phrases.items():
            if word in text and re.search(phrase, text):
                return kind
    return None
