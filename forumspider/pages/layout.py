"""Lay text out as a browser does: white space collapses, except where the markup breaks lines."""

import re

# Control characters stand in for the breaks and spaces that must outlive the collapse.
LINE, BLOCK, PARAGRAPH, SPACE = "\x00", "\x01", "\x02", "\x03"
_PREFORMATTED = str.maketrans({"\n": LINE, " ": SPACE, "\xa0": SPACE, "\t": SPACE * 4, "\r": ""})
_BREAKS = re.compile(r"[\x00-\x02][\x00-\x02 ]*")


def preformatted(text: str) -> str:
    return text.translate(_PREFORMATTED)


def finish(parts: list[str]) -> str:
    text = _BREAKS.sub(_newlines, " ".join("".join(parts).split()))
    return text.replace(" \n", "\n").strip().replace(SPACE, " ").rstrip()


def _newlines(breaks: re.Match[str]) -> str:
    run = breaks[0]
    return "\n\n" if PARAGRAPH in run or run.count(LINE) > 1 else "\n"


def last_line(text: str) -> tuple[str, str]:
    """What stands before the last line of unfinished text, and that line, finished."""
    text = text.rstrip(f" \n\t{LINE}{BLOCK}{PARAGRAPH}{SPACE}")
    start = max(map(text.rfind, (LINE, BLOCK, PARAGRAPH))) + 1
    return text[:start], finish([text[start:]])
