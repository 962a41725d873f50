"""What strangers wrote, made safe for a line of JSON or a cell of CSV."""

import re

from msgspec import json

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_LINE_ENDS = [(end.encode(), b"\\u%04x" % ord(end)) for end in "\x85\u2028\u2029"]
_encode = json.Encoder().encode


def json_line(record: object) -> bytes:
    """With the Unicode line ends escaped, at which some readers would split a record."""
    data = _encode(record)
    for end, escaped in _LINE_ENDS:
        if end[-1] in data:  # One byte is found many times faster than a sequence.
            data = data.replace(end, escaped)
    return data + b"\n"


def csv_value(value: object) -> object:
    """Lists are JSON, and no cell is a formula."""
    if isinstance(value, list | dict):
        return _encode(value).decode()
    if isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
    return value
