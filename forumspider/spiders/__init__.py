"""Spiders start visits and carry their requests."""
