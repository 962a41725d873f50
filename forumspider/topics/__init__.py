"""The focused crawl: what a topic means, and which boards and threads are about it."""
