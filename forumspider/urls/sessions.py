"""Session ids in URLs: known by name, or by standing in most of a page's links."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

# Short names also number sections and stories, so with them only a long token is a session.
_NAMED = (
    r"(?:\w*sess(?:ion)?_?(?:id|key)|cfid|cftoken|oscsid|zenid)=[^&;#?]*"
    r"|(?:s|sid|session|sessid)=(?=[a-z,-]*\d)[\w,-]{16,}(?![^&;#])"
)
_PARAMETER = re.compile(r"[?&;]([\w.-]+)=([^&;#?]+)")
_TOKEN = re.compile(r"(?=.*\d)[\w,%=+/-]{6,}")
_RANDOM = re.compile(r"\d[A-Za-z]|[A-Za-z]\d")


class SessionIds:
    """Removes well-known session parameters, and those that a site was seen to use."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        learned = "".join(f"|{re.escape(name)}=[^&;#?]*" for name in names)
        self._pattern = re.compile(rf"([?&;])(?:{_NAMED}{learned})([&;]?)", re.IGNORECASE)

    def strip(self, url: str) -> str:
        found = "=" in url
        while found:
            url, count = self._pattern.subn(_close_gap, url, count=1)
            found = count > 0
        return url


def _close_gap(match: re.Match[str]) -> str:
    return match[1] if match[2] else ""


def session_parameters(urls: Iterable[str]) -> list[str]:
    """Parameters that carry a token in most of one page's links, wherever those lead."""
    distinct = set(urls)
    values: defaultdict[str, Counter[str]] = defaultdict(Counter)
    kinds: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
    for url in distinct:
        pairs = _PARAMETER.findall(url)
        for name, value in pairs:
            if _TOKEN.fullmatch(value):
                values[name][value] += 1
                kinds[name].add((url.partition("?")[0], *(other for other, _ in pairs)))
    return sorted(
        name
        for name, seen in values.items()
        if len(kinds[name]) >= 3 and _is_session(seen, len(distinct))
    )


def _is_session(values: Counter[str], links: int) -> bool:
    value, count = values.most_common(1)[0]
    if not _RANDOM.search(value) and len(value) < 10:
        return False
    return count > 0.6 * links or values.total() > 0.9 * links
