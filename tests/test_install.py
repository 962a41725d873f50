"""The product as others get it: from a wheel or a git URL, in an environment of its own."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from importlib.metadata import Distribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.crawling import QUICK, ROOT, Crawler, read_feed
from tests.support.forum import Server, Site, differences, generate

SOURCES = ("pyproject.toml", "setup.py", "requirements.txt", "README.md", ".gitignore")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--no-deps"]

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a commit of the checkout would hold."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "forumspider", folder / "forumspider")
    for name in SOURCES:
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "-m", "Test")
    run(*git, "clean", "-dfx")
    return folder


def lend(requirements, packages, lent):
    """Link installed distributions and what they require, so that no index is needed."""
    for name, extras in ((one.name, one.extras) for one in requirements):
        if (name, *sorted(extras)) in lent:
            continue
        lent.add((name, *sorted(extras)))
        found = distribution(name)
        for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(found.locate_file(top))
        lend(required_by(found, extras), packages, lent)


def required_by(found, extras=()):
    return [
        one
        for one in map(Requirement, found.requires or ())
        if not one.marker or any(one.marker.evaluate({"extra": extra}) for extra in ("", *extras))
    ]


def install(source, folder):
    """With only the dependencies that the package itself declares. Returns its command."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    places = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    packages, scripts, lent = Path(places["purelib"]), Path(places["scripts"]), set()
    lend(map(Requirement, ("setuptools", "wheel")), packages, lent)
    run(*PIP, "--python", scripts / "python", "install", *OFFLINE, source)
    [metadata] = packages.glob("forumspider-*.dist-info")
    lend(required_by(Distribution.at(metadata)), packages, lent)
    shipped = {path.relative_to(packages) for path in (packages / "forumspider").rglob("*.*")}
    return scripts / "forumspider", shipped


class User:
    """Works in a folder of their own, with the default store, and cannot import the checkout."""

    def __init__(self, command, folder):
        self._command, self._crawler, self.folder = command, Crawler(folder), folder
        self._crawler.env = dict.fromkeys(("PYTHONPATH", "SCRAPY_SETTINGS_MODULE", "FORUM_STORE"))
        self.used = set()

    def starts(self, *words):
        self.used.add(words[0])
        return self._crawler.start([self._command, *words], cwd=self.folder)

    def runs(self, *words, code=0):
        with self.starts(*words) as running:
            result = running.wait()
        assert result.code == code and "Traceback" not in result.output, result
        return result.output


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_outside_the_checkout_every_command_works(way, repository, tmp_path):
    source = f"git+{repository.as_uri()}"
    if way == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
        [source] = tmp_path.glob("forumspider-*.whl")
    command, shipped = install(source, tmp_path / "venv")
    sources = {path.relative_to(repository) for path in (repository / "forumspider").rglob("*.*")}
    assert sources <= shipped
    user, site = User(command, tmp_path / "home"), Site(generate(threads=8, days=60))

    with Server(site, "127.0.0.45") as server:
        given = ("-a", f"site={server.url}", *QUICK)
        user.runs("crawl", "board_forum", *given, "-a", "archive=archive", "-o", "feed.jsonl")
        assert not differences(site, read_feed(user.folder / "feed.jsonl"))
        user.runs("crawl", "breadth_first", *given, "-s", "CLOSESPIDER_PAGECOUNT=5")
        assert site.forum.threads[101].title in user.runs(
            "inspect", server.url_of("thread", site.forum.threads[101]), *QUICK
        )
        user.runs("compare", server.url, "--budget", "25", *QUICK)
        watch_one_poll(user, server)
    use_the_store(user, site, server.url)

    listed = user.runs("--help").partition("\n\n")[2].partition("\n\n")[0]
    assert {line.split()[0] for line in listed.splitlines()} <= user.used


def watch_one_poll(user, server):
    server.log.clear()
    with user.starts("crawl", "watch", *QUICK) as running:
        deadline = time.monotonic() + 120
        while not server.pages and running.process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        running.process.terminate()
        assert running.wait().code == 0 and server.pages


def use_the_store(user, site, address):
    post = site.forum.posts[5001]
    assert f"{len(site.forum.posts)} posts" in user.runs("status")
    assert post.thread.title in user.runs("search", *post.text.split()[:4])
    user.runs("sites", "pause", address)
    assert "0 mended" in user.runs("reparse")
    user.runs("report")
    for name in ("posts.csv", "forum.html"):
        user.runs("export", "-o", name)
    for name in ("report.html", "comparison.html", "posts.csv", "forum.html"):
        assert (user.folder / name).stat().st_size > 1000
    user.runs("simulate", address)
    user.runs("copy", "sqlite:///copy.db")
    assert "warc.gz" in user.runs("forget", "author", post.name)
    # What needs an extra says how to install it, into this very environment.
    for words in (("export", "-o", "posts.parquet"), ("retrain",), ("deploy",)):
        assert f"venv{os.sep}bin{os.sep}python" in user.runs(*words, code=2)
