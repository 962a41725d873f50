"""Check a profile file's keys, selectors and regular expressions, before any page is read."""

import difflib
import json
import re
from collections.abc import Iterator
from typing import TypeAlias

import msgspec
from msgspec import inspect
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from forumspider.failures import BadArgument, CrawlError
from forumspider.pages.profile import Profile
from forumspider.urls import resolve

Json: TypeAlias = "dict[str, Json] | list[Json] | str | float | bool | None"

_PATTERNS = ("board_id", "thread_id", "pattern")
_ADDRESSES = ("home", "starts")
_WORDS = (
    "name",
    "root",
    "session_parameters",
    "signatures",
    "signature_line",
    "labels",
    "not_rows",
    "dates",
    "attribute",
)


def fault(predicate: str) -> CrawlError:
    return BadArgument(f"The profile {predicate}.")


def checked(value: Json) -> dict[str, Json]:
    """In the profile's own spelling: keys in lower case, and a list around a lone item."""
    profile = _conformed(value, inspect.type_info(Profile), "")
    if not isinstance(profile, dict):
        raise fault('should be an object, such as {"posts": [{"author": ".name"}]}')
    for place, key, text in _texts(profile, "", ""):
        if key in _PATTERNS:
            _check_pattern(place, text)
        elif key in _ADDRESSES:
            if resolve(text, text) is None:
                raise fault(f"has no web address at {place}: {text!r}; begin it with https://")
        elif not _is_selector(text):
            raise fault(f"has no valid CSS selector at {place}: {text!r}")
    return profile


def selectors(profile: Json) -> Iterator[tuple[str, str]]:
    """Each selector, after its place, such as `posts[0].author`."""
    for place, key, text in _texts(profile, "", ""):
        if key not in (*_PATTERNS, *_ADDRESSES):
            yield place, text


def _conformed(value: Json, kind: inspect.Type, place: str) -> Json:
    kinds = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    if isinstance(kind, inspect.VarTupleType):
        items = value if isinstance(value, list) else [] if value is None else [value]
        return [_conformed(item, kind.item_type, f"{place}[{n}]") for n, item in enumerate(items)]
    struct = next((one for one in kinds if isinstance(one, inspect.StructType)), None)
    if struct is None:
        return _plain(value, kinds[0], place)
    known = {field.name: field.type for field in struct.fields}
    takes_text = any(isinstance(one, inspect.StrType) for one in kinds)
    if isinstance(value, str) and "selector" in known and not takes_text:
        return {"selector": value}
    if not isinstance(value, dict):
        return value
    found: dict[str, Json] = {}
    for typed, part in value.items():
        key = typed.strip().lower()
        if key not in known:
            near = difflib.get_close_matches(key, known, n=1)
            cure = f"the nearest is {near[0]!r}" if near else f"the keys are {', '.join(known)}"
            raise fault(f"has an unknown key {typed!r}{place and f' in {place}'}; {cure}")
        if key in found:
            raise fault(f"gives the key {key!r} twice in one place; keep one")
        found[key] = _conformed(part, known[key], f"{place}.{key}".lstrip("."))
    return found


def _plain(value: Json, kind: inspect.Type, place: str) -> Json:
    if isinstance(kind, inspect.LiteralType) and isinstance(value, str):
        if (word := value.strip().lower()) not in kind.values:
            raise fault(f"has {value!r} at {place}; give one of {', '.join(map(str, kind.values))}")
        return word
    if isinstance(kind, inspect.IntType | inspect.BoolType):
        is_number = isinstance(kind, inspect.IntType)
        try:
            return msgspec.convert(value, int if is_number else bool, strict=False)
        except msgspec.ValidationError:
            wanted = "a whole number" if is_number else "true or false"
            raise fault(f"has {json.dumps(value)} at {place}; give {wanted}") from None
    return value


def _texts(value: Json, place: str, key: str) -> Iterator[tuple[str, str, str]]:
    if isinstance(value, str):
        yield place, key, value
    elif isinstance(value, list | tuple):
        for number, item in enumerate(value):
            yield from _texts(item, f"{place}[{number}]", key)
    elif isinstance(value, dict):
        for name, part in value.items():
            if name not in _WORDS:
                yield from _texts(part, f"{place}.{name}".lstrip("."), name)


def _check_pattern(place: str, text: str) -> None:
    try:
        groups = re.compile(text).groups
    except (re.error, OverflowError) as error:
        raise fault(f"has no valid regular expression at {place}: {text!r} ({error})") from None
    if not groups:
        raise fault(f"captures nothing at {place}: {text!r}; put the wanted part in parentheses")


def _is_selector(text: str) -> bool:
    # A bracket left open is forgiven at the very end, but swallows whatever is joined to it.
    try:
        return bool(text.strip() and LexborHTMLParser("").css(f"{text}, html"))
    except (SelectolaxError, UnicodeError):
        return False
