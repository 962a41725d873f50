"""Pages in, profile out. Nothing here names a forum engine."""
