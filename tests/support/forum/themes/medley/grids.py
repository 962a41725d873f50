"""Ways to lay out rows of cells, for boards and threads alike."""

from typing import NamedTuple


class Grid(NamedTuple):
    whole: str
    row: str
    """`lead` is what the first cell holds, and `cells` are the others."""
    cell: str
    """A tag."""
    caption: str = ""
    joint: str = ""

    def draw(self, hand, kind, captions, rows):
        """A row is its lead, and then (class name, content) for each cell that it may have."""
        names = {part: hand.common["c"][f"{kind}-{part}"] for part in ("list", "row", "info")}
        drawn = (
            hand.write(self.row, lead=lead, cells=self._cells(hand, cells), **names)
            for lead, *cells in rows
        )
        head = "".join(self.caption.format(hand.pen.say(word)) for word in captions)
        return hand.write(self.whole, head=head, rows="\n".join(drawn), **names) if rows else ""

    def _cells(self, hand, cells):
        return self.joint.join(hand.element(self.cell, name, content) for name, content in cells)


GRIDS = {
    "table": Grid(
        "<table{list}><tr{c[head]}>{head}</tr>{rows}</table>",
        "<tr{row}><td{info}>{lead}</td>{cells}</tr>",
        "td",
        "<th>{}</th>",
    ),
    "divs": Grid(
        "<div{list}><div{c[head]}>{head}</div>{rows}</div>",
        "<div{row}><div{info}>{lead}</div>{cells}</div>",
        "div",
        "<div>{}</div>",
    ),
    "items": Grid(
        "<ul{list}>{rows}</ul>", "<li{row}><div{info}>{lead}</div>{cells}</li>", "span", joint=" "
    ),
    "definitions": Grid(
        "<div{list}>{rows}</div>", "<dl{row}><dt{info}>{lead}</dt>{cells}</dl>", "dd"
    ),
    "cards": Grid(
        "<div{list}>{rows}</div>",
        "<div{c[col]}><div{c[card]}><div{c[card-body]}><div{info}>{lead}</div></div>"
        "<div{c[card-footer]}>{cells}</div></div></div>",
        "small",
        joint=" · ",
    ),
    "two_rows": Grid(
        "<table{list}>{rows}</table>",
        '<tr{row}><td{info} colspan="4">{lead}</td></tr><tr{c[facts]}>{cells}</tr>',
        "td",
    ),
}
