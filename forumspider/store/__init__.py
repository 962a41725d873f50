"""Small protocols, on SQLite and MongoDB."""
