"""Where things lie in an archive folder. Each site has a folder of its own within it."""

import mimetypes
import re
from dataclasses import dataclass
from hashlib import sha1
from pathlib import Path, PurePosixPath
from typing import Self
from urllib.parse import urlsplit

from forumspider.failures import CrawlError, Outcome
from forumspider.store.protocols import CrawlState
from forumspider.store.records import SiteRecord
from forumspider.visits.ids import digest

PAGES, FILES = "pages", "files"
IMAGES = frozenset([".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico"])
# A stranger's page or program must not run when it is double-clicked, so it is saved as .bin.
_PASSIVE = IMAGES | {
    *(".css", ".woff", ".woff2", ".ttf", ".otf", ".tif", ".tiff", ".heic"),
    *(".txt", ".log", ".json", ".pdf", ".epub", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp"),
    *(".zip", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".tar", ".gpx", ".stl"),
    *(".mp3", ".ogg", ".wav", ".flac", ".m4a", ".mp4", ".webm", ".mov", ".avi", ".mkv"),
}
_RUNS_CONSULTED = 10_000


@dataclass(frozen=True)
class SiteFolder:
    path: Path

    @classmethod
    def within(cls, archive: str | Path, site_id: str) -> Self:
        """A name that had to be changed gets a digest, so that no two sites share it."""
        name = re.sub(r"[^a-z0-9.-]+", "_", site_id)[:80].strip(".")
        return cls(Path(archive, name if name == site_id else f"{name}-{digest(site_id)[:8]}"))

    @property
    def catalogue(self) -> Path:
        return self.path / "files.db"

    def warcs(self, kind: str) -> list[Path]:
        """Oldest first."""
        return sorted((self.path / "warc").glob(f"*-{kind}.warc.gz"))

    def warc(self, stem: str, kind: str) -> Path:
        return self.path / "warc" / f"{stem}-{kind}.warc.gz"


def site_folders(state: CrawlState, site: SiteRecord) -> list[SiteFolder]:
    """Wherever the site was archived to, the latest first."""
    given = (site.arguments, *(run.arguments for run in state.runs(site.id, _RUNS_CONSULTED)))
    archives = dict.fromkeys(filter(None, (arguments.get("archive") for arguments in given)))
    return [SiteFolder.within(archive, site.id) for archive in archives]


def file_name(url: str, media_type: str = "", offered_name: str = "") -> str:
    """Within the site's folder. No part of it is chosen by the forum, but for a safe extension."""
    suffixes = (mimetypes.guess_extension(media_type), suffix_of(offered_name), suffix_of(url))
    if media_type.startswith("image/") and not suffixes[0]:
        suffixes = ("." + media_type.removeprefix("image/"), *suffixes[1:])
    suffix = next((one for one in suffixes if one in _PASSIVE), ".bin")
    name = sha1(url.encode(), usedforsecurity=False).hexdigest()
    return f"files/{name[:2]}/{name}{suffix}"


def suffix_of(address: str) -> str:
    path = urlsplit(address).path if "://" in address else address
    return PurePosixPath(path).suffix.lower()


def unwritable(place: Path | str, error: Exception) -> CrawlError:
    cause = getattr(error, "strerror", None) or error
    return CrawlError(
        Outcome.STORE_FAILURE,
        f"The archive {place} cannot be written ({cause}): mend that, give another folder with"
        " -a archive=DIR, or turn it off with -a archive=.",
    )
