"""An index whose table also has bare links to further indexes."""

import pytest

from forumspider.urls import target_of
from tests.learning.sketch import Sketch

HEADING = '<tr><th><a href="{href}">{name}</a></th><th>Topics</th></tr>'
FOLDER = '<tr><td colspan="4"><a href="{href}">{name}</a></td></tr>'


def forum(folder_href, order):
    """`order` spells the index: a Heading, a Folder or a board's number. Board 3 is in a folder."""
    row = '<tr><td><h3><a href="{board_href}">{board}</a></h3><a href="/talk/feed?{board_id}">RSS'
    row += "</a></td><td>6</td><td>27</td><td>{time}</td></tr>"
    sketch = Sketch(board_href="/talk/list/{board_id}", thread_href="/talk/read/{number}")
    rows = {str(n): row.format_map(sketch.threads[6 * n]) for n in range(4)}
    rows["H"] = HEADING.format(href=folder_href.format(20), name="Riding")
    rows["h"] = HEADING.format(href=folder_href.format(21), name="Mending")
    rows["F"] = FOLDER.format(href=folder_href.format(22), name="Archive")
    pages = {"/talk/": order, folder_href.format(20): "01"}
    pages |= {folder_href.format(21): "2" if "2" in order else "23", folder_href.format(22): "3"}
    for target, spelling in pages.items():
        sketch.pages[target] = f"<h1>Talk</h1><table>{''.join(map(rows.get, spelling))}</table>"
    return sketch


def reached(sketch):
    reader, titles = sketch.learn(), ["Talk"]
    urls = [reader.home]
    for url in urls:
        for board in reader.read_list(sketch.get(target_of(url))).boards:
            if board.url not in urls:
                urls.append(board.url)
                titles.append(board.title)
    return set(titles[1:])


@pytest.mark.parametrize("folder_href", ["/talk/index.php?{}", "/talk/group/{}"])
@pytest.mark.parametrize("order", ["H01Fh2", "H0F1h2", "012F"])
def test_the_boards_in_a_folder_are_found(folder_href, order):
    expected = {"Engines", "Brakes", "Touring", "Workshop", "Archive"}
    assert reached(forum(folder_href, order)) == expected


def test_the_boards_of_a_category_that_is_shown_closed_are_found():
    assert reached(forum("/talk/group/{}", "H01h")) >= {"Engines", "Brakes", "Touring", "Workshop"}


def test_categories_whose_boards_are_on_show_cost_no_request():
    sketch = forum("/talk/group/{}", "H01h23")
    assert reached(sketch) == {"Engines", "Brakes", "Touring", "Workshop"}
    assert not [target for target in sketch.fetched if "group" in target]


def test_sub_boards_behind_a_tab_of_their_parents_page_are_found():
    sketch = forum("/talk/group/{}", "012")
    sketch.pages["/talk/list/2"] += '<a href="/talk/list/2?show=subforums">Below</a>'
    sketch.pages["/talk/list/2?show=subforums"] = sketch.pages["/talk/group/22"]
    assert "Workshop" in reached(sketch)


def test_a_sub_board_on_a_page_whose_only_heading_stands_below_its_threads():
    sketch = forum("/talk/group/{}", "012")
    below = '<h5><a href="/talk/list/4">Workshop</a></h5>'
    page = sketch.pages["/talk/list/2"].replace("<h1>Brakes</h1>", below)
    sketch.pages["/talk/list/2"] = page + "<h1>Who is here</h1>"
    assert "Workshop" in reached(sketch)
