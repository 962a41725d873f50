"""Text made fit to show."""

import re

# Controls that a terminal obeys, and those that reorder a line. Tabs and newlines stay.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PASSWORD = re.compile(r"(://[^\s/:@]*:)[^\s/]*@")
_secrets: set[str] = set()


def printable(text: str) -> str:
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def keep_secret(*secrets: str) -> None:
    """From now on, `redact` hides these too."""
    _secrets.update(secrets)


def known_secrets() -> frozenset[str]:
    return frozenset(_secrets)


def redact(text: str) -> str:
    """Without the passwords of the URLs in it, or those of logins."""
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return _PASSWORD.sub(r"\1***@", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(round(seconds), "second") if seconds >= 1 else "under a second"
