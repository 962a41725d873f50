"""A live django-machina forum, in a process of its own, that shows a test forum's content."""

import os
import pickle
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.support.crawling import ROOT
from tests.support.forum import Site, differences, generate
from tests.support.forum.truth import FIELDS

PASSWORD = "correct horse"


class Machina:
    """Change `forum` as any test forum, then `sync()`. Every post needs an author or a guest.

    Guests cannot see `members_board`. Any member logs in at `login_url` with PASSWORD, through
    `#id_username`, `#id_password` and `#log-in`.
    """

    def __init__(self, folder, forum=None, *, host="127.0.0.1", language="en", timezone="UTC"):
        self.folder, self.host = Path(folder), host
        self.forum = forum or generate(categories=1, threads=20, oddities=False)
        self.members_board = self.forum.add_board("Back room")
        for replies in (0, 3, 12):
            self.forum.new_thread(self.members_board, replies=replies)
        self.username, self.password = self.forum.members[0].name, PASSWORD
        self._site = Site(self.forum, timezone=timezone)
        self._env = {
            "PYTHONPATH": str(ROOT),
            "DJANGO_SETTINGS_MODULE": "tests.support.machina.settings",
            "MACHINA_LANGUAGE": language,
            "MACHINA_TIMEZONE": timezone,
        }

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self.clear_log()
        with ExitStack() as stack:
            self._process = stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-m", "tests.support.machina", self.host],
                    cwd=self.folder,
                    env=os.environ | self._env,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                )
            )
            stack.callback(self._process.kill)
            self.origin = f"http://{self.host}:{int(self._answer())}"
            self.url, self.login_url = f"{self.origin}/forum/", f"{self.origin}/accounts/login/"
            self.sync()
            self._stop = stack.pop_all().close
        return self

    def __exit__(self, *_):
        self._stop()

    def sync(self):
        content = self.forum.members, list(self.forum.boards.values()), self.members_board, PASSWORD
        self._process.stdin.write(pickle.dumps(content))
        self._process.stdin.flush()
        self._answer()

    @property
    def public_posts(self):
        posts = self.forum.posts.values()
        return [post for post in posts if post.thread.board is not self.members_board]

    @property
    def pages(self):
        """The targets asked for since `clear_log`, without robots.txt."""
        targets = (self.folder / "requests.log").read_text().splitlines()
        return [target for target in targets if target != "/robots.txt"]

    def clear_log(self):
        (self.folder / "requests.log").write_text("")

    def differences(self, records, posts=None):
        """As for any test forum, but by default against what a guest sees."""
        posts = self.public_posts if posts is None else posts
        # Machina's quotes name no author.
        fields = {*FIELDS, "quoted_text"} - {"quotes"}
        return differences(self._site, records, posts, fields=fields)

    def _answer(self):
        if line := self._process.stdout.readline():
            return line
        raise RuntimeError("django-machina stopped; its traceback is on stderr")
