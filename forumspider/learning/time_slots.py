"""Which slots of a table hold times, and which of them is a post's own."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from forumspider.learning import hints
from forumspider.learning.slots import Slot, Table
from forumspider.pages.dates import DateReader
from forumspider.pages.dates.reader import ANY_TIME
from forumspider.pages.moment import Moment

_TIME_LENGTH, _DAY = 130, 86400


def moments(slot: Slot, dates: DateReader) -> dict[int, Moment]:
    found = {number: dates.read_node(node.raw, ANY_TIME) for number, node in slot.nodes.items()}
    return {number: moment for number, moment in found.items() if moment}


def time_slots(table: Table, dates: DateReader) -> Iterator[tuple[Slot, dict[int, Moment]]]:
    """Each slot that holds one whole date in most records, with what it reads as."""
    near = (s for s in table.slots if any(node.dates for node in s.nodes.values()))
    dated = {id(s): s for s in near if _share(s, "dates") >= 0.6 * s.support}
    seen: set[int] = set()
    for slot in dated.values():
        inner = [child for child in slot.children if id(child) in dated]
        covered = inner and max(_share(child, "dates") for child in inner) >= _share(slot, "dates")
        if _share(slot, "dated") < 0.6 * slot.support and (covered or not is_brief(slot)):
            continue
        read = moments(slot, dates)
        # The clock time may stand beside the element that holds the day.
        for wider in list(slot.lineage())[1:3]:
            is_coarse = any(moment.precision > 60 for moment in read.values())
            if (
                is_coarse
                and is_brief(wider)
                and max(node.dates for node in wider.nodes.values()) <= 2
            ):
                again = moments(wider, dates)
                if _sharpens(again, read):
                    slot, read = wider, again
        if read and id(slot) not in seen:
            seen.add(id(slot))
            yield slot, read


def _share(slot: Slot, measure: str) -> float:
    return sum(bool(getattr(n, measure)) for n in slot.nodes.values()) / len(slot.table.records)


def is_brief(slot: Slot) -> bool:
    return slot.typical_size <= _TIME_LENGTH


def _sharpens(wider: dict[int, Moment], narrow: dict[int, Moment]) -> bool:
    pairs = [(wider[number], old) for number, old in narrow.items() if number in wider]
    # The frame may hold another time, which now and then is of the same day.
    same = [(new, old) for new, old in pairs if old.text in new.text]
    is_sharper = any(new.precision < old.precision and new.text != old.text for new, old in same)
    return is_sharper and len(same) > 0.8 * len(pairs)


def rising(times: list[float]) -> float:
    """The share of steps that go forward in time, of those that go anywhere."""
    moves = [later > earlier for earlier, later in pairwise(times) if later != earlier]
    return sum(moves) / len(moves) if moves else 0.5


def choose_time(
    table: Table,
    dates: DateReader,
    pages: list[int],
    marks: tuple[str, ...] = (),
    body: Slot | None = None,
    replies: Sequence[Moment | None] = (),
) -> tuple[Slot, float] | None:
    """A post's time runs one way down the page. A join date does not, and has no clock time.

    An opening post's is no later than that of its first reply. `replies` has one for each record.
    """
    best: tuple[float, Slot, float] | None = None
    found = [(slot, read) for slot, read in time_slots(table, dates) if not slot.holds(body)]
    for slot, read in found:
        steps = [
            read[b].timestamp > read[a].timestamp
            for a, b in pairwise(sorted(read))
            if pages[a] == pages[b] and read[a].timestamp != read[b].timestamp
        ]
        forward = sum(steps) / len(steps) if steps else 0.5
        words = " ".join(s.words for s in list(slot.lineage())[:2])
        lead = "".join(child.own for child in slot.first.children[:1] if not child.dates)
        label = f"{words} {lead} {slot.first.own} {slot.parent.first.own if slot.parent else ''}"
        score = (
            4 * len(read) / len(table.records)
            + 2 * (max(forward, 0.9 - forward) - 0.5) * min(len(steps), 4) / 2
            + 1.5 * sum(moment.precision <= 60 for moment in read.values()) / len(read)
            + len({moment.at for moment in read.values()}) / len(read)
            + 0.5 * any(moment.relative for moment in read.values())
            + 0.6 * any(_is_stated(slot, moment) for moment in read.values())
            + 0.4 * bool(hints.POST_TIME.search(words))
            + 1.5 * bool(marks and slot.marks == marks)
            # One time on many threads' pages is the site's, or the board's.
            - 3 * (len({pages[number] for number in read}) > 2 and _is_constant(read))
            - 3 * any(is_after(read[n], reply) for n, reply in enumerate(replies) if n in read)
            - 0.3 * any(_is_earlier(read, other) for _, other in found)
            - 2 * bool(hints.NOT_POST_TIME.search(label[:200]))
            - 1.5 * (not slot.typical_size)
            - 1.5 * (not is_brief(slot))
            - slot.place / 1000
        )
        if best is None or score > best[0]:
            best = score, slot, forward
    return best and best[1:]


def is_after(time: Moment, other: Moment | None) -> bool:
    """An age cannot be set against a date while learning, since it goes by no real clock."""
    if other is None or other.relative != time.relative:
        return False
    return time.timestamp > other.timestamp + max(time.precision, other.precision)


def _is_stated(slot: Slot, moment: Moment) -> bool:
    """It outweighs an age beside it, which gets coarser as the post gets older."""
    return slot.tag == "time" and not moment.relative and moment.precision <= 60


def _is_constant(read: dict[int, Moment]) -> bool:
    return len({moment.at for moment in read.values()}) == 1


def _is_earlier(read: dict[int, Moment], other: dict[int, Moment]) -> bool:
    """By days, in every record: as the day on which a member joined is."""
    return len(read) > 2 and all(
        number in other
        and not other[number].relative
        and moment.timestamp + _DAY < other[number].timestamp
        for number, moment in read.items()
    )
