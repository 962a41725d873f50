"""Scrapy commands, each a thin shell."""
