import pytest

from forumspider.pages.document import Document


@pytest.mark.parametrize(
    ("html", "text"),
    [('<div class="s" />Mine', ""), ('<div class="s" />Signed</div>Mine', "Signed")],
)
def test_a_slash_closes_an_element_unless_it_has_an_end_tag(html, text):
    tree = Document("http://forum.test/", f"<div>{html}</div>").tree
    assert tree.css_first(".s").text() == text
