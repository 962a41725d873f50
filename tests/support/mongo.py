"""A MongoDB server on loopback: a real `mongod` where there can be one, otherwise SecantusDB.

`mongod` is looked for in $MONGOD, on the PATH, and in this project's cache, where micromamba
installs conda-forge's build on Linux x86_64. `python -m tests.support.mongo` does so beforehand.
"""

import fcntl
import os
import platform
import shutil
import socket
import subprocess
import sys
import time
import uuid
import warnings
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from platformdirs import user_cache_path
from pymongo import MongoClient
from pymongo.errors import ConnectionFailure

from forumspider.store import open_store

CONDA_PACKAGE = "mongodb=8.0"


@cache
def find_mongod():
    if found := os.environ.get("MONGOD") or shutil.which("mongod"):
        return found
    micromamba = shutil.which("micromamba")
    if not micromamba or (sys.platform, platform.machine()) != ("linux", "x86_64"):
        return None
    try:
        return _install_mongod(micromamba, user_cache_path("forumspider-tests", ensure_exists=True))
    except (OSError, subprocess.SubprocessError) as error:
        warnings.warn(f"No working mongod, so SecantusDB stands in: {error}", stacklevel=1)
        return None


def _install_mongod(micromamba, folder):
    prefix, done = folder / "mongodb", folder / "mongodb.installed"
    mongod = prefix / "bin" / "mongod"
    # Parallel test workers all arrive here at once.
    with (folder / "mongodb.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (done.exists() and mongod.exists()):
            shutil.rmtree(prefix, ignore_errors=True)
            command = [micromamba, "create", "-y", "-p", prefix, "-c", "conda-forge", CONDA_PACKAGE]
            subprocess.run(command, check=True, capture_output=True, timeout=900)
            done.touch()
    # It dies at once on a processor without AVX.
    subprocess.run([mongod, "--version"], check=True, capture_output=True, timeout=60)
    return str(mongod)


class MongoServer:
    """A context manager. After `kill`, `start` brings back the same data on the same port."""

    def __init__(self, folder):
        self.folder = Path(folder)
        (self.folder / "data").mkdir(parents=True, exist_ok=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def new_url(self):
        """The address of a database that nobody has used."""
        return f"mongodb://127.0.0.1:{self.port}/test_{uuid.uuid4().hex[:12]}"

    def client(self):
        return MongoClient("127.0.0.1", self.port, serverSelectionTimeoutMS=200, tz_aware=True)

    def fail(self, commands, code, skip=0):
        """Has the server answer these commands with an error, after letting `skip` of them by."""
        data = {"failCommands": commands, "errorCode": code}
        self._fail_point(mode={"skip": skip} if skip else "alwaysOn", data=data)

    def recover(self):
        self._fail_point(mode="off")

    def start(self):
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self._command(), stdout=output, stderr=subprocess.STDOUT, cwd=self.folder
            )
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                with self.client() as client:
                    client.admin.command("ping")
                return
            except ConnectionFailure:
                continue
        self.kill()
        raise RuntimeError(f"The MongoDB server did not start:\n{log.read_text()[-3000:]}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _fail_point(self, **options):
        with self.client() as client:
            client.admin.command("configureFailPoint", "failCommand", **options)

    def _command(self):
        port, data = ["--port", str(self.port)], str(self.folder / "data")
        if mongod := find_mongod():
            own = "--bind_ip 127.0.0.1 --nounixsocket --wiredTigerCacheSizeGB 0.25"
            own += " --setParameter enableTestCommands=1"
            return [mongod, *port, "--dbpath", data, *own.split()]
        own = "--host 127.0.0.1 --standalone --enable-test-commands --cache-size 256M"
        secantus = str(Path(sys.executable).with_name("secantusd-py"))
        return [secantus, *port, "--storage-path", data, *own.split()]


@pytest.fixture(scope="session")
def mongo_server(tmp_path_factory):
    with MongoServer(tmp_path_factory.mktemp("mongo")) as server:
        yield server


@pytest.fixture
def mongo_url(mongo_server):
    url = mongo_server.new_url()
    yield url
    # mongod keeps a file open for each collection and index.
    with mongo_server.client() as client:
        client.drop_database(url.rpartition("/")[2])


@pytest.fixture(params=["sqlite", "mongodb"])
def store_url(request, tmp_path):
    """Runs a test once on each backend."""
    if request.param == "mongodb":
        return request.getfixturevalue("mongo_url")
    return f"sqlite:///{tmp_path / 'store.db'}"


@pytest.fixture
def store(store_url):
    with closing(open_store(store_url)) as opened:
        yield opened


if __name__ == "__main__":
    print(find_mongod() or "No mongod here: the tests will use SecantusDB.")
