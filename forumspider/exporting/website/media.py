"""The archived files that an export's pages use, copied in beside them."""

import shutil
from pathlib import Path

from forumspider.archiving.assets import file_address
from forumspider.archiving.catalogue import SavedFiles

FOLDER = "media"


class Media:
    def __init__(self, saved: SavedFiles, pages: Path) -> None:
        self._saved, self._folder = saved, pages / FOLDER
        self.lacking = 0
        """How many times a picture was not to be had."""

    def href(self, url: str) -> str | None:
        address = file_address(url) if self._saved else None
        source = next(self._saved.paths(address), None) if address else None
        if source is None:
            return None
        copy = self._folder / source.name
        if not copy.exists():
            self._folder.mkdir(exist_ok=True)
            shutil.copyfile(source, copy)
        return f"{FOLDER}/{source.name}"
