"""Learn a threaded forum, whose lists link to each post."""

from collections.abc import Sequence

from msgspec.structs import replace

from forumspider.learning.descent import clues_of
from forumspider.learning.explorer import Explorer
from forumspider.learning.lists import site_links
from forumspider.learning.row_fields import RowFields
from forumspider.learning.samples import Sample
from forumspider.learning.selectors import page_selectors
from forumspider.learning.thread_pages import with_posts
from forumspider.learning.thread_rules import only_post_on, post_rules
from forumspider.learning.view import View
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.pages.records import ThreadRow

_THREADS = 4


async def learn_threaded(
    explorer: Explorer, profile: Profile, fields: RowFields
) -> tuple[Profile, list[Sample]]:
    profile = replace(profile, threads=(fields.thread_rule(),))
    found = fields.list
    rows = {
        row.url: row for row in ProfileReader(profile).read_list(found.outline.document).threads
    }
    entries = [entry for entry in found.entries[:30] if entry.url in rows]
    entries.sort(key=lambda entry: -min(len(rows[entry.url].parts), 30))
    samples = [Sample(found.entries.index(entry), entry) for entry in entries[:_THREADS]]
    if not samples:
        return profile, []
    for turn, (selector, _) in enumerate(list(fields.other_views(samples[0].entry))[:2]):
        urls = [[url for _, url in fields.other_views(s.entry)][turn : turn + 1] for s in samples]
        await _fetch(explorer, fields, samples[:1], urls)
        whole = with_posts(profile, samples[0].pages)
        shown = [ProfileReader(whole).read_thread(view.document) for view in samples[0].pages]
        if shown and len(shown[0].posts) == rows[samples[0].entry.url].listing.posts:
            await _fetch(explorer, fields, samples, urls)
            whole = with_posts(profile, [view for sample in samples for view in sample.pages])
            rule = replace(profile.threads[0], whole=selector)
            return replace(whole, threads=(rule,)), [sample for sample in samples if sample.pages]
    await _fetch(explorer, fields, samples, [[sample.entry.url] for sample in samples])
    samples = [sample for sample in samples if sample.pages]
    views = [sample.pages[0] for sample in samples]
    for route in list(rows[samples[0].entry.url].parts.values())[:6] if samples else ():
        views += filter(None, [await explorer.view(route.url, views[0].clues)])
    rules = post_rules([(v.outline, v.clues, only_post_on(v.outline, v.clues)) for v in views])
    profile = replace(profile, posts=tuple(rules))
    tree = _tree_selector(profile, [(s.pages[0], rows[s.entry.url]) for s in samples])
    return replace(profile, tree=tree), samples


async def _fetch(
    explorer: Explorer, fields: RowFields, samples: list[Sample], urls: list[list[str]]
) -> None:
    for sample, wanted in zip(samples, urls, strict=False):
        views = [await explorer.view(url, clues_of(fields.list, sample.entry)) for url in wanted]
        sample.pages = [view for view in views if view is not None]


def _tree_selector(profile: Profile, threads: Sequence[tuple[View, ThreadRow]]) -> str:
    """Finds, on a post's page, links to the replies that the list showed, and to no others."""
    key = ProfileReader(profile).identity.thread_key
    for view, row in threads[:1]:
        anchors = [a for a, url in site_links(view.outline, view.sessions) if key(url) in row.parts]
        for frame in anchors[-1].ancestors() if anchors else ():
            for selector in page_selectors(frame):
                trial = ProfileReader(replace(profile, tree=f"{selector} a"))
                pages = [(trial.read_thread(page.document), want) for page, want in threads]
                if all(page.parts.keys() - {want.key} == want.parts.keys() for page, want in pages):
                    return f"{selector} a"
    # The list's own tree then has to do, so no link on the page is taken for a reply.
    return ":not(*)"
