"""Walk up from a board or a thread to the forum's front page, where a survey sees the most."""

from forumspider.learning import hints, navigation
from forumspider.learning.explorer import Explorer
from forumspider.learning.links import site_links
from forumspider.learning.lists import LinkList
from forumspider.learning.url_patterns import compiled
from forumspider.learning.view import View, lists_boards
from forumspider.urls import target_of

_MAX_TRIES = 6


async def front_page(explorer: Explorer) -> View:
    """The plainest page above the first one that lists its board, or failing that, threads."""
    start, here = explorer.start, explorer.url(explorer.start)
    if _depth(here) < 2 and not start.is_thread:
        return start
    crumbs = [url for _, url in navigation.trail(start)]
    upward = navigation.upward_links(start, lambda _: False)
    # A row of tags may pass for the trail, and must not crowd out the link to the front page.
    others = [url for url in upward if url not in crumbs]
    candidates = dict.fromkeys([*crumbs[:3], *upward[:4], *others[:1]])
    above = sorted(candidates, key=lambda url: (_depth(url), len(url)))
    flat: View | None = None
    for url in [url for url in above if _depth(url) <= _depth(here)][:_MAX_TRIES]:
        if flat is not None and _depth(url) > 1:
            break
        view = await explorer.view(url)
        if view is None or view is start or view.is_thread:
            continue
        if _lists_any(view, [here, *crumbs], is_thread=False):
            return flat or view
        threads = [here] if start.is_thread else [e.url for f in start.lists[:1] for e in f.entries]
        is_above = _depth(url) < _depth(here)
        if (
            flat is None
            and is_above
            and (_lists_any(view, threads, is_thread=True) or _links(view, here))
        ):
            flat = view
    return flat or start


def _depth(url: str) -> int:
    """Roughly how far the URL lies below a front page. A number or a query counts double."""
    path, _, query = hints.FRONT_PAGE.sub("", target_of(url)).partition("?")
    folders = [folder for folder in hints.FRONT_PAGE.sub("", path).split("/") if folder]
    return len(folders) + 2 * bool(query) + any(map(str.isdigit, path))


def _lists_any(view: View, urls: list[str], is_thread: bool) -> bool:
    """One of the page's lists has links of the same shape as these URLs, but not as its own."""
    for found in view.lists[:3]:
        search = compiled(found.pattern if is_thread else found.board_pattern).search
        is_peer = search(target_of(view.document.url))
        if found.has_facts and not found.is_aside and not is_peer:
            matching = [url for url in urls if search(target_of(url))]
            if matching and (is_thread or not _is_latest_first(found)):
                return True
    return False


def _is_latest_first(found: LinkList) -> bool:
    return len(found.entries) > 8 and not lists_boards(found)


def _links(view: View, url: str) -> bool:
    """It lists threads, and has the board in a menu."""
    has_threads = any(found.has_facts and not found.is_aside for found in view.lists[:1])
    return has_threads and any(link == url for _, link in site_links(view.outline, view.sessions))
