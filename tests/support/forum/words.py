"""Seeded prose. A post's text follows from its number, so it need not be kept."""

import re
from random import Random

VOCABULARY = """
about after again almost always anchor answer apron autumn barrel basket because before bench
blade borrow bracket bridge bright broken bucket cable café candle canvas careful cellar chain
chisel clamp clean copper corner cotton crack damp doesn’t drawer early either engine enough
evening fabric fence filter finally fold frame garden gentle glue grain hammer handle harbour heavy
hinge inside kettle ladder later leather lever little loose maybe measure mend morning narrow
needle never nobody often orchard outside paint patch pedal perhaps plank polish pulley quiet
rather ribbon river rope rough rust saddle sail sand seems shelf should slowly smooth solder spare
spring steady still stitch stone straight summer thick think timber tried twice under usually
valve varnish wagon washer weather wheel while window winter wire without wooden workshop would
the the the and and a a of of to to it is in with for my that but
""".split()  # noqa: SIM905
TITLE_WORDS = sorted({word for word in VOCABULARY if len(word) > 3 and word.isalpha()})
BOARD_NAMES = """
Woodwork, Sailing, Bicycles, Beekeeping, Old radios, Pottery, Allotments, Bread and baking, Clocks,
Knots and rigging, Model railways, Weaving, Telescopes, Bookbinding, Kites, Stoves, Canoes, Lathes,
Orchards, Letterpress, Mosaics, Tractors, Fountain pens, Dry stone walls
"""
MEMBER_NAMES = """
alder_77 Bramble copperpot Dunlin eel.pie Fennel42 gannet Hazel_B ironwood Jackdaw küken Lapwing
marram N0rthwind osier Pipit quince_jam Rowan sedge Teasel umber9 Vetch whimbrel Yarrow
""".split()  # noqa: SIM905
MARK = re.compile(r"vx[a-z]{5}")


def mark(number: int) -> str:
    """A word that only this post has, by which its record is told from all others."""
    return "vx" + "".join(chr(97 + number // 26**place % 26) for place in range(5))


def sentence(rng: Random, shortest: int = 5, longest: int = 16) -> str:
    words = rng.choices(VOCABULARY, k=rng.randint(shortest, longest))
    return " ".join(words).capitalize() + rng.choice("....?!")


def prose(number: int, version: int = 0) -> str:
    rng = Random(number * 1009 + version)
    paragraphs = [
        " ".join(sentence(rng) for _ in range(rng.randint(1, 3)))
        for _ in range(rng.choice((1, 1, 1, 2, 3)))
    ]
    return "\n\n".join(paragraphs) + f" Also {mark(number)}."


def title(rng: Random) -> str:
    return " ".join(rng.sample(TITLE_WORDS, rng.randint(3, 6))).capitalize()


def board_name(number: int) -> str:
    return _numbered([name.strip() for name in BOARD_NAMES.split(",")], number)


def member_name(number: int) -> str:
    return _numbered(MEMBER_NAMES, number)


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower())) or "untitled"


def _numbered(names: list[str], number: int) -> str:
    lap, index = divmod(number, len(names))
    return f"{names[index]} {lap + 1}" if lap else names[index]
