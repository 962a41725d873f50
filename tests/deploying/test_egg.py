"""Stock scrapyd-deploy and schedule.json, with nothing but the egg on the node."""

import subprocess
import sys
from zipfile import ZipFile

from forumspider.deploying.egg import build_egg
from tests.support.crawling import NO_DELAYS, Crawler, read_feed
from tests.support.many_forums import faults_in, small_forums, until
from tests.support.scrapyd import Scrapyd, copy_checkout

SETTINGS = [f"{name}={value}" for name, value in NO_DELAYS.items()]

READS_ALL_DATA = """
import forumspider
from forumspider.engines.registry import shipped
from forumspider.reporting.page import page
from forumspider.scheduling.cold_start import shipped as cold_start
assert ".egg" in forumspider.__file__ and cold_start() and shipped("phpbb")
assert "color" in str(page("t"))
"""


def test_the_egg_holds_every_file_and_is_named_after_them(tmp_path):
    checkout = copy_checkout(tmp_path / "checkout")
    package = checkout / "forumspider"
    files = {str(path.relative_to(checkout)) for path in package.rglob("*") if path.is_file()}
    first, egg = build_egg(checkout, tmp_path), tmp_path / "project.egg"
    assert not files - set(ZipFile(egg).namelist())
    code = f"import sys; sys.path.insert(0, {str(egg)!r})\n{READS_ALL_DATA}"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    # Only the modules that read them this way work from a zip.
    assert not [path for path in package.rglob("*.py") if "__file__" in path.read_text()]
    assert build_egg(checkout, tmp_path).digest == first.digest
    (package / "engines" / "profiles" / "phpbb.json").write_text("{}")
    assert build_egg(checkout, tmp_path).digest != first.digest


def test_all_three_spiders_run_and_the_default_store_outlasts_a_redeploy(tmp_path):
    with Scrapyd(tmp_path / "node") as node, small_forums(3, 81) as servers:
        checkout = copy_checkout(tmp_path / "checkout", node.section())

        def send(version):
            command = [sys.executable, "-m", "scrapyd_client.deploy", "node", "-v", version]
            subprocess.run(command, cwd=checkout, check=True, capture_output=True)

        def start(spider, server):
            fields = {"spider": spider, "site": server.url, "setting": SETTINGS, "_version": "1"}
            return node.ask("schedule", "POST", **fields)["jobid"]

        def finish(job):
            until(lambda: node.ask("status", job=job)["currstate"] == "finished")

        def items(job):
            return [r for path in node.folder.rglob(f"{job}.jl") for r in read_feed(path)]

        send("1")
        spiders = node.ask("listspiders")["spiders"]
        assert spiders == ["board_forum", "breadth_first", "watch"]
        *crawls, watch = map(start, spiders, servers)
        for job in crawls:
            finish(job)
        until(lambda: len(items(watch)) == len(servers[2].site.forum.posts))
        node.ask("cancel", "POST", job=watch)
        finish(watch)
        assert not faults_in([r for job in (*crawls, watch) for r in items(job)], servers)

        send("2")
        servers[0].site.forum.reply(next(iter(servers[0].site.forum.threads.values())))
        fields = {"spider": "board_forum", "site": servers[0].url, "setting": SETTINGS}
        finish(update := node.ask("schedule", "POST", **fields)["jobid"])
        assert len(items(update)) == 1
        logs = node.logs()
    assert "Process died" not in logs and "ERROR" not in logs, logs
    assert "installed beside scrapyd" not in logs
    reader = Crawler(tmp_path / "reader")
    reader.env["FORUM_STORE"] = None
    assert not faults_in(reader.export().records, servers)
