import pytest

from forumspider.arguments import for_visit
from forumspider.failures import CrawlError
from forumspider.fleet import sites_file
from forumspider.fleet.listed_sites import listed_sites
from forumspider.visits.options import NAMES

A, B = "https://a.example/", "b.example/index.php/board,1.0.html;sort=last"
TABLE = [{"site": A, "timezone": "Europe/Berlin", "rate": "0.5"}, {"site": "b.example"}]


@pytest.fixture
def read(tmp_path):
    def read(content, **given):
        path = tmp_path / "sites.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        sites = listed_sites({"sites": str(path), **given}, NAMES, for_visit)
        return [site.fault or site.arguments for site in sites]

    return read


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n",
        f"\ufeff{A}\r\n\r\n  {B}\xa0",
        f"{A}\r{B}\r",
        f"{A}\n{B}\n".encode("utf-16"),
        f"Forums\n\n# mine\n{A}  # busy\n{B}\n{A.rstrip('/')}\n",
        f"Forums to read, March\n{A}\n{B}\n",
        f'"{A}";;\n;;\n"{B}";;\n',
        f"URL\n{A}\n{B}\n",
    ],
)
def test_a_list(read, content):
    assert read(content) == [{"site": A}, {"site": B}]


@pytest.mark.parametrize(
    "content",
    [
        f"site,timezone,rate\n{A},Europe/Berlin,0.5\nb.example,,\n",
        f"\ufeffsep=;\r\nSite;Time Zone;Rate\r\n{A};Europe/Berlin;0,5\r\n;;\r\nb.example\r\n",
        f"My forums,,\n\nrate\tURL\ttimezone\n0.5\t{A}\tEurope/Berlin\n\tb.example\t\n",
        f'Site,Forum URL,Notes,timezone,rate\nA,{A},"x,\ny",Europe/Berlin,0.5\nB,b.example,,,\n',
        f"site,notes,timezone,rate\n{A},café,Europe/Berlin,0.5\nb.example\n".encode("cp1252"),
        f"site, timezone, rate\n{A}, Europe/Berlin, 0.5\nsite, timezone, rate\nb.example\n",
    ],
)
def test_a_table(read, content):
    assert read(content) == TABLE


def test_the_commands_arguments_fill_empty_cells(read):
    rows = read(f"site,rate\n{A},2\nb.example,\n", rate="5")
    assert [row["rate"] for row in rows] == ["2", "5"]


@pytest.mark.parametrize("cell", ["31/03/2024", "3/31/24", "31.03.2024", "31 Mar 2024"])
def test_a_date_that_a_spreadsheet_rewrote(read, cell):
    assert read(f"site,since\n{A},{cell}\n") == [{"site": A, "since": "2024-03-31"}]


def test_a_path_starts_at_the_lists_folder(read, tmp_path):
    (tmp_path / "mine.json").write_text("{}")
    rows = read(f"site,profile\n{A},mine.json\nb.example,Learn\n")
    assert [row["profile"] for row in rows] == ["{}", "learn"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{A}\nb.example\nexample\n", "no web address"),
        (f"{A}\nb.example\nftp://c.example\n", "no web address"),
        (f"{A}\nb.example\nc.example,Europe/Berlin\n", "begin with a header"),
        (f"{A}\nb.example\nhttps://c.example/;2\n", "begin with a header"),
        (f"site,timezone\n{A},\nc.example,Mars\n", "no time zone"),
        (f"site,since\n{A},\nc.example,01/02/2024\n", "no date"),
        (f'site,rate\n{A},\nc.example,"1,000"\n', "no pace"),
        (f"site,rate\n{A},\n,2\n", "no address"),
        (f"site,boards\n{A},\nc.example,News,Help\n", "more cells"),
        (f"site,rate\n{A},1\n{A},2\n", "Line 2 names this forum"),
        (f"site,boards\n{A},\nc.example,Caf".encode("utf-8-sig") + b"\xe9\n", "not UTF-8"),
    ],
)
def test_a_faulty_line_is_named_and_costs_the_others_nothing(read, content, cause):
    first, *_, last = read(content)
    assert first["site"] == A
    assert last.startswith("Line 3 of sites.csv") and cause in last


@pytest.mark.parametrize(
    ("content", "given", "cause"),
    [
        ("", {}, "names no forum"),
        ("site,rate\n", {}, "names no forum"),
        (b"PK\x03\x04\0\0", {}, "not plain text"),
        (f"site,sinse,timzone\n{A},,\n", {}, "rename it"),
        (f"site,rate,Rate\n{A},1,2\n", {}, "two columns"),
        (f'site,boards\n{A},"News\nb.example,\n', {}, "no valid CSV"),
        (A, {"site": A}, "not both"),
        (A, {"rate": "fast"}, "no pace"),
        (A, {"sites": A}, "takes a file"),
        (A, {"sites": "missing.txt"}, "Cannot read"),
    ],
)
def test_what_spoils_the_whole_list_is_refused(read, content, given, cause):
    with pytest.raises(CrawlError, match=cause):
        read(content, **given)


def test_an_outsize_file_is_refused(read):
    with pytest.raises(CrawlError, match="split it"):
        read(b"\n" * (sites_file.MAX_BYTES + 1))
