"""The crawler only reads. Two checks see to it: what it may press, and what a page may send."""

import json
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

from forumspider.browser.sight import Control

_DEEDS = (
    r"(?:un|dis)?like|(?:up|down|un)?vote|report|flag|reply|quote|delete|remove|destroy|edit"
    r"|(?:log|sign) ?(?:out|off)|(?:un)?subscribe|(?:un)?follow|(?:un)?watch|bookmark|favou?rite"
    r"|thanks?|react|rate|ban|(?:un)?lock|(?:un)?pin|ignore|mute|approve|publish|save|send|create"
    r"|mark(?: \w+){0,3} ?(?:read|seen)|markread"
)
_LABELS = re.compile(
    rf"(?:{_DEEDS}|post|submit|share|add|new (?:topic|thread|post|discussion)|join|block|hide"
    r"|(?:log|sign) ?(?:in|on|up)|register|accept|agree|buy|donate|[+-]1"
    r"|gefällt mir|antworten|melden|löschen|abmelden|ausloggen|zitieren|bearbeiten|abstimmen"
    r"|j.aime|répondre|signaler|supprimer|(?:se )?déconne\w+|citer|voter|modifier"
    r"|me gusta|responder|denunciar|reportar|eliminar|borrar|cerrar sesión|salir|citar|votar"
    r"|curtir|excluir|apagar|sair|mi piace|rispondi|segnala|elimina|esci|uitloggen|afmelden"
    r"|reageren?|verwijder\w*|wyloguj|odpowiedz|usuń|zgłoś|çıkış|yanıtla|beğen|logga ut"
    r"|нравится|ответить|пожаловаться|удалить|выход|выйти|цитировать|голосовать|спасибо"
    r"|点?赞|回复|回覆|举报|删除|退出(?:登录)?|登出|注销|投票|收藏|いいね|返信|通報|削除|ログアウト"
    r"|좋아요|답글|신고|삭제|로그아웃|إعجاب|رد|حذف|(?:تسجيل ال)?خروج)"
    r"(?: (?:this|all|to|an?|the|up|down|post|topic|thread|comment|reply|forum|board|now)){0,3}",
    re.IGNORECASE,
)
_DEED = re.compile(rf"(?<![a-z])(?:{_DEEDS}|rating|stars?)(?![a-z])")
_ONLY_DEED = re.compile(rf"(?:do |toggle )?(?:{_DEEDS})(?: (?:post|topic|thread|comment))?")
_WRITES = re.compile(
    r"(?<![a-z])(?:likes|votes|reports|reactions|poll|update|add|new|set|submit|toggle|upload"
    r"|track\w*|timings|seen|views|collect|analytics|events?|presence|heartbeat|log)(?![a-z])"
)
_READS = re.compile(
    r"(?<![a-z])(?:get|list|load|fetch|show|open|view|page|more|search|query|offset|cursor"
    r"|next|start|skip)(?![a-z])"
)
_COMMAND_NAMES = re.compile(
    r"do|act(?:ion)?|op\w*|cmd|command|mode?|method|task|fn|func\w*|event|type|a|sa|view"
    r"|__event(?:target|argument)|\w*\.faces\.source",
    re.IGNORECASE,
)
_MUTATION = re.compile(r"(?:^|[\s}])(?:mutation|subscription)\b[^{}]*\{")


def words_of(name: str) -> str:
    """`btnLikePost` and `like_post` alike as words."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()


def is_deed(label: str) -> bool:
    return bool(_LABELS.fullmatch(re.sub(r"\(.*?\)|\[.*?\]", "", label).strip()) or _names(label))


def _names(label: str) -> bool:
    return bool(_LABELS.fullmatch(" ".join(re.findall(r"[^\W\d]+(?:['’][^\W\d]+)?", label))))


def may_press(control: Control, *, by_markup: bool = True) -> bool:
    """Neither its label, nor its markup, nor the name of its handler tells of a change."""
    if not control.usable or is_deed(control.text):
        return False
    # A title may say anything, and may be repeated in an attribute or an argument.
    hints = control.hints.replace(control.text, "") if len(control.text) > 3 else control.hints
    hints = re.sub(r"\S*(?:has-|is-)\S*", "", hints) if by_markup else control.signature
    handlers = " ".join(re.findall(r"[\w$.]+(?=\()|(?<=['\"])[\w$:]+(?=['\"])", control.script))
    return not _DEED.search(words_of(f"{hints} {handlers}"))


def may_send(method: str, url: str, body: str, *, pressed: bool, familiar: bool) -> bool:
    """Whether a page's request only reads.

    `pressed`: a pager or a title set it off. `familiar`: the page sends its like while it loads,
    or it is a form that takes the browser to the next page.
    """
    parts = urlsplit(url)
    segments = [words_of(unquote(part).rsplit(".", 1)[0]) for part in parts.path.split("/")]
    fields = [*parse_qsl(parts.query.replace(";", "&"), keep_blank_values=True), *_fields(body)]
    commands = [words_of(value) for name, value in fields if _COMMAND_NAMES.fullmatch(name)]
    if method in ("GET", "HEAD"):
        # The slug of a thread called "Thanks" is not the end of a path with no id before it.
        named = [*segments, *commands, *(words_of(name) for name, value in fields if not value)]
        return not any(_ONLY_DEED.fullmatch(words) for words in named)
    if method != "POST":
        return False
    if queries := [value for name, value in fields if name == "query" and "{" in value]:
        return not any(map(_MUTATION.search, queries))
    said = " ".join([*segments[-3:], *commands]).replace("update panel", "")
    if _DEED.search(said) or _WRITES.search(said):
        return False
    names = words_of(" ".join(name for name, _ in fields))
    return not pressed or familiar or bool(_READS.search(f"{said} {names}"))


def _fields(body: str) -> Iterator[tuple[str, str]]:
    if not body.lstrip().startswith(("{", "[")):
        yield from parse_qsl(body)
        yield from re.findall(r'name="([^"]+)"\r\n\r\n([^\r]*)', body)
        return
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return
    for call in data if isinstance(data, list) else [data]:
        if isinstance(call, dict):
            yield from ((name, str(value)) for name, value in call.items())
