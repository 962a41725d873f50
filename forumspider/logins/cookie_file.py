"""cookies.txt as browsers' extensions and curl save it, and the JSON that others do."""

import re
from http.cookiejar import Cookie

import msgspec
from msgspec import Struct

from forumspider.logins.files import read_text, refusal
from forumspider.logins.jar import make_cookie, plain_domain

_LINE = re.compile(
    r"(?P<hidden>#HttpOnly_)?(?P<domain>[^\s#]+)\t(?P<wide>TRUE|FALSE)\t(?P<path>[^\t]*)\t"
    r"(?P<secure>TRUE|FALSE)\t(?P<expires>-?\d*)(?:\.\d*)?\t"
    r"(?P<name>[^\t]*)(?:\t|$)(?P<value>[^\t]*)",
    re.IGNORECASE,
)
_SAVE_AGAIN = "save it again from the browser, in the cookies.txt (Netscape) format"


class _Exported(Struct, rename="camel"):
    domain: str
    name: str
    value: str
    path: str = "/"
    secure: bool = False
    http_only: bool = False
    expiration_date: float | None = None


def read_cookies(name: str, host: str) -> list[Cookie]:
    """Those for the host alone: the file may hold the whole browser's. Raises CrawlError."""
    text = read_text("cookies", name)
    cookies = _from_json(text, name) if text.lstrip().startswith("[") else _from_lines(text, name)
    site = host.removeprefix("www.")
    own = [one for one in cookies if _serves(one, site) or _serves(one, f"www.{site}")]
    if not own:
        raise refusal("cookies", name, f"has no cookie for {host}; log in there, and {_SAVE_AGAIN}")
    return own


def _serves(cookie: Cookie, host: str) -> bool:
    domain = plain_domain(cookie)
    return host == domain.lstrip(".") or (domain.startswith(".") and host.endswith(domain))


def _from_lines(text: str, name: str) -> list[Cookie]:
    cookies = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        # Copying through a terminal or an editor turns the tabs into spaces.
        fields = map(str.strip, line.split("\t")) if "\t" in line else line.split(maxsplit=6)
        if found := _LINE.fullmatch("\t".join(fields)):
            domain = re.sub(r":\d+$", "", found["domain"].lower())
            is_wide = found["wide"].upper() == "TRUE" and not domain[-1:].isdigit()
            cookie = make_cookie(
                "." * is_wide + domain.lstrip("."),
                *found.group("path", "name", "value"),
                secure=found["secure"].upper() == "TRUE",
                expires=_expiry(found["expires"][:15] if found["expires"].isdecimal() else 0),
                http_only=bool(found["hidden"]),
            )
            cookies.append(cookie)
        # A title may stand above the cookies, but a line among them must be one.
        elif re.match(r"[^#]|#HttpOnly_", line) and (cookies or "TRUE" in line or "FALSE" in line):
            raise refusal("cookies", name, f"has no cookie in line {number}; {_SAVE_AGAIN}")
    return cookies


def _from_json(text: str, name: str) -> list[Cookie]:
    try:
        exported = msgspec.json.decode(text, type=list[_Exported])
    except (msgspec.DecodeError, RecursionError):
        raise refusal("cookies", name, f"is no list of cookies; {_SAVE_AGAIN}") from None
    return [
        make_cookie(
            *(one.domain.lower(), one.path, one.name, one.value),
            secure=one.secure,
            expires=_expiry(one.expiration_date or 0),
            http_only=one.http_only,
        )
        for one in exported
    ]


def _expiry(value: str | float) -> int | None:
    """Zero is how a file marks a cookie that lasts as long as the browser's session."""
    return int(value) if int(value) > 0 else None
