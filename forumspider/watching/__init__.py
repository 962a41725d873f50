"""Keeps stored forums fresh: the scheduler chooses, and short visits do the reading."""
