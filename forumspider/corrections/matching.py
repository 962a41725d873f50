"""Find the selector or pattern of a profile that comes to nothing on pages which it should read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from forumspider.corrections.syntax import fault
from forumspider.failures import CrawlError
from forumspider.pages import fields
from forumspider.pages.document import Document
from forumspider.pages.identity import Identity
from forumspider.pages.profile import Count, Field, PostRule, Profile, RowRule
from forumspider.urls import target_of


@dataclass(frozen=True)
class Miss:
    place: str
    text: str
    where: str
    """What it was tried on."""

    def error(self) -> CrawlError:
        return fault(
            f"matches nothing at {self.place}: {self.text!r} was tried {self.where};"
            " correct it, and try it with `forumspider inspect`"
        )


def post_misses(profile: Profile, pages: Sequence[Document]) -> Iterator[Miss]:
    """The first is the cause. A rule for rarer markup may match nothing, if another does."""
    rules = list(enumerate(profile.posts))
    usual = [(n, rule) for n, rule in rules if not rule.opening] or rules
    found = {n: _records(pages, rule.record, rule.span) for n, rule in rules}
    bodied = {n: [r for _, r in found[n] if _has(r, rule.body)] for n, rule in rules}
    within = f"within the posts of {pages[0].url}"
    if usual and not any(bodied[n] for n, _ in usual):
        n, rule = next((pair for pair in usual if found[pair[0]]), usual[0])
        if found[n]:
            yield Miss(f"posts[{n}].body", rule.body, within)
        else:
            yield Miss(f"posts[{n}].record", rule.record, f"on {pages[0].url}")
    for n, rule in rules:
        names = ("time", "id") if rule.schema_org else ("author", "time", "id")
        yield from _field_misses(f"posts[{n}]", rule, names, bodied[n], within)
    roots = [[page.tree.root] for page in pages if page.tree.root is not None]
    yield from _field_misses("", profile, ("title",), roots, f"on {pages[0].url}")


def row_misses(profile: Profile, section: str, pages: Sequence[Document]) -> Iterator[Miss]:
    """`section` is "boards" or "threads"."""
    rules: list[tuple[int, RowRule]] = list(enumerate(getattr(profile, section)))
    found = {n: _records(pages, rule.row, rule.span) for n, rule in rules}
    links = {n: _links(found[n], rule.link) for n, rule in rules}
    identity = Identity(profile)
    key = identity.board_key if section == "boards" else identity.thread_key
    within = f"within the rows of {pages[0].url}"
    if rules and not any(key(url) for urls in links.values() for url in urls):
        n, rule = max(rules, key=lambda pair: (bool(links[pair[0]]), bool(found[pair[0]])))
        if links[n]:
            yield _identity_miss(profile, section, links[n][0])
        elif found[n]:
            yield Miss(f"{section}[{n}].link", rule.link, within)
        else:
            yield Miss(f"{section}[{n}].row", rule.row, f"on {pages[0].url}")
    for n, rule in rules[:1]:
        rows = [record for _, record in found[n] if _has(record, rule.link)]
        yield from _field_misses(f"{section}[{n}]", rule, ("posts", "last_time"), rows, within)


def _identity_miss(profile: Profile, section: str, url: str) -> Miss:
    name = "board_id" if section == "boards" else "thread_id"
    patterns: tuple[str, ...] = getattr(profile, name)
    if not target_of(url).startswith(profile.root):
        return Miss("root", profile.root, f"on {url}")
    if section == "boards" and any(re.search(pattern, target_of(url)) for pattern in patterns):
        return Miss(name, patterns[0], f"on {url}, which thread_id claims for a thread")
    return Miss(name, " or ".join(patterns), f"on {url}")


def _records(
    pages: Sequence[Document], selector: str, span: int
) -> list[tuple[Document, fields.Record]]:
    return [(page, one) for page in pages for one in fields.records(page, selector, span)]


def _links(rows: list[tuple[Document, fields.Record]], selector: str) -> list[str]:
    anchors = ((page, anchor) for page, row in rows for anchor in fields.every(row, selector))
    return [url for page, anchor in anchors if (url := page.link(anchor.attrs.get("href")))]


def _has(record: fields.Record, selector: str) -> bool:
    return fields.first(record, selector) is not None


def _field_misses(
    place: str,
    rule: Profile | PostRule | RowRule,
    names: Sequence[str],
    records: Sequence[fields.Record],
    where: str,
) -> Iterator[Miss]:
    for name in names if records else ():
        field: str | Field | Count | None = getattr(rule, name)
        if field is None:
            continue
        here = f"{place}.{name}".lstrip(".")
        selector = field if isinstance(field, str) else field.selector
        if not any(_has(record, selector) for record in records):
            yield Miss(here, selector, where)
        elif isinstance(field, Field) and not any(fields.value(one, field) for one in records):
            whole = Field(selector=selector, attribute=field.attribute)
            if field.pattern and any(fields.value(one, whole) for one in records):
                yield Miss(f"{here}.pattern", field.pattern, where)
            elif field.attribute:
                yield Miss(f"{here}.attribute", field.attribute, where)
