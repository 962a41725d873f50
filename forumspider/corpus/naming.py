"""Finding the sites and boards that a user names."""

from collections.abc import Iterable, Sequence

from forumspider.failures import BadArgument, CrawlError
from forumspider.store.protocols import CrawlState
from forumspider.store.records import BoardRecord, SiteRecord
from forumspider.store.rows import author_key
from forumspider.visits.ids import site_key

_NAMES_SHOWN = 8


def bare(address: str) -> str:
    """An address without the parts that people leave out."""
    try:
        return site_key(address.strip())
    except ValueError:
        return address


def site_name(site: SiteRecord) -> str:
    return site.keys[0] if site.keys else site.address


def find_site(state: CrawlState, name: str) -> SiteRecord:
    """By id, by any of its addresses, by a page within it, or by its host if that is enough."""
    sites, wanted = list(state.sites()), bare(name)
    known = [(bare(a), site) for site in sites for a in (site.id, site.address, *site.keys)]
    around = [(address, site) for address, site in known if _within(wanted, address)]
    longest = max((len(address) for address, _ in around), default=0)
    found = {site.id: site for address, site in around if len(address) == longest}
    found = found or {site.id: site for address, site in known if _within(address, wanted)}
    if len(found) == 1:
        return found.popitem()[1]
    problem = "fits several sites" if found else "is not in the store"
    raise unknown(f"The site {name!r} {problem}", map(site_name, found.values() or sites))


def find_boards(
    state: CrawlState, site_ids: Sequence[str], names: Sequence[str]
) -> tuple[tuple[str, str], ...]:
    """Site and board ids, by name, address or id, with their sub-boards."""
    boards = [(site_id, board) for site_id in site_ids for board in state.boards(site_id)]
    found: set[tuple[str, str]] = set()
    for name in names:
        new = {(site_id, board.id) for site_id, board in boards if _is_called(board, name)}
        if not new:
            raise unknown(f"No board is called {name!r}", (board.name for _, board in boards))
        while new:
            found |= new
            new = {(s, board.id) for s, board in boards if (s, board.parent_id) in new} - found
    return tuple(sorted(found))


def unknown(problem: str, choices: Iterable[str]) -> CrawlError:
    names = list(dict.fromkeys(choices))
    more = " (`forumspider status` lists them all)" if len(names) > _NAMES_SHOWN else ""
    cure = f"choose from {', '.join(names[:_NAMES_SHOWN])}{more}" if names else "crawl it first"
    return BadArgument(f"{problem}: {cure}.")


def _within(page: str, root: str) -> bool:
    return page.startswith(root) and page[len(root) : len(root) + 1] in ("", "/", "?", "#")


def _is_called(board: BoardRecord, name: str) -> bool:
    return (
        name == board.id
        or author_key(name) == author_key(board.name)
        or bare(name) == bare(board.url)
    )
