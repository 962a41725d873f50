"""One pass over one site: what to fetch, what changed, and how it went."""
