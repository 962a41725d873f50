"""Rates and a budget in, visit times out. Times are seconds since the epoch, passed in."""
