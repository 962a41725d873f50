import pytest

from forumspider.arguments import for_visit, names_a_file
from forumspider.failures import CrawlError

SITE = {"site": "forum.test"}


def test_a_profile_file_reads_the_same_with_a_bom_and_crlf(tmp_path):
    (path := tmp_path / "profile.json").write_bytes('\ufeff{\r\n"é": 1}'.encode())
    assert for_visit({**SITE, "profile": str(path)})["profile"] == '{\n"é": 1}'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(None, "cannot be read", id="missing"),
        pytest.param(b" \n", "is empty", id="empty"),
        pytest.param("{}".encode("utf-16"), "not UTF-8", id="utf-16"),
        pytest.param(b"{" * 2_000_000, "too many", id="huge"),
    ],
)
def test_a_profile_file_that_is_of_no_use(tmp_path, content, cause):
    path = tmp_path / "profile.json"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(CrawlError, match=cause):
        for_visit({**SITE, "profile": str(path)})


@pytest.mark.parametrize("scheme", ["", "https://"])
def test_a_visit_gets_no_password(scheme):
    assert (
        for_visit({"site": f"{scheme}ann:p@ss@forum.test/@x"})["site"] == f"{scheme}forum.test/@x"
    )


@pytest.mark.parametrize(
    ("name", "is_file"),
    [
        ("Trace.CSV", True),
        ("traces/missing.csv", True),
        ("./forum.example", True),
        ("forum.example", False),
        ("forum.example/list.csv", False),
        ("localhost:8000/list.csv", False),
        ("http://intranet/list.csv", False),
    ],
)
def test_a_file_is_told_from_an_address(name, is_file):
    assert names_a_file(name, ".csv") is is_file
