"""HTML pages that are one file, open offline, and run no script."""
