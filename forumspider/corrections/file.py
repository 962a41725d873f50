"""The text of a profile file: JSON, with comments on lines of their own."""

import json
import re
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from forumspider.corrections.syntax import Json, checked, fault
from forumspider.pages.profile import Profile

LEARN = "learn"
"""In place of a file: ignore the shipped profiles."""

_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)
_REQUIRED = {"boards": {"row", "link"}, "threads": {"row", "link"}, "posts": {"record", "body"}}
_INCOMPLETE = "Object missing required field"


def profile_text(profile: Profile) -> str:
    """Without the reader's own notes, which only save it work."""
    return json.dumps(msgspec.to_builtins(replace(profile, not_rows=())), indent=2)


@dataclass(frozen=True)
class Corrections:
    """The keys that a file gives. It need not give them all."""

    given: dict[str, Json]

    @property
    def reads_threads(self) -> bool:
        """It has whole rules for lists of threads and for posts."""
        complete = not any(map(self.amends, _REQUIRED))
        return complete and all(map(self.given.get, ("thread_id", "threads", "posts")))

    @property
    def is_whole(self) -> bool:
        return self.reads_threads and bool(self.given.get("home") or self.given.get("boards"))

    def amends(self, section: str) -> bool:
        """A rule there lacks a required key, so it is a change to the rule that would be used."""
        return any(not _REQUIRED[section] <= rule.keys() for rule in self._rules(section))

    def over(self, base: Profile) -> Profile:
        """The base, with each given key replaced or amended."""
        merged = {**msgspec.to_builtins(base), **self.given}
        for name, required in _REQUIRED.items():
            old = msgspec.to_builtins(getattr(base, name))
            rules = self._rules(name)
            if self.amends(name):
                amended = [
                    rule if required <= rule.keys() or n >= len(old) else {**old[n], **rule}
                    for n, rule in enumerate(rules)
                ]
                merged[name] = [*amended, *old[len(rules) :]]
        if isinstance(dates := self.given.get("dates"), dict):
            settled = {"order_guessed": False} if "order" in dates else {}
            merged["dates"] = {**msgspec.to_builtins(base.dates), **settled, **dates}
        try:
            return msgspec.convert(merged, Profile)
        except msgspec.ValidationError as error:
            raise _invalid(error) from None

    def _rules(self, name: str) -> list[dict[str, Json]]:
        rules = self.given.get(name)
        return [rule for rule in rules if isinstance(rule, dict)] if isinstance(rules, list) else []


def corrections_in(text: str | None) -> Corrections | None:
    """From the `profile` argument. Raises CrawlError, naming the line or key that is wrong."""
    if text is None or text == LEARN:
        return None
    text = _COMMENT.sub("", text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    try:
        given = checked(json.loads(text, object_pairs_hook=_without_repeats))
        msgspec.convert(given, Profile)
    except json.JSONDecodeError as error:
        raise fault(f"is not JSON at line {error.lineno}: {_explained(error)}") from None
    except RecursionError:
        raise fault("is nested too deeply to be one; begin with what inspect prints") from None
    except msgspec.ValidationError as error:
        if not str(error).startswith(_INCOMPLETE):
            raise _invalid(error) from None
    return Corrections(given)


def _without_repeats(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    found: dict[str, Json] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise fault(f"gives the key {key!r} twice in one place; keep one")
        found[key] = value
    return found


def _explained(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if "escape" in error.msg:
        return "write each backslash twice, as in \\\\d"
    if before.endswith(",") and after.startswith(("}", "]")):
        return "remove the comma before the closing bracket"
    if not before:
        return "it should begin with {, and a comment line with #"
    near = after.partition("\n")[0][:30]
    return f"{error.msg.lower().removesuffix(' at')} at {near!r}" if near else error.msg.lower()


def _invalid(error: msgspec.ValidationError) -> Exception:
    reason, _, place = str(error).partition(" - at `$.")
    return fault(f"is wrong at {place.rstrip('`') or 'its top'}: {reason.rstrip('.')}")
