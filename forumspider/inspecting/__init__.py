"""What the crawler sees on a page, and why."""
