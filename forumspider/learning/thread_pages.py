"""Learn the parts of a profile that concern a thread's pages."""

from collections.abc import Sequence

from msgspec.structs import replace

from forumspider.learning import navigation
from forumspider.learning.explorer import Explorer
from forumspider.learning.headings import title_selector
from forumspider.learning.links import site_links
from forumspider.learning.lists import LinkList
from forumspider.learning.lookalikes import members_pass_for_boards
from forumspider.learning.page_of_posts import located_records
from forumspider.learning.samples import Sample
from forumspider.learning.selectors import page_selectors
from forumspider.learning.signatures import Closings, dividing_line
from forumspider.learning.stock_lines import stock_labels
from forumspider.learning.thread_rules import post_rules, with_more_pages
from forumspider.learning.url_patterns import is_vague
from forumspider.learning.view import View
from forumspider.pages.identity import Identity
from forumspider.pages.posts import locate
from forumspider.pages.profile import Profile
from forumspider.pages.profile_reader import ProfileReader, no_pagers
from forumspider.pages.records import Post

_ENOUGH_POSTS = 45
_POSTS_FOR_SIGNATURES, _MORE_THREADS = 80, 16


def with_posts(profile: Profile, views: Sequence[View]) -> Profile:
    return replace(profile, posts=tuple(post_rules([(v.outline, v.clues, v.posts) for v in views])))


def with_later_pages(profile: Profile, samples: Sequence[Sample]) -> Profile:
    """Where the first pages had few posts between them."""
    seen = sum(len(locate(sample.pages[0].document, profile.posts)) for sample in samples)
    outlines = [view.outline for sample in samples for view in sample.pages]
    if seen >= _ENOUGH_POSTS or len(outlines) == len(samples):
        return profile
    return replace(profile, posts=tuple(with_more_pages(list(profile.posts), outlines)))


def with_page_furniture(
    profile: Profile, samples: Sequence[Sample], listing: View, front: View
) -> Profile:
    """What stands around the posts: the title, the trail to the board, the pager or the tree."""
    identity = Identity(profile)
    board = identity.board_key(listing.document.url)
    firsts = [sample.pages[0] for sample in samples]
    is_mixed = members_pass_for_boards(profile, firsts[0])
    named = [None if is_mixed else _named_board(identity, listing, sample) for sample in samples]
    trails = [(view, own or board) for view, own in zip(firsts, named, strict=True)]
    replies = [rule for rule in profile.posts if not rule.opening]
    posts = [part for _, record in located_records(firsts[0].outline, *replies) for part in record]
    crumbs = navigation.breadcrumb_selector(trails, identity.board_key, front)
    if crumbs and profile.board_menu:
        is_menu = navigation.lists_the_menu(crumbs, firsts[0], listing, identity.board_key)
        crumbs = None if is_menu else crumbs
    return replace(
        profile,
        title=title_selector([(v.outline, s.entry.title) for s in samples for v in s.pages], posts),
        breadcrumb=crumbs,
        thread_pager=_pager_selector(profile, [view for s in samples for view in s.pages]),
        board_menu=None if is_mixed and profile.board_menu == "a[href]" else profile.board_menu,
        threads=tuple(
            rule
            if rule.board or is_mixed
            else replace(rule, board=_row_board(profile, rule.row, listing))
            for rule in profile.threads
        ),
    )


def _named_board(identity: Identity, listing: View, sample: Sample) -> str | None:
    row = listing.outline.below(sample.entry.row)
    urls = (identity.link(listing.document, node.href) for node in reversed(row))
    return next(filter(None, map(identity.board_key, filter(None, urls))), None)


async def with_signatures(
    explorer: Explorer, profile: Profile, samples: Sequence[Sample], found: LinkList
) -> Profile:
    """Those that no markup sets apart. On a hint of one, it reads further threads of the list."""
    if labels := stock_labels(posts := _posts_of(samples, profile)):
        profile = replace(profile, stock_lines=labels)
        posts = _posts_of(samples, profile)
    reader, closings = ProfileReader(profile), Closings()
    known = closings.signatures(posts)
    unread = [entry.url for entry in found.entries if not explorer.seen(entry.url)]
    for url in unread[:_MORE_THREADS]:
        if not closings.has_hint or len(posts) >= _POSTS_FOR_SIGNATURES or dividing_line(posts):
            break
        if view := await explorer.view(url):
            posts += (more := reader.read_thread(view.document).posts)
            known |= closings.signatures(more)
    if line := dividing_line(posts):
        return replace(profile, signature_line=line)
    # One member's habit of signing off is their own words. Two make it the forum's doing.
    return replace(profile, signatures=known) if len(known) > 1 else profile


def _posts_of(samples: Sequence[Sample], profile: Profile) -> list[Post]:
    pages = map(ProfileReader(profile).read_thread, (v.document for s in samples for v in s.pages))
    return [post for page in pages for post in page.posts]


def _row_board(profile: Profile, row: str, listing: View) -> str | None:
    """Whether the rows of a flat list name their boards."""
    key = Identity(profile).board_key
    links = [a for a, url in site_links(listing.outline, listing.sessions) if key(url) and a.size]
    rows = listing.outline.select(row)[:10]
    tagged = sum(any(node.holds(anchor) for anchor in links) for node in rows)
    is_sure = not any(map(is_vague, profile.board_id))
    return "a[href]" if 2 * tagged > len(rows) and is_sure else None


def _pager_selector(profile: Profile, views: Sequence[View]) -> str | None:
    """Narrows the links to consider, if that finds the same next page on every sample."""
    reader = ProfileReader(profile)
    ignored = {view: no_pagers(locate(view.document, profile.posts)) for view in views}

    def onward(candidate: ProfileReader, view: View) -> list[str]:
        return [url for url, _ in candidate.thread_pager(view.document, ignored[view], whole=True)]

    wanted = [onward(reader, view) for view in views]
    for view in views:
        for _, raw in reader.thread_pager(view.document, ignored[view])[-1:]:
            anchor = view.outline.by_id.get(raw.mem_id)
            frames = [f for f in anchor.ancestors() if f.size < 200] if anchor else []
            for frame in [frame for frame in frames if frame.marks][:4][::-1]:
                selector = f"{next(page_selectors(frame))} a"
                narrowed = ProfileReader(replace(profile, thread_pager=selector))
                if [onward(narrowed, page) for page in views] == wanted:
                    return selector
    return None
