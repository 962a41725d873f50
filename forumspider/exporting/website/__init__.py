"""An export that is a small web site, to be browsed offline."""
