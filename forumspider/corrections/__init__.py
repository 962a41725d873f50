"""A profile file that a user wrote or corrected."""
