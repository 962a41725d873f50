"""`archive=DIR`: a site's pages as WARC, its files, and the way back from them to posts."""
