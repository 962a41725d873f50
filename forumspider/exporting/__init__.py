"""Stored posts into files."""
