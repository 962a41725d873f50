import json

import pytest
from scrapy import Request

from forumspider.failures import CrawlError
from forumspider.logins.cookie_file import read_cookies
from forumspider.logins.jar import private_jar, same_site

FILE = """# Netscape HTTP Cookie File
#HttpOnly_forum.example.org\tFALSE\t/\tTRUE\t0\tsession\ts3cret
.example.org\tTRUE\t/\tFALSE\t4102444800.5\ttheme\t
forum.example.org\tFALSE\t/\tFALSE\t1000\told\tgone
.bank.example\tTRUE\t/\tFALSE\t0\taccount\tprivate
"""


def sent(tmp_path, text, url, host="forum.example.org"):
    (path := tmp_path / "cookies.txt").write_bytes(text.encode())
    jar, request = private_jar(host), Request(url)
    for cookie in read_cookies(str(path), host):
        jar.set_cookie(cookie)
    jar.add_cookie_header(request)
    return set(request.headers.get("Cookie", b"").decode().split("; ")) - {""}


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        "\ufeff" + FILE.replace("\n", "\r\n\r\n"),
        FILE.replace("\t", "  ").replace("TRUE", "true"),
        "My cookies\n" + FILE.partition("\n")[2],
        FILE.replace("\t0\t", "\t\t"),
    ],
)
def test_files_as_they_are_saved(tmp_path, text):
    assert sent(tmp_path, text, "https://forum.example.org/t/1") == {"session=s3cret", "theme="}


def test_json_and_localhost(tmp_path):
    text = json.dumps([{"domain": "localhost", "name": "a", "value": "1", "hostOnly": True}])
    assert sent(tmp_path, text, "http://localhost/", "localhost") == {"a=1"}


@pytest.mark.parametrize(
    "url", ["https://bank.example/", "https://forum.example.org:8443/", "https://example.com/"]
)
def test_cookies_go_to_no_other_site(tmp_path, url):
    assert not sent(tmp_path, FILE, url)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(FILE + "session=s3cret", "line 6"), ("", "no cookie for"), ("[1]", "no list")],
)
def test_a_refusal_names_the_cause_and_no_value(tmp_path, text, cause):
    with pytest.raises(CrawlError, match=cause) as refusal:
        sent(tmp_path, text, "https://forum.example.org/")
    assert "s3cret" not in str(refusal.value)


def test_what_counts_as_the_same_site():
    assert same_site("api.example.org", "forum.example.org")
    assert not same_site("other.co.uk", "example.co.uk")
    assert not same_site("127.0.0.2", "127.0.0.1")
