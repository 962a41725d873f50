"""A stored forum's history as a trace."""

from forumspider.corpus.naming import find_site, site_name
from forumspider.failures import BadArgument
from forumspider.scheduling.units import HOUR
from forumspider.simulation.trace import Posting, Trace
from forumspider.store.protocols import Store
from forumspider.store.queries import Selection
from forumspider.store.sweep import all_threads


def stored_trace(store: Store, site_id: str, precision: float = HOUR) -> Trace:
    """Leaves out the posts that have no time, or one less exact than `precision` seconds."""
    places, titles = {}, {}
    for thread in all_threads(store, site_id):
        places[thread.id], titles[thread.id] = (thread.board_id or site_id, thread.id), thread.title
    postings = (
        Posting(post.time.timestamp, *places[post.thread_id])
        for _, post in store.queries.posts(Selection(sites=(site_id,), deleted=True))
        if post.time and post.time.precision <= precision and post.thread_id in places
    )
    return Trace(postings, titles)


def site_trace(store: Store, address: str) -> Trace:
    site = find_site(store, address)
    trace = stored_trace(store, site.id)
    if not trace.posts:
        raise BadArgument(
            f"No stored post of {site_name(site)} has a time of day: there is nothing to replay."
        )
    return trace
