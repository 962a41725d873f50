"""Give it a forum's address and get every post, clean and once."""

__version__ = "0.1.0"
