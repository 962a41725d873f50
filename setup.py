"""scrapyd-deploy runs this file. The one that it would write leaves out the data files."""

from setuptools import setup

setup()
