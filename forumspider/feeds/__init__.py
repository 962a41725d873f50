"""Feeds of the posts that are new or changed."""
