"""From a route to a document: requests, the pace of hosts, and what an answer really is."""
