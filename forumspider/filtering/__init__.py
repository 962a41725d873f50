"""What the URL filters know and learn. The middlewares apply it."""
