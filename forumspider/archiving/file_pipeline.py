"""Scrapy's files pipeline, for one site's archive. It runs once the posts are stored."""

from dataclasses import dataclass
from email.message import Message
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.pipelines.files import FilesPipeline
from scrapy.pipelines.media import FileInfo, MediaPipeline
from twisted.python.failure import Failure

from forumspider.archiving.layout import SiteFolder, file_name, unwritable
from forumspider.failures import CrawlError, PageError
from forumspider.fetching.errors import download_error, status_error
from forumspider.fetching.guest import Guest, request_for
from forumspider.routes import Route

Info = MediaPipeline.SpiderInfo


@dataclass(eq=False)
class FileItem:
    """Afterwards it has a response and a path, or else an error."""

    url: str
    guest: Guest
    response: Response | None = None
    path: str | None = None
    error: PageError | CrawlError | None = None


class ArchiveFilesPipeline(FilesPipeline):
    """Its requests pass the same middlewares as pages do: robots.txt, the pace and the guard."""

    def __init__(self, folder: SiteFolder, crawler: Crawler) -> None:
        super().__init__(str(folder.path), crawler=crawler)
        self._folder = folder
        self._largest = crawler.settings.getint("FORUM_ARCHIVE_MAXSIZE")
        # Attachments are often handed on to a file server.
        self._handle_statuses(allow_redirects=True)
        # The catalogue knows what is saved.
        self._cache_size = 0
        self.open_spider()

    def get_media_requests(self, item: FileItem, info: Info) -> list[Request]:
        request = request_for(Route(item.url), item.guest)
        request.headers[b"Accept"] = b"*/*"
        request.meta.update(file_item=item, is_resource=True, download_maxsize=self._largest)
        return [request]

    def media_to_download(self, request: Request, info: Info, *, item: Any = None) -> None:
        return None

    async def media_downloaded(
        self, response: Response, request: Request, info: Info, *, item: Any = None
    ) -> FileInfo:
        if response.status != 200:
            raise status_error(item.url, response.status)
        headers = _parsed(response)
        is_page = headers.get_content_type() == "text/html" and not headers.get_filename()
        if is_page or not response.body:
            raise PageError(item.url, "a page, not a file" if is_page else "empty", 200)
        item.response = response
        item.path = self.file_path(request, response, info, item=item)
        try:
            checksum = await self._file_downloaded(response, request, info, item=item)
        except OSError as error:
            raise unwritable(self._folder.path, error) from error
        self.inc_stats("downloaded")
        return {"url": item.url, "path": item.path, "checksum": checksum, "status": "downloaded"}

    def media_failed(self, failure: Failure, request: Request, info: Info) -> None:  # type: ignore[override]
        """Scrapy would log each with a traceback, but old forums are full of dead links."""
        item: FileItem = request.meta["file_item"]
        error = failure.value
        assert isinstance(error, Exception)
        if isinstance(error, PageError | CrawlError):
            item.error = error
            return
        item.error = download_error(item.url, error, self.crawler.settings)
        if "DOWNLOAD_MAXSIZE" in item.error.reason:
            reason = f"larger than {self._largest:,} bytes (FORUM_ARCHIVE_MAXSIZE)"
            item.error = PageError(item.url, reason, 413)

    def file_path(
        self,
        request: Request,
        response: Response | None = None,
        info: Info | None = None,
        *,
        item: Any = None,
    ) -> str:
        assert response is not None
        headers = _parsed(response)
        media_type = headers.get_content_type() if "Content-Type" in headers else ""
        return file_name(item.url, media_type, headers.get_filename() or "")

    def item_completed(self, results: Any, item: FileItem, info: Info) -> FileItem:
        return item


def _parsed(response: Response) -> Message:
    message = Message()
    for name in ("Content-Type", "Content-Disposition"):
        if value := response.headers.get(name):
            message[name] = value.decode("ascii", "replace")
    return message
