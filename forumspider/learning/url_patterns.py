"""Work out which part of a URL is a board's or a thread's identity, as a regular expression."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache, partial

from forumspider.learning.path_patterns import IN_PATH, KEYWORD, Candidate, in_path, literal
from forumspider.urls import target_of

_NAMED_QUERY = re.compile(r"(?:[a-z_]+[&;])?[\w\[\]%.-]+=(?!/|%2F|\w+/)")
_FLAG = re.compile(r"[a-z_]+(?=[&;])")
"""A first parameter with no value, as in `?viewforum&id=3`."""
_PAIR = re.compile(r"([\w\[\]%.-]+)=([^&;]*)")
_SCRIPT = re.compile(r"[\w-]+\.(?:php\d?|aspx?|jspa?|cgi|pl|cfm|do)")
_PAGED = re.compile(r"/(?:[Pp]aged?[/-]?|p)\d+/?$")
_NAME, _BELOW = "([^/?]+)", re.compile(r"/(?![Pp]aged?\b|p?\d)[^/?]")
_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_PATH_PARTS, _FITS_THE_BOARD = 4, 15
_EPOCH = re.compile(r"[12]\d{9}(?:\d{3})?")
_PAGING = re.compile(r"page|start|offset|^p$", re.IGNORECASE)


def identity_pattern(
    urls: Iterable[str],
    page: str,
    nested: bool = False,
    proven: str | None = None,
    other_boards: Sequence[str] | None = None,
) -> str | None:
    """The most telling pattern that gives most of the URLs each an id of its own.

    `page` is where the links stand: what they share with it says where they are, not what.
    `nested` lets a name without a number run over several segments, as a sub-board's does.
    `other_boards` says that `page` is a board, whose name the links in those will not have.
    With `proven`, only that URL is sure to be of the kind, and the others merely stand near it.
    """
    targets = list(dict.fromkeys(map(target_of, urls)))[:40]
    here = target_of(page)
    board = set() if nested else _board_names(here, other_boards)
    # A link that gets the board's own id is not told from it.
    own = [] if other_boards is None else [here]
    ranks: defaultdict[str, int] = defaultdict(int)
    models = targets[:2] + targets[-2:] + targets[len(targets) // 2 :][:1]
    for target in [target_of(proven)] if proven else models:
        for rank, pattern in _candidates(target, here, nested, board):
            ranks[pattern] = max(ranks[pattern], rank)
    if not nested:
        for pattern in ranks:
            ranks[pattern] += _FITS_THE_BOARD * bool(compiled(pattern).search(here))
    cover = {pattern: len(_ids(pattern, targets) - _ids(pattern, own)) for pattern in ranks}
    most = max(cover.values(), default=0)
    if proven:
        shared = [pattern for pattern, count in cover.items() if count >= min(most, 2)]
        return min(shared, key=ranks.__getitem__, default=None)
    good = [pattern for pattern, count in cover.items() if count and count >= 0.85 * most]
    numbered = [p for p, count in cover.items() if ranks[p] < 100 and count > max(0.7 * most, 3)]
    return min(good + numbered, key=lambda p: (ranks[p], -cover[p]), default=None)


def _board_names(here: str, other_boards: Sequence[str] | None) -> set[str]:
    """The parts of a board's URL that its threads' URLs may repeat."""
    if other_boards and (pairs := set(_PAIR.findall(here))):
        pairs -= {pair for url in other_boards for pair in _PAIR.findall(url)}
        if words := {"=".join(pair) for pair in pairs if pair[1].isalpha()}:
            return words
    names = [name for name in _PAGED.sub("", here.partition("?")[0]).split("/") if name]
    # A name that only some of the others have is that of their category.
    others = [set(map(_stem, target_of(url).split("/"))) for url in other_boards or ()]
    shared = set.intersection(*others) if others else set()
    own = [stem for stem in map(_stem, names) if stem not in shared and not stem.isdecimal()]
    if shared and own and "?" not in here:
        return set(own)
    # A page that deep is a board too, or else its folder is told by the words before it.
    is_board = other_boards is not None or (len(names) > 1 and "-" in names[-1])
    return {names[-1]} if names and is_board and "." not in names[-1] else set()


def _stem(name: str) -> str:
    return re.sub(r"\.[a-z]{3,5}$", "", name)


def sparing(pattern: str, board: str, threads: Iterable[str] = ()) -> str:
    """Where threads are `/talk/NAME` and boards `/talk/shelf/NAME`, "shelf" names no thread."""
    match = compiled(pattern).search(target_of(board))
    if not (match and pattern.endswith(_NAME) and _BELOW.match(match.string, match.end())):
        return pattern
    narrower = outside(pattern, match.string[: match.end() + 1])
    search = compiled(narrower).search
    return narrower if all(search(target_of(url)) for url in threads) else pattern


def without_folders(pattern: str, boards: Sequence[str], threads: Sequence[str]) -> str:
    """Where only a closing slash tells a sub-board's name from a thread's."""
    are_folders = all(url.endswith("/") for url in boards)
    is_told = are_folders and not any(url.endswith("/") for url in threads)
    return (
        f"^(?!.*/$){pattern[1:]}" if is_told and pattern[0] == "^" and _NAME in pattern else pattern
    )


def outside(pattern: str, folder: str) -> str:
    """The pattern, but for the pages in a folder."""
    return f"^(?!{literal(folder)}){pattern[1:]}" if pattern[0] == "^" else pattern


def unless(pattern: str, other: str) -> str:
    """The pattern, but for what the other one matches."""
    rest = pattern[1:] if pattern[0] == "^" else f".*?{pattern}"
    return f"^(?!.*?{_GROUP.sub('(?:', other)}){rest}"


def is_vague(pattern: str) -> bool:
    """Any page of the site would match: it has neither a telling word nor a number."""
    return pattern.split(IN_PATH[1:])[-1].startswith(("[/?]([^", "[/?](?!"))


def _ids(pattern: str, targets: list[str]) -> set[tuple[str, ...]]:
    return {match.groups() for match in map(compiled(pattern).search, targets) if match}


@lru_cache(maxsize=2048)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _candidates(target: str, here: str, nested: bool, board: Set[str]) -> Iterator[Candidate]:
    if "#" in target:
        # A route in the fragment names the page, whatever stands before it.
        route = "/" + target.split("#")[1].lstrip("!/")
        for rank, pattern in _candidates(route, here, nested, board):
            yield rank, pattern.replace(IN_PATH, "(?=#).*?").replace("[/?=]", "[#/?=]")
        return
    path, _, query = target.partition("?")
    flag = _FLAG.match(query)
    if _NAMED_QUERY.match(query):
        unnamed = "&".join(pair for pair in re.split("[&;]", query) if pair not in board)
        yield from _in_query(path, unnamed, here, nested)
        yield from in_path(f"{path}?{flag[0]}" if flag else path, here, nested, board)
    elif not query:
        # Before any query, "&" is only a character of a name.
        found = in_path(path.partition(";")[0], here, nested, board)
        yield from ((rank, pattern.replace("?&]", "?]")) for rank, pattern in found)
    else:
        # A bare query string carries on where the path left off.
        yield from in_path(re.split("[&;]", target)[0], here, nested, board)


def _in_query(path: str, query: str, here: str, nested: bool) -> Iterator[Candidate]:
    """Boards, threads and members may all use `id=`, so the script's name tells them apart."""
    above, _, script = path.rstrip("/").rpartition("/")
    after = partial(_after_script, query=query, here=here, nested=nested)
    if script.startswith(("index.", "default.")):
        yield from after("")
    elif _SCRIPT.fullmatch(script):
        # Where this page's script has the same name, their folders tell the two apart.
        is_namesake = f"/{script}" in here and not here.startswith(path)
        yield from after(literal(f"{above.rpartition('/')[2]}/" * is_namesake + script))
    else:
        # With no extension it may be a title, or the forum's folder, as well as a script.
        yield from ((rank + 1, pattern) for rank, pattern in after(""))
        if KEYWORD.fullmatch(script) and not here.partition("?")[0].rstrip("/").endswith(script):
            yield from after(rf"/{literal(script)}(?=/?\?)")


def _after_script(prefix: str, query: str, here: str, nested: bool) -> Iterator[Candidate]:
    own = set(_PAIR.findall(here))
    pairs = _PAIR.findall(query)
    words = [flag[0]] if (flag := _FLAG.match(query)) else []
    for turn, (name, value) in enumerate(pairs):
        guards = "".join(f"(?=.*[?&;]{word}\\b)" for word in words)
        start = f"{prefix}{guards}.*[?&;]" if prefix or guards else "[?&;]"
        start = start if prefix or not guards else f"^{start}"
        demerit = 20 * ((name, value) in own) + 10 * bool(_PAGING.search(name)) + turn
        if value[:1].isdecimal():
            # A time in the query may only tell a cache of the last reply.
            demerit += 30 * (value == "0") + 45 * bool(_EPOCH.fullmatch(value))
            yield demerit, rf"{start}{re.escape(name)}=(\d+)"
            if guards and prefix:
                # In a list of all boards' threads, the words may be the boards' names.
                yield demerit + 4, rf"{prefix}.*[?&;]{re.escape(name)}=(\d+)"
        if value and not value.isdecimal():
            pattern = f"{start}{re.escape(name)}=([^&;/]+)" + _further_parts(name) * nested
            yield 100 + demerit + 5 * value.isalpha(), pattern
        if value.isalpha() and len(words) < 2 and len(value) < 20:
            words.append(re.escape(f"{name}={value}"))


def _further_parts(name: str) -> str:
    """Parameters that are numbered, as `p_1` and `p_2`, spell a path. A sub-board's is longer."""
    if not re.fullmatch(r"\D+\d", name):
        return ""
    return rf"(?:[&;]{re.escape(name[:-1])}\d=([^&;/]+))?" * _PATH_PARTS
