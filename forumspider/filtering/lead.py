"""A route that carries what the filters need to know of how it was found."""

from typing import TYPE_CHECKING

from forumspider.routes import Route

if TYPE_CHECKING:
    from forumspider.filtering.sieve import Sieve


class Lead(Route, frozen=True, kw_only=True):
    """A link that a walk has found. Any other route was chosen by a reader."""

    sieve: "Sieve"
    needed: bool = False
    """A reader wants it as well, so no guess and nothing that was learned may drop it."""
    label: str = ""
    """The link's words."""
    sponsored: bool = False
    barren_run: int = 0
    """How many pages in a row, on the way to it, brought nothing new."""
    from_farm: bool = False


def is_guess(route: Route) -> bool:
    return isinstance(route, Lead) and not route.needed
