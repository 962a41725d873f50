"""What a person sees: log lines, progress and the closing summary."""
