"""What can be added to a learned profile: parts of a shipped one, and schema.org data."""

from collections.abc import Sequence

from msgspec.structs import replace

from forumspider.engines.doubts import doubt_about, worth
from forumspider.engines.reading import Reading, read_page
from forumspider.pages import schema_org
from forumspider.pages.profile import PostRule, Profile


def _properties(names: Sequence[str]) -> str:
    return ", ".join(f"[itemprop~='{name}']" for name in names)


STATED_POSTS = (
    PostRule(
        record=schema_org.ITEMS,
        body=f":is({_properties(schema_org.TEXTS)}):not(meta)",
        schema_org=True,
    ),
    PostRule(record=schema_org.SCRIPTS, body=schema_org.SCRIPTS, schema_org=True),
)
"""For a page that has no posts but those that it marks up or states for machines."""


def with_engine(learned: Profile, shipped: Profile, threads: Sequence[Reading]) -> Profile:
    """The engine's rules for posts if they read these threads as well, or else its extras."""
    whole = replace(learned, posts=shipped.posts)
    trials = [read_page(reading.document, whole) for reading in threads]
    if trials and all(
        trial.page.posts and doubt_about(trial) is None and worth(trial) >= worth(reading)
        for trial, reading in zip(trials, threads, strict=True)
    ):
        return whole
    return with_extras(learned, shipped)


def with_extras(learned: Profile, shipped: Profile) -> Profile:
    """A theme that moves a post's author or time mostly keeps its likes and its edit note."""
    known = shipped.posts[0]
    rules = tuple(
        replace(
            rule,
            attachments=rule.attachments or known.attachments,
            reply_to=rule.reply_to or known.reply_to,
            reactions=rule.reactions or known.reactions,
            reactors=rule.reactors if rule.reactions else known.reactors,
            edit_note=rule.edit_note or known.edit_note,
        )
        for rule in learned.posts
    )
    return replace(learned, posts=rules)


def with_schema_org(profile: Profile, threads: Sequence[Reading]) -> Profile:
    """Turns the source on if it adds something to one of these threads."""
    rules = tuple(replace(rule, schema_org=True) for rule in profile.posts)
    filling = replace(profile, posts=rules)
    for reading in threads:
        if "schema.org" in reading.document.text and (before := _wants(reading)):
            trial = read_page(reading.document, filling)
            if _wants(trial) < before:
                return filling
    return profile


def _wants(reading: Reading) -> int:
    return sum(map(schema_org.wants, reading.page.posts))
