import logging

from scrapy.settings import Settings

from forumspider.console.log import SafeFormatter


def shown(text):
    record = logging.LogRecord("forumspider.x", logging.INFO, "", 0, "%s", (text,), None)
    return SafeFormatter(Settings({"LOG_FORMAT": "%(message)s"})).format(record)


def test_a_forums_text_cannot_drive_the_terminal_or_forge_a_line():
    assert shown("a\x1b[2J\x9b\u202eb\r\nERROR: é") == "a\ufffd[2J\ufffd\ufffdb\ufffd ERROR: é"


def test_passwords_are_hidden():
    assert shown("mongodb://ann:p@ss:w@db/forum") == "mongodb://ann:***@db/forum"
    assert shown("http://host:80/@ann") == "http://host:80/@ann"
