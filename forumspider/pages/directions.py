"""Which way a pager's link says that it leads, by its words, its icon or its markup."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

_NEXT_WORD = re.compile(
    r"next|(?<![fh])older|(?:load|view|show|see).?more|voir plus|mehr (?:laden|anzeigen)"
    r"|ver m[aá]i?s|加载更多|показать ещ|(?<!er)weiter|nächste|suivant|siguiente|próxim"
    r"|seguinte|successiv|avanti"
    r"|volgende|nästa|neste|næste|seuraava|następn|dalej|další|következő|următ|sonraki|berikut"
    r"|selanjutnya|tiếp|след|далее|вперед|вперёд|наступ|επόμεν|下一?[页頁]|后页|^\W*次|다음|التالي"
    r"|הבא|بعد|ถัดไป",
    re.IGNORECASE,
)
_ARROW = r"(?:^\W*|\w )[›»>→⟩►]\W*$|(?:angle|chevron|arrow|caret)[-_]right"
NEXT = re.compile(f"{_NEXT_WORD.pattern}|{_ARROW}", re.IGNORECASE)
_LAST = re.compile(r"last|letzte|derni|últim|ultim|послед|尾|末|double|>\||»\|", re.I)
_BACK = re.compile(r"prev(?!.?next)|first|^[‹«<←]|(?:angle|chevron|arrow)[-_]left", re.I)


def _signs(node: LexborNode) -> list[str]:
    icon, parent = node.css_first("img, i, span, use"), node.parent
    signs = [node.text(strip=True)]
    for element in (node, icon, parent):
        if element is not None:
            names = ("title", "aria-label", "alt", "class", "rel", "src")
            signs += filter(None, map(element.attrs.get, names))
    return signs


def says_next(node: LexborNode) -> bool:
    signs = _signs(node)
    if not any(map(_is_next, signs)) or any(map(_LAST.search, signs)):
        return False
    # A double arrow leads to the last page, unless it only adorns the word.
    return all(">>" not in sign or _NEXT_WORD.search(sign) for sign in signs)


def says_back(node: LexborNode) -> bool:
    signs = _signs(node)
    return any(map(_BACK.search, signs)) and not any(map(_is_next, signs))


@lru_cache(maxsize=1024)
def _is_next(sign: str) -> bool:
    return NEXT.search(sign) is not None
