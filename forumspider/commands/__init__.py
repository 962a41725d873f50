"""The commands, one to a module, each a thin shell. `scrapy` and `forumspider` both run them."""

# Kept apart from the modules, so that listing the commands loads none of them.
SUMMARIES = {
    "crawl": "Crawl a forum, or fetch what is new in it",
    "status": "Show what is stored, what is still to fetch and what is out of reach",
    "search": "Find stored posts by their words",
    "export": "Write the stored posts as JSON Lines, CSV, Parquet, mbox or web pages",
    "report": "Write one web page on a forum's activity, completeness and crawl cost",
    "inspect": "Show what the crawler sees on a page and why, and print the site's profile",
    "reparse": "Rebuild the posts from an archive's WARC files, with no network",
    "forget": "Remove a site, thread, post or author for good, from later crawls too",
    "copy": "Copy one store into another, such as SQLite into MongoDB",
    "sites": "Add forums to the watch, or pause, resume or drop them; their posts stay",
    "deploy": "Send this code to the scrapyd nodes, and keep their workers running",
    "compare": "Compare board crawling with the breadth-first crawl, plain and filtered",
    "simulate": "Compare polling policies on a forum's posting history",
    "retrain": "Train watch's first guess at a new board's pace on your own forums",
}
