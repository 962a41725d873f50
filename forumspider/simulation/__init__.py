"""Replays posting history through the scheduler that `watch` runs."""
