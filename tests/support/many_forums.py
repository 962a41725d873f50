"""Small forums side by side, and waiting for what the crawls of them do."""

import time
from contextlib import ExitStack, closing, contextmanager
from itertools import groupby

from forumspider.store import open_store
from forumspider.store.queries import Selection
from tests.support.forum import Server, Site, differences, generate


@contextmanager
def small_forums(count, network, threads=12):
    """Servers on 127.NETWORK.0.1 and onwards."""
    with ExitStack() as stack:
        yield [
            stack.enter_context(Server(small_site(seed, threads), f"127.{network}.0.{seed + 1}"))
            for seed in range(count)
        ]


def small_site(seed, threads=12):
    return Site(generate(seed, boards=3, depth=1, threads=threads, replies=(0, 2, 4)))


def list_of(servers, folder):
    path = folder / "sites.txt"
    path.write_text("".join(f"{server.url}\n" for server in servers))
    return path


def until(condition, *running, seconds=180, pause=0.05):
    """Fails if one of the running crawls ends first."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        for one in running:
            assert one.process.poll() is None, one.wait()
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result


def stored_count(store_url):
    with closing(open_store(store_url)) as store:
        return sum(1 for _ in store.queries.posts(Selection()))


def post_count(servers):
    return sum(len(server.site.forum.posts) for server in servers)


def faults_in(records, servers):
    """How the records differ from every post of every forum, once."""
    by_site = {f"{server.host}:{server.port}": server for server in servers}
    faults = [f"stray site {site}" for site in {r["site"] for r in records} - by_site.keys()]
    for site, server in by_site.items():
        if found := differences(server.site, [r for r in records if r["site"] == site]):
            faults.append((site, found))
    return faults


def reigns(server):
    """The User-Agents in the server's log, each once for every unbroken run of its requests."""
    return [agent for agent, _ in groupby(r.headers["user-agent"] for r in list(server.log))]
