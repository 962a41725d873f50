"""Archive files that hold what is to be forgotten. They are named, and never changed."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from forumspider.archiving.layout import FILES, PAGES, SiteFolder, site_folders
from forumspider.corpus.forgetting import Plan
from forumspider.store.forgotten import WHOLE_SITE
from forumspider.store.protocols import CrawlState


def files_holding(state: CrawlState, plan: Plan) -> list[Path]:
    """In every folder that the site was ever archived to. One that is not here is named whole."""
    files: list[Path] = []
    for folder in site_folders(state, plan.site):
        if WHOLE_SITE in plan.marks or not folder.path.is_dir():
            files.append(folder.path)
        else:
            files += sorted(set(_holding(folder, plan)))
    return files


def _holding(folder: SiteFolder, plan: Plan) -> Iterator[Path]:
    from forumspider.archiving.assets import file_address
    from forumspider.archiving.catalogue import SavedFiles
    from forumspider.archiving.traces import Traces, has_address

    urls = set(filter(None, map(file_address, plan.files)))
    traces = Traces(plan.words, urls)
    yield from filter(traces.are_in, folder.warcs(PAGES))
    with closing(SavedFiles([folder])) as saved:
        paths = [path for url in urls for path in saved.paths(url)]
    if paths:
        yield from (*paths, folder.catalogue)
        yield from (warc for warc in folder.warcs(FILES) if has_address(warc, urls))
