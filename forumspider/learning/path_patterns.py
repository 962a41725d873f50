"""The ways in which a URL's path may hold an identity, each as a regular expression."""

import re
from collections.abc import Iterator, Set

from forumspider.learning import hints

IN_PATH = "^[^?]*?"
KEYWORD = re.compile(r"[A-Za-z_:-]{1,24}(?:\.\w{2,4})?")
ID_AFTER_PAGE = r"(?:\d+/)?(\d+)"
_SEGMENT = r"[^/?&]"
_NUMBERED_FILE = re.compile(r"\d+(\.[a-z]+)")
_FILE = re.compile(r"([A-Za-z_]+)[-_]?\d*(\.[a-z]{2,4})")
_BARE_NUMBER = r"/(?:index\.\w+)?\?(\d+)$"
"""The front script's whole query. Other scripts may number other things in the same way."""
_NOT_A_PAGE = r"(?![Pp]aged?[/-]?\d|index\d*\.)"
_NOT_AFTER_PAGE = "(?<!/page/)"
NOT_A_NUMBER = r"(?!\d+(?![^/?]))"
"""After a board's name, a bare number may be that of the board's later page."""
_NO_SCRIPT = r"(?![^?]*\.(?:php|cgi|pl|aspx?|jsp)\b|\w+=)"
_TOKEN = re.compile(r"(?=\D*\d)(?=\d*\D)[A-Za-z\d]{3,}")
"""An id of letters and digits, which a title may follow."""
PAGE_SUFFIX = r"(?:/(?:[Pp]aged?[/-]?|p)?\d+|/index\d*\.html?)?/?(?:\?|$)"
_PAGE_IN_NAME = r"(?:(?:[-_,]|[-_]?(?:[sp]|page-?))\d+){0,2}"
_WORDS = re.compile(r"(?:[A-Za-z]+[-_:]){1,3}")
_SHOWS = re.compile(r"view|show|read|detail|category")
_KIND = re.compile(r"[A-Z][a-z]{2,11}[-_:]")

Candidate = tuple[int, str]
"""A rank, lowest best, and a pattern."""


def in_path(path: str, here: str, nested: bool, board: Set[str]) -> Iterator[Candidate]:
    segments = [segment for segment in re.split(r"[/?]", path) if segment]
    own = set(re.split(r"[/?&;]", here))
    if re.search(_BARE_NUMBER, path):
        yield 16, _BARE_NUMBER
    for index, segment in enumerate(segments):
        demerit, after = 40 * (segment in own), segments[index + 1 :]
        # A login link may carry the same path in its query.
        start = "" if segment in path.partition("?")[2] else IN_PATH
        if segment.isdecimal() and (script := _telling_file(after)):
            yield demerit - 4, rf"{start}/(\d+)/{script}"
        for lead_rank, gap, words in _leads(segments[:index], own, path, board):
            lead = start + words + f"{_SEGMENT}+/" * gap
            # Sub-boards lengthen the path before "12-some-title".
            is_deep = gap and segments[index - 1] in board and re.match(r"\d+-\D", segment)
            if is_deep and not nested:
                yield demerit + lead_rank - 1, rf"{start}{words}(?:{_SEGMENT}+/)+(\d+)-"
            unpaged = lead + _NOT_AFTER_PAGE * (gap > 0)
            for rank, form in _number_forms(segment):
                yield demerit + lead_rank + rank + bool(after), unpaged + form
            # Nothing can follow a file name, so a later page's number goes before it.
            if (file := _NUMBERED_FILE.fullmatch(segment)) and not after:
                ending = rf"(?:[-_](?:p|page-?)?\d+)?{re.escape(file[1])}"
                yield demerit + lead_rank - 1, lead + ID_AFTER_PAGE + ending
            if not after or not after[0].isdecimal():
                is_led = lead_rank < 20
                distance = 3 * (len(segments) - index + gap * is_led)
                guard = _NOT_A_PAGE + NOT_A_NUMBER * (gap > 0 or lead_rank > 11)
                guard *= bool(board) and not nested
                for rank, form in _name_forms(segment, after, nested, guard, is_led):
                    yield 100 + demerit + lead_rank + distance + rank, lead + form


def _telling_file(after: list[str]) -> str | None:
    """A file whose name says what the number before it is, as `ShowThread.aspx` does."""
    file = _FILE.fullmatch(after[0]) if len(after) == 1 else None
    is_telling = file and (hints.THREAD_URL.search(file[1]) or hints.BOARD_URL.search(file[1]))
    return literal(after[0]) if is_telling and not after[0].endswith(".html") else None


def _name_forms(
    segment: str, after: list[str], nested: bool, guard: str, is_led: bool
) -> Iterator[Candidate]:
    """`is_led`: a word before the name says what it is."""
    chars = "[^?&]+?" if nested else f"{_SEGMENT}+"
    if len(after) == 1 and (file := _FILE.fullmatch(after[0])):
        # Each board has a file of the same name, which its later pages number.
        yield -4, rf"({chars})/{literal(file[1])}[-_]?\d*{re.escape(file[2])}"
    if len(after) == 1 and not nested and _TOKEN.fullmatch(segment):
        yield -6, r"([A-Za-z\d]{3,})" + ("(?![^/?])" if is_led else f"/{_SEGMENT}+/?(?:\\?|$)")
    kind = _KIND.match(segment)
    if kind and not is_led and (hints.THREAD_URL.match(kind[0]) or hints.BOARD_URL.match(kind[0])):
        yield -2, f"{literal(kind[0])}({_SEGMENT}+)"
    guard += _NO_SCRIPT * (not is_led and "." not in segment)
    yield 0, f"{guard}({chars}){PAGE_SUFFIX * (nested or not is_led)}"


def _leads(
    before: list[str], own: set[str], path: str, board: Set[str]
) -> Iterator[tuple[int, int, str]]:
    """What stands before the id: a word that says what it is, up to four segments back."""

    def is_board(segment: str) -> bool:
        return any(re.fullmatch(rf"{re.escape(segment)}(?:[-_.]f?\d+)?", name) for name in board)

    for gap, segment in enumerate(reversed(before[-4:])):
        is_word = KEYWORD.fullmatch(segment.rpartition("=")[2])
        if is_word and not is_board(segment) and not segment.startswith("index."):
            # The furthest word is the least likely to be a board's or a thread's name.
            rank = 2 * max(2 - gap, 0) + (12 if segment in own else 13 * ("-" in segment))
            word = re.search(rf"(?:[/?]{re.escape(segment)})+[/?]", path)
            yield rank, gap, literal(word[0] if word else segment)
            # What follows may be a verb and no board's name, and other verbs lead to other things.
            if gap == 1 and word and _SHOWS.fullmatch(before[-1]):
                yield rank - 1, 0, literal(f"{word[0]}{before[-1]}/")
    yield 20, bool(before) and is_board(before[-1]), "[/?]"
    # The folder may be numbered in the same way, as a board's is.
    if before and before[-1][-1].isdecimal() and not before[-1].isdecimal():
        yield 25, 1, "[/?]"


def _number_forms(segment: str) -> Iterator[Candidate]:
    """Each number in the segment, told by what is fixed between it and one end."""
    numbers = list(re.finditer(r"(?<![%\d])(?<!%\w)\d+", segment))
    for turn, number in enumerate(numbers):
        head, tail = segment[: number.start()], segment[number.end() :]
        small = int(number[0][:12]) <= 1
        ending = re.fullmatch(r"((?:[-_,]\d+)*)(\.[a-z]{3,4})?", tail)
        if turn < 3 and re.fullmatch(r"(?:[A-Za-z_]*[-_.,=]?)?(?:\d+[-_.,][a-z]?)*", head):
            rank, start = small - 3 * bool(head.strip("0123456789-_.,")), _shape(head) + r"(\d+)"
            yield rank, start + (r"(?:[ps]\d+)?(?![^\W_])" if not tail[:1].isalpha() else "")
            if ending and ending[1]:
                # Only the count of numbers may tell a thread from its board.
                yield rank + 1, start + _shape(tail)
            if lead := re.match(r"\d+(?=[-_.,])", head):
                # Or the first number may, if it is the same in all.
                yield rank + 2, rf"{lead[0]}{_shape(head[lead.end() :])}(\d+)"
        elif turn == 0 and _WORDS.fullmatch(head):
            yield 5 + small, rf"{literal(head)}(\d+)"
        if not ending or ending[1].count("-") > 2:
            continue
        last = re.escape(ending[2] or "") + "(?![^/?&;])"
        if joint := re.search(r"[-_.,](?:[a-z]{1,2}|[a-z]{3,8}_?(?<!page))$", head):
            # After letters that mark the id, any further numbers are a later page's.
            is_word = len(joint[0]) > 3
            form = rf"{_SEGMENT}*{literal(joint[0])}(\d+){_PAGE_IN_NAME}{last}"
            yield 1 + small + is_word * (not hints.THREAD_URL.search(joint[0])), form
        if joint := re.search(r"[-_.,]$", head):
            after = _shape(ending[1]) + r"(?:[-_](?:p|page-?)\d+)?"
            yield 2 + small, rf"{_SEGMENT}*{literal(joint[0])}(\d+){after}{last}"


def literal(text: str) -> str:
    return re.escape(text).replace("\\-", "-")


def _shape(text: str) -> str:
    return re.sub(r"\d+", r"\\d+", literal(text))
