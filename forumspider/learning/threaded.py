"""Learn a threaded forum, whose lists link to each post."""

from collections.abc import Sequence

from msgspec.structs import replace

from forumspider.learning.descent import clues_of
from forumspider.learning.explorer import Explorer
from forumspider.learning.links import site_links
from forumspider.learning.lists import LinkList
from forumspider.learning.page_of_posts import only_post_on
from forumspider.learning.row_fields import RowFields
from forumspider.learning.samples import Sample
from forumspider.learning.selectors import page_selectors
from forumspider.learning.thread_pages import with_posts
from forumspider.learning.thread_rules import post_rules
from forumspider.learning.view import View
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader
from forumspider.routes import Route

_THREADS, _REPLIES, _LINE = 4, 8, 180

Tree = tuple[View, dict[str, Route]]
"""An opening post's page, and the pages of its replies."""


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
        if not any(table.total > 1 for view in samples[0].pages for table in view.posts.tables):
            continue
        await _fetch(explorer, fields, samples, urls)
        whole = with_posts(profile, [view for sample in samples for view in sample.pages])
        shown = [ProfileReader(whole).read_thread(view.document) for view in samples[0].pages]
        if len(shown[0].posts) == rows[samples[0].entry.url].listing.posts:
            rule = replace(profile.threads[0], whole=selector)
            return replace(whole, threads=(rule,)), [sample for sample in samples if sample.pages]
    await _fetch(explorer, fields, samples, [[sample.entry.url] for sample in samples])
    trees = [(s.pages[0], rows[s.entry.url].parts) for s in samples if s.pages]
    return await _learn_post_pages(explorer, profile, trees), [s for s in samples if s.pages]


async def learn_folded(
    explorer: Explorer, profile: Profile, found: LinkList, samples: list[Sample]
) -> Profile | None:
    """The list shows only opening posts, and each one's page links to its replies."""
    key = ProfileReader(profile).identity.thread_key
    listed = {key(entry.url) for entry in found.entries}
    trees: list[Tree] = []
    for sample in samples:
        view = sample.pages[0]
        links = [(a, url, key(url)) for a, url in site_links(view.outline, view.sessions)]
        subject = sample.entry.title[-25:]
        replies = [(a, k, url) for a, url, k in links if k and k not in listed and a.size > 3]
        frames = [a.parent.parent for a, _, _ in replies if subject in a.text and a.parent]
        tree = {k: Route(url) for a, k, url in replies if any(f and f.holds(a) for f in frames)}
        trees.append((view, tree))
    shown = max(
        (len(ProfileReader(profile).read_thread(v.document).posts) for v, _ in trees), default=0
    )
    is_lone = shown <= 1 or not any(rule.time and not rule.opening for rule in profile.posts)
    if not any(tree for _, tree in trees) or not (is_lone or _bodies_are_links(profile, trees)):
        return None
    for sample, (_, tree) in zip(samples, trees, strict=True):
        sample.total = len(tree) + 1
    return await _learn_post_pages(explorer, profile, sorted(trees, key=lambda t: -len(t[1])))


def _bodies_are_links(profile: Profile, trees: list[Tree]) -> bool:
    """What passed for replies is the tree of links to them."""
    tables = [t for view, _ in trees for t in view.posts.tables if len(t.table.records) > 1]
    return all(
        (table.body.first.linked or table.body.holds(table.time))
        and table.body.typical_size < _LINE
        for table in tables
    )


async def _learn_post_pages(explorer: Explorer, profile: Profile, trees: list[Tree]) -> Profile:
    views = [view for view, _ in trees]
    for route in [route for _, tree in trees for route in tree.values()][:_REPLIES]:
        views += filter(None, [await explorer.view(route.url, views[0].clues)])
    rules = post_rules([(v.outline, v.clues, only_post_on(v.outline, v.clues)) for v in views])
    profile = replace(profile, posts=tuple(rules))
    return replace(profile, tree=_tree_selector(profile, trees))


async def _fetch(
    explorer: Explorer, fields: RowFields, samples: list[Sample], urls: list[list[str]]
) -> None:
    for sample, wanted in zip(samples, urls, strict=False):
        views = [await explorer.view(url, clues_of(fields.list, sample.entry)) for url in wanted]
        sample.pages = [view for view in views if view is not None]


def _tree_selector(profile: Profile, trees: Sequence[Tree]) -> str:
    """Finds, on a post's page, links to the known replies, and to no others."""
    key = ProfileReader(profile).identity.thread_key
    for view, tree in trees[:1]:
        anchors = [a for a, url in site_links(view.outline, view.sessions) if key(url) in tree]
        for frame in anchors[-1].ancestors() if anchors else ():
            for selector in page_selectors(frame):
                trial = ProfileReader(replace(profile, tree=f"{selector} a"))
                pages = [(trial.read_thread(page.document), want) for page, want in trees]
                if all(page.parts.keys() - {page.key} == want.keys() for page, want in pages):
                    return f"{selector} a"
    # The list's own tree then has to do, so no link on the page is taken for a reply.
    return ":not(*)"
