"""Crawls, updates and watches many small forums in one process, against one large forum.

    python -m benchmarks.many_forums [--forums 1000] [--threads 40] [--watch SECONDS]

Each forum has a loopback address of its own, and a layout that the crawler must learn.
Run it in the checkout: the forums are the tests'.
"""

import argparse
import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from forumspider.store import open_store
from forumspider.store.queries import Selection
from tests.support.crawling import NO_DELAYS
from tests.support.forum import Site, generate

FIRST_ADDRESS = ip_address("127.90.0.1")
LARGE = 50
"""The single forum has so many times the threads of a small one."""
ALONE, ONE_BY_ONE = 40, "FORUM_SITES_AT_ONCE=1"
"""So many of the small forums are also crawled singly, without the cost of starting each time."""


class Farm:
    """All the forums, served by this process's event loop."""

    def __init__(self) -> None:
        self.pages = 0
        self._servers: list[asyncio.Server] = []

    async def serve(self, site: Site) -> str:
        host = str(FIRST_ADDRESS + len(self._servers))
        server = await asyncio.get_running_loop().create_server(lambda: _Http(self, site), host, 0)
        self._servers.append(server)
        return f"http://{host}:{server.sockets[0].getsockname()[1]}/"


class _Http(asyncio.Protocol):
    def __init__(self, farm: Farm, site: Site) -> None:
        self._farm, self._site, self._heard = farm, site, b""

    def connection_made(self, transport: asyncio.Transport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        self._heard += data
        if self._heard.endswith(b"\r\n\r\n"):
            target, self._heard = self._heard.split()[1].decode(), b""
            self._farm.pages += target != "/robots.txt"
            status, headers, body = self._site.respond(target)
            lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
            head = f"HTTP/1.1 {status} -\r\n{lines}Content-Length: {len(body)}\r\n\r\n"
            self._transport.write(head.encode() + body)


@dataclass
class Run:
    pages: int
    seconds: float
    cpu: float
    megabytes: float

    def show(self, name: str, base: "Run | None" = None) -> None:
        rate, cpu_rate = self.pages / self.seconds, self.pages / self.cpu
        line = (
            f"{name:<24}{self.pages:>8,} pages {self.seconds:>7.1f} s {self.cpu:>7.1f} CPU-s "
            f"{rate:>5.0f} a second {cpu_rate:>5.0f} a CPU-second {self.megabytes:>5.0f} MB"
        )
        if base:
            shares = rate * base.seconds / base.pages, cpu_rate * base.cpu / base.pages
            line += "  {:.0%} by the clock, {:.0%} by CPU".format(*shares)
        print(line, flush=True)


def start(store: Path, *words: str) -> subprocess.Popen[bytes]:
    settings = {**NO_DELAYS, "FORUM_STORE": f"sqlite:///{store}", "LOG_LEVEL": "WARNING"}
    options = [word for name, value in settings.items() for word in ("-s", f"{name}={value}")]
    return subprocess.Popen([sys.executable, "-m", "forumspider", "crawl", *words, *options])


async def finish(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Its CPU seconds, and its peak of memory in megabytes."""
    _, status, usage = await asyncio.to_thread(os.wait4, process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"The crawl exited {process.returncode}.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


async def crawl(farm: Farm, store: Path, argument: str, sites: list[Site], *words: str) -> Run:
    pages, began = farm.pages, time.monotonic()
    cpu, megabytes = await finish(start(store, "board_forum", "-a", argument, *words))
    run = Run(farm.pages - pages, time.monotonic() - began, cpu, megabytes)
    with closing(open_store(f"sqlite:///{store}")) as opened:
        stored = sum(1 for _ in opened.queries.posts(Selection()))
    if stored != (posts := sum(len(site.forum.posts) for site in sites)):
        sys.exit(f"{stored:,} posts are stored, of {posts:,}.")
    return run


async def watch(farm: Farm, store: Path, forums: int, seconds: float) -> Run:
    """Measured once every forum has had its first visit, at six times the default budget."""
    first = farm.pages + forums
    process = start(store, "watch", "-a", "budget=360")
    while farm.pages < first and process.poll() is None:
        await asyncio.sleep(0.5)
    await asyncio.sleep(5)
    clock, pages = psutil.Process(process.pid), farm.pages
    before = sum(clock.cpu_times()[:2])
    await asyncio.sleep(seconds)
    cpu, pages = sum(clock.cpu_times()[:2]) - before, farm.pages - pages
    process.send_signal(signal.SIGTERM)
    return Run(pages, seconds, cpu, (await finish(process))[1])


def post_a_few(site: Site) -> None:
    forum = site.forum
    forum.advance(hours=1)
    for thread in list(forum.threads.values())[::10]:
        forum.reply(thread)
    forum.new_thread(forum.open_boards[0], replies=1)


async def measure(folder: Path, forums: int, threads: int, watch_seconds: float) -> None:
    farm, large = Farm(), Site(generate(0, threads=LARGE * threads))
    base = await crawl(farm, folder / "one.db", f"site={await farm.serve(large)}", [large])
    base.show("One large forum")
    sites, listing = [Site(generate(n + 1, threads=threads)) for n in range(forums)], folder / "all"
    listing.write_text("\n".join([await farm.serve(site) for site in sites]))
    arguments = (farm, folder / "many.db", f"sites={listing}", sites)
    few = folder / "few"
    few.write_text("\n".join(listing.read_text().split()[:ALONE]))
    alone = await crawl(farm, folder / "few.db", f"sites={few}", sites[:ALONE], "-s", ONE_BY_ONE)
    alone.show("One at a time", base)
    many = await crawl(*arguments)
    many.show(f"{forums:,} forums", base)
    many.show("  against one at a time", alone)
    for site in sites:
        post_a_few(site)
    (await crawl(*arguments)).show("Update, all changed", base)
    (await crawl(*arguments)).show("Update, none changed", base)
    if watch_seconds:
        (await watch(farm, folder / "many.db", forums, watch_seconds)).show("Watch, none changed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--forums", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=40, help="of each small forum")
    parser.add_argument("--watch", type=float, default=120, metavar="SECONDS")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), options.forums, options.threads, options.watch))


if __name__ == "__main__":
    main()
