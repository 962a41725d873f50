"""Find the way from any page of a site to its forum."""

from forumspider.failures import CrawlError, Outcome
from forumspider.learning import navigation
from forumspider.learning.ascent import front_page
from forumspider.learning.blogs import ARTICLE_LENGTH, is_blog, is_editorial
from forumspider.learning.descent import Descent
from forumspider.learning.explorer import Explorer
from forumspider.learning.url_patterns import compiled, is_vague
from forumspider.learning.view import View
from forumspider.urls import target_of

_PLAINLY_POSTS, _PLAINLY_LIST = 8, 0.2
_FURTHER_PAGES = 14

Entrance = tuple[View, Descent]
"""The first page from which threads were reached, and the way down to them."""


async def find_forum(explorer: Explorer) -> Entrance:
    """Raises CrawlError if there is none."""
    start = await front_page(explorer)
    # What seemed to stand above the address given may be a portal that never leads back.
    nearby = [*_ways_on(start, explorer.url(start)), explorer.url(explorer.start)]
    if found := await _first_forum(explorer, nearby):
        whole = [explorer.url(start)] if _is_a_category(*found, start) else []
        return await _first_forum(explorer, whole) or found
    # The forum may belong to a course, a project or a club that the site leads to.
    queue = list(dict.fromkeys([*nearby, *navigation.content_links(start)[:6]]))
    for turn, url in enumerate(queue):
        view = await explorer.view(url) if turn < _FURTHER_PAGES else None
        if view is None or view is start:
            continue
        if named := navigation.forum_links(view)[0]:
            if found := await _first_forum(explorer, [url, *named[:2]]):
                return found
        elif len(links := navigation.content_links(view)) <= 2:
            queue += [link for link in links if link not in queue]
    raise no_forum(explorer)


def _is_a_category(view: View, descent: Descent, index: View) -> bool:
    """Its boards are only some of those on the index, whose link to it said "forum"."""
    boards = {e.title for page, found in descent.boards if page is view for e in found.entries}
    return bool(boards) and any(boards < {e.title for e in f.entries} for f in index.lists[:1])


def _ways_on(start: View, here: str) -> list[str]:
    """Where the forum may begin, likeliest first."""
    named, menu = navigation.forum_links(start)
    if _is_plainly_thread(start):
        crumbs = [url for _, url in reversed(navigation.trail(start))]
        return [*crumbs[:2], *named[:2], *navigation.upward_links(start, lambda _: False)[:3]]
    if is_editorial(start) and not _lists_like(start, named[:1]):
        return [*named[:3], here, *menu[:8]]
    return [here, *named[:4], *menu[:8]]


async def _first_forum(explorer: Explorer, urls: list[str]) -> Entrance | None:
    """A page that only teases threads in a side box will do if no other lists them."""
    teasing: Entrance | None = None
    for url in dict.fromkeys(urls):
        view = await explorer.view(url)
        if view is None or _is_plainly_thread(view):
            continue
        descent = Descent(explorer)
        if await descent.explore(view) and not await _is_blog(descent):
            is_teasing = all(found.is_aside for _, found in descent.threads)
            if not is_teasing and not _is_one_of(view, descent):
                return view, descent
            teasing = teasing or (view, descent)
    return teasing


async def _is_blog(descent: Descent) -> bool:
    """A page with one post could be of either, so it looks for one with replies first."""
    if not is_blog(descent):
        return False
    await descent.find_replies()
    return is_blog(descent)


def _is_one_of(view: View, descent: Descent) -> bool:
    """It is itself a thread, by its address, and led to the others by its breadcrumb."""
    target = target_of(view.document.url)
    as_thread, as_board = (
        any(compiled(found.pattern).search(target) for _, found in lists)
        for lists in (descent.threads, descent.boards)
    )
    # A thread of one post may not read as one. Its breadcrumb is then its only list.
    is_crumb = any(page is view and not found.entries[1:] for page, found in descent.boards)
    # Nor may one with a box of news above its posts.
    has_posts = view.posts.score > _PLAINLY_POSTS
    return as_thread and (view.is_thread or ((is_crumb or has_posts) and not as_board))


def no_forum(explorer: Explorer) -> CrawlError:
    url = explorer.url(explorer.start)
    refused = [error for error in explorer.refusals if error.status not in (404, 410)]
    if refused:
        error = refused[0]
        advice = f"Could not learn the forum at {url}, since {error}; try again later."
        return CrawlError(error.outcome, advice)
    if explorer.start.document.tree.css_first("input[type=password]") is not None:
        advice = f"{url} shows no threads without a login; pass -a cookies=FILE."
        return CrawlError(Outcome.LOGIN_NEEDED, advice)
    advice = f"No forum was found at {url}; give the address of a page that lists its threads."
    return CrawlError(Outcome.NOT_A_FORUM, advice)


def _is_plainly_thread(view: View) -> bool:
    """A chat box reads as posts too, but stands beside lists that lead to pages of another kind."""
    if not view.is_thread or view.posts.score <= _PLAINLY_POSTS:
        return False
    if navigation.is_front_page(view.document.url):
        return False
    lists = [found for found in view.lists if found.score > _PLAINLY_LIST and not found.is_aside]
    return not any(not found.fits_page and view.stands_apart(found) for found in lists[:2])


def _lists_like(view: View, urls: list[str]) -> bool:
    """The link that says "forum" is in a list of its kind: it leads to one board."""
    lists = (f for f in view.lists[:3] if not is_vague(f.pattern) and f.prose <= ARTICLE_LENGTH)
    return any(entry.url in urls for found in lists for entry in found.entries)
