"""One session for a site, which serves both Scrapy and the browser."""
