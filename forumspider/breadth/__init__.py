"""The traditional breadth-first crawl. Like `visits`, it has no engine, store or clock."""
