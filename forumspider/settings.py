"""Scrapy's settings for this project. docs/crawling.md explains those that users change."""

import os

from forumspider import __version__

BOT_NAME = "forumspider"
SPIDER_MODULES = ["forumspider.spiders"]
COMMANDS_MODULE = "forumspider.commands"

FORUM_STORE = os.environ.get("FORUM_STORE")
FORUM_TOPIC_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FORUM_WATCH_RESCAN = 120
FORUM_SITES_AT_ONCE = 500
FORUM_SITES_MEMORY_MB = 640
FORUM_NODE = os.environ.get("FORUM_NODE")
FORUM_LEASE_SECONDS = 60
FORUM_LEASE_WAIT = 90

# A good guest.
USER_AGENT = f"forumspider/{__version__} (forum crawler; obeys robots.txt)"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = BOT_NAME
FORUM_ROBOTS_EXPIRY = 24 * 3600
DOWNLOAD_DELAY = 1.0
AUTOTHROTTLE_ENABLED = True
CONCURRENT_REQUESTS = 256
CONCURRENT_REQUESTS_PER_DOMAIN = 4
FORUM_MAX_PAUSE = 15 * 60
RETRY_TIMES = 3
RETRY_HTTP_CODES = [408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524]
# With no Accept-Language a forum answers in its own language, the same on every visit.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/json,*/*;q=0.8"}

# Safe on the open web.
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS_BASE = dict.fromkeys(
    ("http", "https"), "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"
)
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
TWISTED_DNS_RESOLVER = "scrapy.resolver.CachingHostnameResolver"
FORUM_RESOLVER = "forumspider.middlewares.addresses.resolve"
DOWNLOAD_MAXSIZE = 16 * 1024 * 1024
FORUM_ARCHIVE_MAXSIZE = 64 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 60
REDIRECT_MAX_TIMES = 10

# The browser. docs/browser.md explains these.
FORUM_RENDER = "auto"
FORUM_BROWSER = os.environ.get("FORUM_BROWSER")
FORUM_BROWSER_PAGES = 4
FORUM_BROWSER_RECYCLE = 100
FORUM_BROWSER_TIMEOUT = 30
FORUM_BROWSER_STATES = True

DOWNLOADER = "forumspider.fetching.downloader.PacedDownloader"
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
# The base lists are replaced whole, since Scrapy imports even the components that are set to None.
DOWNLOADER_MIDDLEWARES_BASE = {
    "forumspider.middlewares.noise.NoiseMiddleware": 50,
    "forumspider.middlewares.traps.TrapsMiddleware": 60,
    "forumspider.middlewares.duplicates.DuplicatesMiddleware": 70,
    "forumspider.middlewares.robots.RobotsMiddleware": 100,
    "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware": 200,
    "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": 300,
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    "forumspider.middlewares.retry.BackoffMiddleware": 550,
    "forumspider.middlewares.truncation.TruncationMiddleware": 560,
    "forumspider.middlewares.refresh.RefreshStubMiddleware": 580,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
    "forumspider.middlewares.redirect.RedirectMiddleware": 600,
    "forumspider.middlewares.cookies.SiteCookiesMiddleware": 700,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
    "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
    "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900,
    "forumspider.middlewares.addresses.AddressGuardMiddleware": 950,
}
# Visits await their pages, so no response waits in a queue or reaches a callback.
RESPONSE_MAX_ACTIVE_SIZE = 0
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}

ITEM_PIPELINES_BASE = {"forumspider.pipelines.store.StorePipeline": 800}

EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "forumspider.spiders.limits.NamedLimits": 0,
    "scrapy.extensions.memusage.MemoryUsage": 0,
    "forumspider.feeds.extension.PostFeeds": 0,
}

FEED_MODE = "append"
FEED_EXPORT_ENCODING = "utf-8"
FEED_STORAGES = dict.fromkeys(("", "file"), "forumspider.feeds.files.KeepingFileStorage")
FEED_EXPORTERS = {
    **dict.fromkeys(("jsonlines", "jsonl", "jl"), "forumspider.feeds.exporters.JsonLinesExporter"),
    "csv": "forumspider.feeds.exporters.CsvExporter",
    "xml": "forumspider.feeds.exporters.XmlExporter",
}

LOG_LEVEL = "INFO"
LOG_FORMAT = "%(asctime)s %(levelname)s: %(message)s"
LOG_ROOT_FORMATTER = "forumspider.console.log.SafeFormatter"
LOG_VERSIONS: list[str] = []
