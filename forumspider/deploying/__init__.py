"""From a checkout to workers on scrapyd nodes."""
