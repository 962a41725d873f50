"""Invented looks for the test forum, one to a file."""
