"""Tell what forum software puts inside a post's body: quotes, their headers, buttons, labels.

Structure decides first, since it holds in every language. Class names only add to it.
"""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborNode

from forumspider.pages.edit_notes import is_small_print
from forumspider.pages.fields import following, text_of

Attributes = Mapping[str, str | None]

_QUOTE = re.compile(r"quote|quotation|citation|zitat", re.IGNORECASE)
_NOT_QUOTE = re.compile(r"quotes|button|btn|link|icon|pull|multi|expand|noquote", re.IGNORECASE)
_HEADER = re.compile(r"head|title|author|attribution|cite|postedby|quotetop|citation|from", re.I)
_CHROME = re.compile(
    r"signature|(?:^|[\s_-])sig(?:$|[\s_-])|expandlink|quoteexpand|quotefooter|sr-only"
    r"|screen-?reader|visually-?hidden|last-?edit|edit(?:ed)?[-_]?(?:by|note|info|reason)"
    r"|revision-log|adsbygoogle|jammer|code(?:header|title)|line-?numbers?-rows|gutter|pstatus|aimg_tip",
    re.IGNORECASE,
)
_CODE = re.compile(r"code(?!s)|geshi|highlight", re.IGNORECASE)
_CAPTION = re.compile(
    r"code|head|title|caption|label|c[oó]d[iei]|k[oó]d|код|代码|^\S+ \w+ ?[:：]$", re.I
)
_LISTING = "pre, code, .code, [class$=code]:not([class$=bbcode]), [id=code i]"
_HIDDEN = re.compile(r"display: ?none|font-size: ?0(?:px)?\s*(?:;|$)")
_SPOILER = re.compile(r"spoil", re.IGNORECASE)
_SAID = re.compile(
    r"(?:\s+(?:wrote|writes|said|says|schrieb|schreef|hat geschrieben|a écrit|a dit|escribió|dijo"
    r"|ha scritto|escreveu|disse|skrev|kirjoitti|napisał\S*|pisze|píše|napsal\S*|írta|yazdı"
    r"|(?:на)?писал\S*|сказал\S*)(?!\w)|\s*(?:发表于|發表於|写道|的大作|さんの|さんは|님의|说[:：]|wrote:)).*",
    re.IGNORECASE | re.DOTALL,
)
# What a Quote button types. "Says" is left out, as members write that themselves.
_WROTE = re.compile(
    r"(?:@.{1,40} said|.{1,100}(?:wrote|schrieb|schreef|a écrit|escribió|ha scritto|escreveu|skrev"
    r"|napisał|писал|写道|書きました|さんの)).{0,150}[:：]|【 ?在 .{1,60}提到: ?】"
    r"|.{3,100}\d[./-]\d{1,2}[./-]\d{2,4},? \d\d?:\d\d(?::\d\d)? ?[:：]"
)
_TYPED_QUOTE = re.compile(
    r"^(?P<above>(?!>|: ).+\n\n?)?(?P<said>(?:>.*\n?)+|(?:: .*\n?)+)\n*", re.MULTILINE
)
_QUOTE_WORD = "quote|zitat|citation|cita|citazione|citat|cytat|citação|alıntı|цитата|引用"
_QUOTE_LABEL = re.compile(rf"(?:{_QUOTE_WORD}) ?[:：]?", re.IGNORECASE)
_FROM = re.compile(
    rf"^(?:(?:{_QUOTE_WORD})\s*:?\s*)?"
    r"(?:(?:originally )?posted by|envoyé par|сообщение от|originariamente inviato da|iniciado por"
    r"|【 ?在|(?:from|von|de|da|by|van|od)\b)?\s*:?\s*",
    re.IGNORECASE,
)
_WHEN = re.compile(r"\s+(?:on|am|le|el|il|op)\s.*\d.*|[,(]?\s+\(?\d{1,4}[./-]\d.*", re.DOTALL)
_WHEN_FIRST = re.compile(r"^.*\d.*,\s+")
_LABEL_LENGTH, _HEADER_LENGTH = 40, 140


def is_chrome(node: LexborNode, attributes: Attributes, classes: str) -> bool:
    if classes and _CHROME.search(classes):
        return True
    if classes and node.tag == "small" and is_small_print(text_of(node)):
        return True
    if classes == "edited" and len(text_of(node)) <= _HEADER_LENGTH:
        return True
    if "line" in classes and (_numbers_a_line(node) or _numbers_lines(node)):
        return True
    if "onclick" in attributes and node.css_first("img") is None:
        leads_away = (attributes.get("href") or "#").startswith(("http", "/"))
        return not leads_away and len(text_of(node)) <= _LABEL_LENGTH
    style = attributes.get("style")
    return bool(style and _HIDDEN.search(style)) and not _is_revealed(node, classes)


def _numbers_a_line(node: LexborNode) -> bool:
    before, after = node.prev, node.next
    is_first = before is None or before.tag == "br" or before.text().endswith("\n")
    is_followed = after is not None and after.tag not in ("br", node.tag)
    return node.tag == "span" and is_first and is_followed and _is_count(node)


def _is_count(node: LexborNode) -> bool:
    return text_of(node).rstrip(".:").isdecimal() and is_in_code_box(node)


def _is_revealed(node: LexborNode, classes: str) -> bool:
    """Hidden until a click, as a spoiler is."""
    parent = node.parent
    if parent is None:
        return False
    around = f"{classes} {parent.attrs.get('class') or ''}"
    scope = parent.parent or parent
    return bool(_SPOILER.search(around)) or scope.css_first("input[type=button]") is not None


def is_quote(tag: str, classes: str) -> bool:
    if tag == "blockquote" or tag.endswith("-quote"):
        return "spoil" not in classes.lower()
    return (
        tag not in ("a", "img", "i")
        and bool(_QUOTE.search(classes))
        and not _NOT_QUOTE.search(classes)
    )


def is_a_line(node: LexborNode) -> bool:
    """No words stand beside it, as they would beside a phrase that a sentence cites."""
    parts = list(node.parent.iter(True, True)) if node.parent else [node]
    place = parts.index(node)
    return all(side.tag in ("br", "p", "q") for side in parts[max(place - 1, 0) : place + 2])


def is_headed_as_quote(node: LexborNode) -> bool:
    """A box with no telling name, whose first line has an element of its own and says so."""
    # A wrapper around all that the member wrote may begin with such a line too.
    if following(node) is None:
        return False
    for _ in range(4):
        parts = _parts(node)
        if not parts or parts[0].is_text_node:
            return False
        node = parts[0]
        if len(parts) > 1:
            line = text_of(node)
            is_header = node.tag != "p" and (_QUOTE_LABEL.fullmatch(line) or introduces_quote(line))
            return bool(is_header) and not _goes_on_after_quote(parts)
    return False


def _goes_on_after_quote(parts: list[LexborNode]) -> bool:
    """The header has a box of its own below it, so the loose words after that are the answer."""
    is_box = parts[1].tag == "div" and not is_headed_as_quote(parts[1])
    return is_box and any(part.is_text_node for part in parts[2:])


def code_in(box: LexborNode) -> LexborNode | None:
    """The code of a box that is built as a quote's is, but holds only that and a label."""
    if (box.id or "").startswith("code"):
        return box
    found = box.css(_LISTING) if box.tag != "blockquote" else ()
    code = next((one for one in found if not (one.parent and is_gutter(one.parent))), None)
    if code is None or code.parent is None or box.css_first("blockquote") is not None:
        return None
    label = text_of(box).removesuffix(text_of(code)).rstrip("0123456789:. ")
    return code if len(label.split()) <= 2 and len(label) < 20 and not _SAID.search(label) else None


def is_in_code_box(node: LexborNode) -> bool:
    names = (
        box.attrs.get(n) for box in (node, node.parent) if box for n in ("class", "id", "name")
    )
    return any(map(_CODE.search, filter(None, names)))


def is_gutter(cell: LexborNode) -> bool:
    """It only numbers the lines of the code in the next cell."""
    return cell.css_first("pre") is not None and _numbers_lines(cell)


def _numbers_lines(column: LexborNode) -> bool:
    numbers = [word.rstrip(":.") for word in column.text(separator=" ").split()]
    is_beside = numbers and column.tag in ("td", "div") and following(column) is not None
    return bool(is_beside) and all(number == str(n) for n, number in enumerate(numbers, 1))


def _parts(node: LexborNode) -> list[LexborNode]:
    """Children that show something."""
    return [
        child
        for child in node.iter(include_text=True, skip_empty=True)
        if child.is_text_node or (child.is_element_node and child.text(strip=True))
        if child.tag != "td" or not is_gutter(child)
    ]


def _wraps(node: LexborNode, tags: tuple[str, ...]) -> bool:
    while node.tag not in tags:
        parts = _parts(node) if node.is_element_node else []
        if len(parts) != 1:
            return False
        node = parts[0]
    return True


def labels(node: LexborNode, tag: str, attributes: Attributes, nested: bool) -> str | None:
    """What the element is the caption of: the "code" or "quote" that comes right after it.

    A member's own lead-in is a bare paragraph. A caption has a class or shares a box.
    """
    if tag not in ("div", "p", "cite", "h3", "h4", "h5", "h6", "dt", "header", "span", "small"):
        return None
    box = node.parent if nested else None
    boxed = box is not None and box.tag in ("div", "dl") and "class" in box.attrs
    styled = "class" in attributes or tag == "cite"
    if not (styled or boxed) or (below := following(node)) is None:
        return None
    if tag in ("p", "h3") and not (boxed and following(below) is None):
        return None
    text = text_of(node)
    if not is_a_label(node, text):
        return None
    if len(text) <= _LABEL_LENGTH and tag != "span" and _wraps(below, ("pre", "code")):
        # Some engines give every paragraph a class.
        is_named = _CAPTION.search(f"{attributes.get('class')} {text}")
        return "code" if boxed or is_named or tag != "div" else None
    is_titled = _HEADER.search(attributes.get("class") or "") and _is_quote_text(below)
    return "quote" if tag != "p" and (is_titled or _wraps(below, ("blockquote",))) else None


def is_a_label(node: LexborNode, text: str) -> bool:
    return len(text) <= _HEADER_LENGTH and node.css_first("blockquote, pre, code") is None


def _is_quote_text(node: LexborNode) -> bool:
    classes = (node.attrs.get("class") or "") if node.is_element_node else ""
    return is_quote(node.tag or "", classes) and not _HEADER.search(classes)


def quote_header(quote: LexborNode) -> LexborNode | None:
    """The element at the start of a quote that says whose words follow."""
    node = quote
    for _ in range(5):
        parts = _parts(node)
        if not parts or parts[0].is_text_node:
            return None
        node, alone = parts[0], len(parts) == 1
        if node.tag == "blockquote" and not alone:
            return None
        text = text_of(node)
        if len(text) > _HEADER_LENGTH or text == text_of(quote):
            continue
        if node.tag in ("cite", "header", "legend") or _HEADER.search(
            node.attrs.get("class") or ""
        ):
            return node
        if not alone and _reads_as_header(node, text):
            return node
    return None


def _reads_as_header(node: LexborNode, text: str) -> bool:
    marked = node.tag != "p" or node.css_first("strong, b, a, cite") is not None
    names_someone = _SAID.search(text) or len(_FROM.sub("", text)) + 5 < len(text)
    return marked and bool(names_someone or text.endswith((":", "：")) or re.search(r"\d:\d", text))


def introduces_quote(line: str) -> bool:
    return len(line) <= 2 * _HEADER_LENGTH and _WROTE.fullmatch(line) is not None


def without_typed_quotes(text: str, bare: bool) -> tuple[str, list[tuple[str | None, str]]]:
    """Takes out each "Ann wrote:" with the lines below it that begin with ">" or ":".

    With `bare`, lines after ">" need no introduction.
    """
    quotes: list[tuple[str | None, str]] = []

    def take(found: re.Match[str]) -> str:
        above = found["above"] or ""
        header = above.strip() if introduces_quote(above.strip()) else None
        if not (header or (bare and found["said"][0] == ">")):
            return found[0]
        quotes.append((header, re.sub(r"(?m)^[>:] ?", "", found["said"]).strip()))
        return "" if header else above

    is_marked = "\n>" in text or "\n: " in text or text[:1] == ">"
    rest = _TYPED_QUOTE.sub(take, text) if is_marked else text
    return rest.strip() if quotes else text, quotes


def split_header(text: str) -> tuple[str | None, str]:
    """A header with no markup of its own is a first line that says who wrote."""
    said = _SAID.search(text[:_HEADER_LENGTH].partition("\n")[0])
    header, colon, rest = text.partition("\n")
    if said and not (colon and header.endswith((":", "："))):
        # With the words on the same line, only the verb's own colon parts them from the header.
        end = text.find(":", said.start())
        if end < 0 or len(text[said.start() : end].split()) > 2:
            return None, text
        header, rest = text[: end + 1], text[end + 1 :]
    return (header, rest.strip()) if said and said.start() <= _LABEL_LENGTH else (None, text)


def quoted_author(quote: LexborNode, header: str | None) -> str | None:
    names = ("data-quote", "data-username", "data-author", "data-ipsquote-username")
    if name := next(filter(None, map(quote.attrs.get, names)), None):
        return name
    if not header:
        return None
    name = _WHEN_FIRST.sub("", _WHEN.sub("", _FROM.sub("", _SAID.sub("", header))))
    return name.strip(' :：@↑"') or None
