"""Where the pages go. They appear whole or not at all, and replace nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from forumspider.failures import BadArgument
from forumspider.feeds.earlier import dated_path
from forumspider.output import explained

INDEX = "index.html"
_PAGES = "pages"


@dataclass
class Destination:
    """`forum.html` has its other pages in `forum_files`; a folder has `index.html` and `pages`."""

    path: Path
    earlier: Path | None = None
    """Where the export that was there before is now."""

    @property
    def is_folder(self) -> bool:
        return self.path.is_dir() or self.path.suffix.lower() not in (".html", ".htm")

    @property
    def index(self) -> Path:
        return self.path / INDEX if self.is_folder else self.path

    @property
    def pages(self) -> Path:
        return self.index.with_name(_PAGES if self.is_folder else f"{self.path.stem}_files")

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """A folder to write into, under the names of `index` and `pages`."""
        with explained(str(self.path)):
            self._check()
            home = self.index.parent.resolve()
            home.mkdir(parents=True, exist_ok=True)
            stage = home / f".{self.index.name}.{os.getpid()}.part"
            try:
                (stage / self.pages.name).mkdir(parents=True)
                yield stage
                self._set_aside(home)
                for part in (self.pages, self.index):
                    (stage / part.name).rename(home / part.name)
            finally:
                shutil.rmtree(stage, ignore_errors=True)

    def _check(self) -> None:
        if not self.is_folder or not self.path.exists():
            return
        ours = {INDEX, _PAGES}
        names = {child.name for child in self.path.iterdir() if not child.name.startswith(".")}
        if names and names != ours:
            raise BadArgument(
                f"{self.path} holds other things: name a new folder, or a file such as forum.html."
            )

    def _set_aside(self, home: Path) -> None:
        """Outside the new export's folder, which may be published under pseudonyms."""
        parts = [home / part.name for part in (self.index, self.pages) if part.exists()]
        if not parts:
            return
        beside = home if self.is_folder else home / self.path.stem
        self.earlier = dated_path(beside, parts[0])
        self.earlier.mkdir()
        for part in parts:
            shutil.move(part, self.earlier / part.name)
