"""Answers from a store: its posts, search, status, and forgetting."""
