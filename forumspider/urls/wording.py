"""The words of a URL, by how surely they tell what it does.

`action=print` and `print.php` are commands. In `/topic/print/` the word may be a thread's title.
"""

import re
from typing import NamedTuple

from forumspider.urls.parts import target_of

_SCRIPT = re.compile(r"([\w-]+)\.(?:php\d?|aspx?|cgi|pl|jsp|cfm)(?![^/])")
_VERBS = frozenset(
    ("action", "act", "ac", "sa", "do", "mode", "mod", "op", "cmd", "task", "func", "function")
)
_SEPARATOR = re.compile(r"[&;?]")
_INNER_SEPARATOR = re.compile(r"[/,=]")
_JOINERS = str.maketrans("", "", "-_+")


class Wording(NamedTuple):
    """All in lower case, and without hyphens or underscores."""

    commands: list[str]
    """The script's name, and the values of parameters such as `action`."""
    names: list[str]
    """Of the parameters."""
    segments: list[str]
    values: list[str]


def wording_of(url: str) -> Wording:
    path, _, query = target_of(url).lower().translate(_JOINERS).partition("?")
    words = Wording(_SCRIPT.findall(path) if "." in path else [], [], [], [])
    for pair in _SEPARATOR.split(query) if query else ():
        name, _, value = pair.partition("=")
        if "/" in name:
            path += f"/{name}"  # As in `index.php?threads/12/`.
        elif name in _VERBS:
            words.commands.extend(value.split("."))
        else:
            words.names.append(name)
            words.values.extend(_INNER_SEPARATOR.split(pair if "," in name else value))
    words.segments.extend(part.removesuffix(".html") for part in path.split("/") if part)
    return words


def vocabulary(pattern: str) -> re.Pattern[str]:
    """To match whole words of a `Wording`, with what is acted on: `deletepost`, `print12`."""
    thing = (
        "(?:all|as|my|the|forums?|boards?|topics?|threads?|discussions?|posts?|messages?|msg"
        "|comments?|cookies|polls?|users?|pm|tm|page)"
    )
    return re.compile(rf"{thing}?(?:{pattern}){thing}{{0,3}}[\d.]*(?:html?)?")
