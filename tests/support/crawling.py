"""Run the product as users do: a real process, here with a store of its own and no delays."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).parents[2]
SCRAPY = [sys.executable, "-m", "scrapy"]
FORUMSPIDER = [sys.executable, "-m", "forumspider"]
NO_DELAYS = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 8}
QUICK = [word for name, value in NO_DELAYS.items() for word in ("-s", f"{name}={value}")]
"""The same, for a command line."""


@dataclass(repr=False)
class Result:
    code: int
    stdout: str
    stderr: str
    records: list[dict] = field(default_factory=list)

    @property
    def output(self):
        return self.stdout + self.stderr

    def __repr__(self):
        return f"<exit {self.code}, {len(self.records)} records>\n{self.output[-3000:]}"


class Running:
    """A process under way. Its output goes to files, so that no full pipe can stall it."""

    def __init__(self, process, streams, feed):
        self.process, self._streams, self._feed = process, streams, feed

    def wait(self, timeout=180):
        code = self.process.wait(timeout)
        for stream in self._streams:
            stream.seek(0)
        stdout, stderr = (stream.read().decode(errors="replace") for stream in self._streams)
        return Result(code, stdout, stderr, read_feed(self._feed) if self._feed else [])


class Crawler:
    """Every command of one Crawler uses the same store, so a second crawl is an update."""

    def __init__(self, folder, store=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.store = store or f"sqlite:///{self.folder / 'forum.db'}"
        self.env = {"FORUM_STORE": self.store}
        """Added to the environment. None removes a variable."""
        self._feeds = (self.folder / f"feed-{number}.jsonl" for number in count())

    def crawl(self, site, **options):
        """Takes the options of `crawling`, and waits for the end."""
        with self.crawling(site, **options) as running:
            return running.wait()

    def crawling(self, site, *, spider="board_forum", settings=None, delays=False, **arguments):
        """`with crawler.crawling(url, full=1) as running`, for tests that signal the process."""
        if site is not None:
            arguments["site"] = site
        feed = next(self._feeds)
        settings = {**({} if delays else NO_DELAYS), **(settings or {})}
        words = ["crawl", spider, *_options("-a", arguments), *_options("-s", settings), "-o", feed]
        return self.start([*SCRAPY, *words], cwd=ROOT, feed=feed)

    def export(self, *words):
        feed = next(self._feeds)
        return self.forumspider("export", "-o", feed, *words, feed=feed)

    def scrapy(self, *words, feed=None):
        """Any `scrapy` command, in the checkout."""
        with self.start([*SCRAPY, *words], cwd=ROOT, feed=feed) as running:
            return running.wait()

    def forumspider(self, *words, feed=None):
        """Any `forumspider` command, in the crawler's own folder."""
        with self.start([*FORUMSPIDER, *words], cwd=self.folder, feed=feed) as running:
            return running.wait()

    @contextmanager
    def start(self, command, *, cwd, feed=None):
        """The process does not outlive the block."""
        path = os.pathsep.join(filter(None, (str(ROOT), os.environ.get("PYTHONPATH"))))
        env = {**os.environ, "PYTHONPATH": path, **self.env}
        with TemporaryFile() as stdout, TemporaryFile() as stderr:
            process = subprocess.Popen(
                [str(word) for word in command],
                cwd=cwd,
                env={name: value for name, value in env.items() if value is not None},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
            try:
                yield Running(process, (stdout, stderr), feed and Path(cwd, feed))
            finally:
                process.kill()
                process.wait()


def read_feed(path):
    """A killed crawl may leave no file, or an unfinished last line."""
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def _options(flag, values):
    return [word for name, value in values.items() for word in (flag, f"{name}={value}")]
