import pytest

from forumspider.pages.nesting import excess

MANY = 20_000


@pytest.mark.parametrize(
    ("html", "limit"),
    [
        pytest.param("<div>" * MANY + "</div>" * MANY, "deep", id="balanced"),
        pytest.param("<SPAN></i>" * MANY, "deep", id="stray end tags"),
        pytest.param("<ul><li>" * MANY, "deep", id="lists"),
        pytest.param("".join(f"<p><b id={n}></p>" for n in range(MANY)), "left open", id="carried"),
        pytest.param("<select>" + "<option>x" * MANY, "options", id="options"),
        pytest.param(
            f"<a {' '.join(f'a{n}=1' for n in range(MANY))}>", "attributes", id="attributes"
        ),
    ],
)
def test_markup_that_would_stall_the_parser(html, limit):
    assert limit in excess(html)


@pytest.mark.parametrize(
    "piece",
    [
        "<div><p>one<br>two<img src=x></div>",
        "<tr><td><font size=2><b>one<td><span>two",
        "<li><a href=x>one",
        "<p><font color=red>one</p>",
        "<script>for (i = 0; i<n; i++) s += '<div>'</script>",
        "<!-- <div> -->",
        "<select><option>a<option>b</select>",
        "<svg><path d='M 1 2 3'/></svg>",
    ],
)
def test_long_and_sloppy_pages_pass(piece):
    assert excess(piece * MANY) is None
