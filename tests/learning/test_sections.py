"""An index that is one of several pages in the site's menu."""

from forumspider.urls import target_of
from tests.learning.sketch import PARTS, Sketch

SECTIONS = {"road": "Road boards", "shop": "Shop boards", "rules": "Forum rules"}
MENU = "".join(f'<li><a href="/talk/?part={key}">{name}</a></li>' for key, name in SECTIONS.items())


def test_each_section_with_boards_of_its_own_is_a_start():
    sketch = Sketch(board_href="/talk/list/{board_id}", thread_href="/talk/read/{number}")
    rows = [PARTS["board_row"].format_map(sketch.threads[6 * n]) for n in range(4)]
    for key, part in zip(SECTIONS, (rows[:3], rows[3:], []), strict=True):
        sketch.pages[f"/talk/?part={key}"] = f"<ul>{MENU}</ul><table>{''.join(part)}</table>"
    del sketch.pages["/talk/"]
    starts = sketch.learn("/talk/?part=road").starts
    assert [target_of(start.url) for start in starts] == ["/talk/?part=road", "/talk/?part=shop"]
