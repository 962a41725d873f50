"""A real scrapyd on loopback, and a copy of the checkout to deploy to it."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import requests

from tests.support.crawling import ROOT
from tests.support.many_forums import until

LOGIN = ("deployer", "correct-horse")


class Scrapyd:
    """A context manager. It knows forumspider only from the egg that it is sent."""

    def __init__(self, folder, **environment):
        self.folder, self.name = folder, folder.name
        self._environment = {"FORUM_NODE": self.name, **environment}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}/"
        folder.mkdir()
        (folder / "scrapyd.conf").write_text(
            f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2\nitems_dir = items\n"
            f"username = {LOGIN[0]}\npassword = {LOGIN[1]}\n"
        )

    def __enter__(self):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("SCRAPY")}
        inherited.pop("PYTHONPATH", None)
        with (self.folder / "scrapyd.log").open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "scrapyd", "--pidfile="],
                cwd=self.folder,
                env=inherited | self._environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            until(self._answers)
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        """As when its machine dies: with all its jobs, and no last word."""
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def ask(self, name, method="GET", **fields):
        where = "params" if method == "GET" else "data"
        given = {where: {"project": "forumspider", **fields}}
        answer = requests.request(method, f"{self.url}{name}.json", auth=LOGIN, timeout=90, **given)
        assert answer.json()["status"] == "ok", answer.text
        return answer.json()

    def running(self):
        return {job["id"]: job["pid"] for job in self.ask("listjobs")["running"]}

    def logs(self):
        return "\n".join(path.read_text() for path in self.folder.rglob("*.log"))

    def section(self, settings=None, **options):
        """Its part of scrapy.cfg."""
        lines = "".join(f"\n    {name}={value}" for name, value in (settings or {}).items())
        login = dict(zip(("username", "password"), LOGIN, strict=True))
        options = {"url": self.url, **login, "settings": lines, **options}
        return f"[deploy:{self.name}]\n" + "".join(f"{k} = {v}\n" for k, v in options.items())

    def _answers(self):
        assert self.process.poll() is None, self.logs()
        with suppress(requests.ConnectionError):
            return self.ask("daemonstatus")


def copy_checkout(folder, *sections):
    package = "forumspider"
    shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, folder)
    configure(folder, *sections)
    return folder


def configure(checkout, *sections):
    (checkout / "scrapy.cfg").write_text("\n".join([(ROOT / "scrapy.cfg").read_text(), *sections]))
