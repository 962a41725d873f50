"""HTML and a profile in, typed records out."""
