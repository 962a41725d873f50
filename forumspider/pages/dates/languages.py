"""dateparser's per-language data, read without importing dateparser (60 ms)."""

import re
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from pkgutil import iter_modules

from msgspec import Struct, convert, field

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

COMMON = (
    *("de", "fr", "es", "pt", "it", "nl", "ru", "pl", "zh", "ja", "ko", "tr", "cs", "sv", "da"),
    *("nb", "fi", "hu", "ro", "uk", "el", "bg", "sk", "hr", "sl", "sr", "sr-Latn", "id", "vi"),
    *("th", "ar", "fa", "he", "hi", "lt", "lv", "et", "ca"),
)
"""Tried when a date is not in the site's language. The earlier one wins a tie."""

_ALIASES = {"no": "nb", "iw": "he", "in": "id", "cn": "zh", "jp": "ja", "ua": "uk", "cz": "cs"}


class Locale(Struct, frozen=True):
    date_order: str = ""


class Language(Struct, frozen=True):
    names: dict[str, list[str]]
    """Words by their English meaning: "march", "monday", "pm", "hour", "ago", "skip"."""
    date_order: str = "DMY"
    phrases: dict[str, list[str]] = field(name="relative-type", default_factory=dict)
    patterns: dict[str, list[str]] = field(name="relative-type-regex", default_factory=dict)
    simplifications: list[dict[str, str | int]] = field(default_factory=list)
    locales: dict[str, Locale] = field(name="locale_specific", default_factory=dict)


@cache
def _folder() -> str:
    spec = find_spec("dateparser")
    assert spec and spec.origin, "dateparser is not installed"
    return str(Path(spec.origin).parent / "data" / "date_translation_data")


@cache
def all_languages() -> tuple[str, ...]:
    codes = sorted(module.name for module in iter_modules([_folder()]))
    return tuple(dict.fromkeys(["en", *COMMON, *codes]))


@cache
def load(code: str) -> Language | None:
    spec = PathFinder.find_spec(code, [_folder()])
    if spec is None or spec.loader is None:
        return None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    names: dict[str, list[str]] = {}
    for source in (module.info, *module.info.get("locale_specific", {}).values()):
        for meaning, words in source.items():
            if isinstance(words, list) and meaning != "simplifications":
                names.setdefault(meaning, []).extend(words)
    return convert({**module.info, "names": names}, Language)


def language_of(tag: str | None) -> str | None:
    """dateparser's code for a tag such as "de-AT", "pt_BR" or "sr-Latn-RS"."""
    match = re.match(r"\s*([a-z]{2,3})\b(?:-([a-z]{4})\b)?", (tag or "").lower().replace("_", "-"))
    if not match:
        return None
    base = _ALIASES.get(match[1], match[1])
    codes = [f"{base}-{match[2].title()}", base] if match[2] else [base]
    return next((code for code in codes if load(code)), None)


def customary_order(tag: str | None) -> str | None:
    """The order of numbers ("DMY") that is usual for a language or a locale such as "en-GB"."""
    code = language_of(tag)
    if not tag or not code or not (language := load(code)):
        return None
    region = tag.strip().replace("_", "-").rpartition("-")[2].upper()
    return language.locales.get(f"{code}-{region}", Locale()).date_order or language.date_order
