import pytest

from forumspider.failures import CrawlError
from forumspider.simulation.trace_file import read_trace

POSTS = [(1709649000, "news", "1"), (1710842400, "help", "2")]
HEAD = "board,thread,posted_at\n"


def read(tmp_path, text):
    path = tmp_path / "trace.csv"
    path.write_bytes(text.encode())
    return read_trace(path).posts


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "news,1,2024-03-05T14:30:00Z\nhelp,2,2024-03-19T10:00:00Z\n",
        HEAD + "help,2,2024-03-19T12:00:00+02:00\n\n,,\nnews,1,2024-03-05 14:30",
        "\ufeffBoard;Thread;Posted At\r\nnews;1;05.03.2024 14:30\r\nhelp;2;19.03.2024 10:00\r\n",
        "Our posts\n\nposted_at\tx\tthread\tboard\n1709649000\t\t1\tnews\n1710842400\t\t2\thelp\n",
        HEAD + '"news", "1", 3/5/2024 2:30 PM\n' + HEAD + "help, 2, 3/19/2024 10:00 AM\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == POSTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "header"),
        (HEAD, "no posts"),
        (HEAD + "a,1,2024-03-05T14:30:00Z\na,1,soon\n", "line 3 has the time 'soon'"),
        (HEAD + "a,1,01/02/2024 10:00\n", "day or the month first"),
        (HEAD + ",1,2024-03-05T14:30:00Z\n", "line 2 has no board"),
        (HEAD + "a,1,45356.6\n", "line 2"),
        (HEAD + "a,1,nan\n", "line 2"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, cause):
    with pytest.raises(CrawlError, match=cause):
        read(tmp_path, text)
