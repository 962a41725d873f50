"""Archive files that hold what is to be forgotten. They are named, and never changed."""

from hashlib import sha1
from pathlib import Path

from forumspider.corpus.forgetting import Plan
from forumspider.store.forgotten import WHOLE_SITE
from forumspider.store.protocols import CrawlState

_RUNS_CONSULTED = 10_000


def archive_folders(state: CrawlState, plan: Plan) -> list[Path]:
    """Every folder that the site was ever archived to."""
    runs = state.runs(plan.site.id, _RUNS_CONSULTED)
    given = (plan.site.arguments, *(run.arguments for run in runs))
    return sorted({Path(folder) for arguments in given if (folder := arguments.get("archive"))})


def files_holding(folder: Path, plan: Plan) -> list[Path]:
    """Any of the site's WARC files may, since a post is also quoted and listed on other pages."""
    if WHOLE_SITE in plan.marks or not folder.is_dir():
        return [folder]
    # Scrapy's files pipeline names a file after its address.
    saved = {sha1(url.encode(), usedforsecurity=False).hexdigest() for url in plan.files}
    return sorted(
        path
        for path in folder.rglob("*")
        if ".warc" in path.suffixes or path.name.partition(".")[0] in saved
    )
