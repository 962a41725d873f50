import pytest

from forumspider.failures import CrawlError
from forumspider.logins.route_file import read_login
from forumspider.routes import Route, Step

TOML = 'url = "/in"\nsteps = [{ action = "fill", selector = "#p", value = "${WORD}" }]\n'
JSON = '{"url": "/in", "steps": [{"action": "fill", "selector": "#p", "value": "$WORD"}]}'


def read(tmp_path, text):
    (path := tmp_path / "login").write_bytes(text.encode())
    return read_login(str(path), "http://f.test/forum/")


@pytest.mark.parametrize("text", [TOML, JSON, "\ufeff" + TOML.replace("\n", "\r\n")])
def test_the_password_comes_from_the_environment(tmp_path, monkeypatch, text):
    monkeypatch.setenv("WORD", "open ${sesame}")
    login = read(tmp_path, text)
    assert login.route == Route("http://f.test/in", (Step("fill", "#p", "open ${sesame}"),))
    assert login.secrets == ("open ${sesame}",)
    assert "sesame" not in repr(login)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TOML, "set WORD"),
        (TOML.replace("fill", "type"), "steps\\[0\\].action"),
        (TOML.replace('"#p"', '""'), "step 1, a selector"),
        (TOML.replace("/in", "file:///in"), "no web address"),
    ],
)
def test_refusals(tmp_path, monkeypatch, text, cause):
    monkeypatch.delenv("WORD", raising=False)
    with pytest.raises(CrawlError, match=cause):
        read(tmp_path, text)
