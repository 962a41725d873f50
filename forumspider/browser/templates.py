"""From what two clicks revealed, how to spell the URL of every control of their kind."""

import re
from collections.abc import Sequence
from itertools import pairwise

from forumspider.browser.sight import Control

Template = tuple[str, ...]
"""Fixed text and the names of facts, in turn."""

_ID_NAME = re.compile(r"(?:^|[-:_])[a-z]?id$|[a-z]Id$|(?:topic|thread|board|forum|uu)id$|^key$")
_NOT_ITS_OWN = re.compile(
    r"last|first|user|author|poster|creator|member|parent|post(?!back)|message|count|index|^aria"
    r"|^title|^tabindex|^width|^height|span|time",
    re.IGNORECASE,
)


def facts_of(control: Control) -> dict[str, str]:
    return control.facts | {"slug": "-".join(re.findall(r"[^\W_]+", control.text.lower()))}


def spell(template: Template, control: Control) -> str | None:
    facts = facts_of(control)
    if not all(name in facts for name in template[1::2]):
        return None
    return "".join(facts[part] if turn % 2 else part for turn, part in enumerate(template))


def learn_template(samples: Sequence[tuple[Control, str]]) -> Template | None:
    """None unless one template gives each control its own URL."""
    tables = [(facts_of(control), url) for control, url in samples]
    first, url = tables[0]
    names = [
        name
        for name in first
        if all(facts.get(name) and facts[name] in address for facts, address in tables)
        if len({facts[name] for facts, _ in tables}) > 1
    ]
    origin_ends = url.index("/", url.index("//") + 2)
    parts = [url[origin_ends:]]
    for name in sorted(names, key=lambda name: (-len(first[name]), name == "slug")):
        whole = re.compile(rf"(?<!\d){re.escape(first[name])}(?!\d)")
        for turn in reversed(range(0, len(parts), 2)):
            if found := list(whole.finditer(parts[turn])):
                text, last = parts[turn], found[-1]
                parts[turn : turn + 1] = [text[: last.start()], name, text[last.end() :]]
                break
    template = (url[:origin_ends] + parts[0], *parts[1:])
    fits = all(spell(template, control) == address for control, address in samples)
    return template if fits and len(template) > 1 else None


def identifying_fact(rows: Sequence[Control]) -> str | None:
    """The fact that stays with a row wherever it moves in its list, if one can be told."""
    names = [
        name
        for name in rows[0].facts
        if not _NOT_ITS_OWN.search(name)
        if len({row.facts.get(name) for row in rows} - {None}) == len(rows)
    ]
    for name in names:
        if name in ("data:id", "data:_id") or (
            len(rows) > 1 and name.startswith("data") and _ID_NAME.search(name)
        ):
            return name
    for name in names if len(rows) > 2 else ():
        values = [row.facts[name] for row in rows]
        is_number = all(value.isdecimal() and len(value) < 13 for value in values)
        if is_number and not name.startswith("data:") and not _counts_rows(values):
            return name
    return None


def _counts_rows(values: Sequence[str]) -> bool:
    """As `ctl02`, `ctl03` do, which name a place in the list and not what stands there."""
    steps = {int(later) - int(earlier) for earlier, later in pairwise(values)}
    return all(0 < step <= 3 for step in steps) or (len(steps) == 1 and steps.pop() > 0)
