"""Fill a forum with a past, and give it a next day."""

from datetime import timedelta

from tests.support.forum.model import ANYONE, NOON, Forum, Member

REPLIES = (0, 0, 1, 2, 3, 4, 6, 9, 14, 27)
GUESTS = [Member(0, name) for name in ("passer-by", "Visitor from afar", "lurker")]


def generate(
    seed=0,
    *,
    boards=3,
    depth=2,
    categories=0,
    threads=40,
    replies=REPLIES,
    pinned=1,
    oddities=True,
    days=400,
    now=NOON,
):
    """A forum whose posts were written over the last `days`.

    The first of the `boards` has sub-boards down to `depth`, and about half of the `threads`, so
    that its list runs to several pages. Its oldest threads are `pinned`. Threads take their
    lengths from `replies` in turn. `oddities` are guests, nameless authors and wordless posts.
    """
    forum = Forum(seed, now)
    _add_boards(forum, boards, depth, categories)
    first, *others = forum.open_boards
    homes = [home for other in others for home in (other, first)] or [first]
    started = []
    for number, at in _history(forum, threads, replies, days):
        if number == len(started):
            # Each lap starts one board on, or all long threads would fall to the same board.
            board = homes[sum(divmod(number, len(homes))) % len(homes)]
            started.append(forum.new_thread(board, at=at))
        else:
            _reply(forum, started[number], at, oddities)
    for thread in first.threads[:pinned]:
        forum.pin(thread)
    return forum


def next_day(forum):
    """A day of the changes that trip an update up. Returns the new posts."""
    known = set(forum.posts)
    forum.advance(hours=23)
    threads = list(forum.threads.values())
    longest = max(threads, key=lambda thread: len(thread.posts))
    for _ in range(12):
        forum.reply(longest)
    for thread in [thread for thread in threads if thread.pinned] + threads[2::9]:
        forum.reply(thread, quoted=thread.posts[0])
    once = forum.reply(threads[0])
    forum.reply(threads[0], author=once.author, at=once.at)
    forum.new_thread(max(forum.open_boards, key=lambda board: len(board.path())), replies=2)
    forum.advance(minutes=30)
    return [post for post in forum.posts.values() if post.id not in known]


def _add_boards(forum, boards, depth, categories):
    headings = [forum.add_board(category=True) for _ in range(categories)] or [None]
    top = [forum.add_board(parent=headings[n % len(headings)]) for n in range(boards)]
    parent = top[0]
    for level in range(1, depth):
        if level == 1:
            forum.add_board(parent=parent)
        parent = forum.add_board(parent=parent)


def _history(forum, threads, replies, days):
    """(thread number, time) of every post, oldest first, so that ids rise with time."""
    rng, span = forum.rng, days * 86400
    # Squaring crowds the starts towards the present, where relative times are shown.
    ages = sorted((3600 + int(span * rng.random() ** 2) for _ in range(threads)), reverse=True)
    events = []
    for number, age in enumerate(ages):
        life = min(age - 600, rng.choice((86400, 20 * 86400, span)))
        events.append((-age, number))
        events += [
            (1 + int(life * rng.random()) - age, number)
            for _ in range(replies[number % len(replies)])
        ]
    events.sort()
    return ((number, forum.now + timedelta(seconds=offset)) for offset, number in events)


def _reply(forum, thread, at, oddities):
    rng = forum.rng
    luck = rng.random() if oddities else 1
    author = None if luck < 0.015 else rng.choice(GUESTS) if luck < 0.05 else ANYONE
    text = "" if 0.05 <= luck < 0.07 else None
    earlier = rng.choice(thread.posts)
    quotes = text is None and earlier.written is None and earlier.author and rng.random() < 0.2
    quoted = earlier if quotes else None
    forum.reply(thread, text, author=author, quoted=quoted, parent=earlier, at=at)
