"""Which of a page's controls are the titles of rows, which a menu, and which turn the page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from forumspider.browser.safety import may_press, words_of
from forumspider.browser.sight import Control, Sight
from forumspider.pages.directions import NEXT

Group = list[Control]

MORE = re.compile(
    r"^\W*(?:(?:load|show|view|see|display|fetch|get)\b.{0,12}\b(?:more|older|earlier|further|next"
    r"|additional|remaining|rest|replies|comments)|(?:\d+ )?(?:more|older)\b|continue reading)"
    r"|^\W*(?:mehr|weitere|ältere|(?:voir|charger|afficher) (?:plus|la suite)|plus de"
    r"|(?:ver|cargar|mostrar|carregar) m(?:ás|ais)|(?:carica|mostra) altr|meer |laad meer"
    r"|(?:pokaż|załaduj|wczytaj) więcej|(?:visa|ladda) fler|daha fazla|(?:показать|загрузить) ещ"
    r"|ещ[её]\W*$|xem thêm)|更多|もっと|さらに|더 ?보기|المزيد",
    re.IGNORECASE,
)
_MORE_HINT = re.compile(r"\b(?:load|show) more\b|\bmore (?:posts|topics|threads|button|btn)")
_OF_POSTS = re.compile(r"repl|comment|post|answer|message", re.IGNORECASE)
_ELSEWHERE = re.compile(
    r"(?:next|older|more) (?:thread|topic|discussion|unread|image|slide|month|option|info)\b"
    r"|last|prev|first|carousel|double|»»|>>|>\|",
    re.IGNORECASE,
)
_NO_BOARD = re.compile(
    r"\W*(?:home|search|help|faq|about|contact|members?|users|profile|settings|account|rules"
    r"|privacy|terms|back|top|next|prev\w*|first|last|close|cancel|ok|print|dark|light"
    r"|reload|refresh|retry)(?: (?:page|us|list|policy|mode|to top))?\W*",
    re.IGNORECASE,
)
_BACK = re.compile(r"\W*(?:back|return|up|zurück|retour|volver|назад|返回)\b|[←‹<] ?$", re.I)
_MEMBER = re.compile(r"\b(?:user(?:name)?|author|member|profile|poster)\b")
_MAX_LABEL = 40
_ROW_ELEMENTS = 25


def title_groups(sight: Sight) -> list[Group]:
    """For each list, the control that heads each row, unless that is a link already."""
    groups = [group for group in _groups(sight.controls) if _are_titles(group)]
    heads = [
        group
        for group in groups
        if not any(other is not group and _outranks(other, group) for other in groups)
    ]
    return [group for group in heads if not group[0].link and _are_harmless(group)]


def menu_entries(sight: Sight) -> list[Group]:
    """Worded controls that stand in no row of facts. A pop-up menu's are not visible."""
    entries = (
        control
        for control in sight.controls
        if not (control.link or control.submits or _has_facts(control) or _turns(control))
        if len(control.text) <= 2 * _MAX_LABEL and not _NO_BOARD.fullmatch(control.text)
        if may_press(control)
    )
    return [group for group in _groups(entries) if _are_distinct(group)]


def page_turners(sight: Sight, screen: int) -> list[Control]:
    """What may lead to the next page, likeliest first."""
    groups = title_groups(sight)
    titles = [one for group in groups if len(group) > 1 for one in group]
    lone_titles = [group[0] for group in groups if len(group) == 1]
    times = Counter((control.signature, control.text) for control in sight.controls)
    usable = [
        control
        for control in sight.controls
        if control.visible and not control.link and len(control.text) <= _MAX_LABEL
        if (control.pager or _turns(control)) and may_press(control)
        if not _in_a_row(control, titles)
        # An arrow in a row leads to its last post.
        if control.pager or _has_words(control.text) or not _in_a_row(control, lone_titles)
    ]
    lone = [control for control in usable if times[control.signature, control.text] <= 2]
    onward = [control for control in lone if _says_next(control) and not _says_more(control)]
    more = [c for c in usable if _says_more(c) and (c in lone or _OF_POSTS.search(c.text))]
    worded = [control for control in onward if _has_words(control.text)]
    numbered = [control for control in lone if _follows(control, screen, sight)]
    if not numbered and any(control.pager and control.pager.current for control in lone):
        onward = worded
    best = [*worded[:1], *numbered[:1], *onward[:1]][:1]
    return [*best, *reversed(more)]


def adds_rows(control: Control) -> bool:
    return _says_more(control)


def page_number(sight: Sight, lowest: int, highest: int) -> Control | None:
    """The pager's control for the furthest page within these bounds."""
    pages = [
        control
        for control in sight.controls
        if control.pager and control.pager.current == lowest - 1 and control.text.isdecimal()
        if lowest <= int(control.text) <= highest and not control.link and may_press(control)
    ]
    return max(pages, key=lambda control: int(control.text), default=None)


def has_pager(sight: Sight) -> bool:
    return any(control.pager and control.pager.current for control in sight.controls)


def links_onward(sight: Sight) -> bool:
    """An ordinary link leads to the next page, so no script need be asked."""
    head = sight.html.partition("</head>")[0]
    worded = (one for one in sight.controls if one.link and one.visible and _has_words(one.text))
    return 'rel="next"' in head or (has_pager(sight) and any(map(_says_next, worded)))


def way_back(sight: Sight, name: str | None) -> Control | None:
    """A button that says so, or the list's name in the breadcrumbs."""
    controls = [control for control in sight.controls if not control.link and may_press(control)]
    back = (c for c in controls if len(c.text) <= _MAX_LABEL and _BACK.match(c.text))
    named = (control for control in controls if control.text.strip("←‹«< ") == name)
    return next((c for c in back if "top" not in c.text.lower().split()), None) or next(named, None)


def _in_a_row(control: Control, titles: Group) -> bool:
    return any(title.row_holds(control) for title in titles)


def _groups(controls: Iterable[Control]) -> list[Group]:
    groups: defaultdict[tuple[str, int], Group] = defaultdict(list)
    for control in controls:
        if _has_words(control.text):
            groups[control.signature, control.frame].append(control)
    return list(groups.values())


def _are_titles(group: Group) -> bool:
    if _MEMBER.search(words_of(group[0].signature)):
        return False
    lone = group[0] if len(group) == 1 else None
    if lone and (_turns(lone) or not lone.visible or _NO_BOARD.fullmatch(lone.text)):
        return False
    if lone and _place(lone) > 0.6:
        return False  # A post's button, with no other post to show that it repeats.
    return _are_distinct(group) and 2 * sum(map(_has_facts, group)) > len(group)


def _are_harmless(titles: Group) -> bool:
    """Judged together, since one thread may be called "Vote", and a row may be "locked"."""
    are_phrases = len(titles) > 2 and sum(" " in title.text for title in titles) > len(titles) / 2
    return 2 * sum(may_press(title, by_markup=not are_phrases) for title in titles) > len(titles)


def _are_distinct(group: Group) -> bool:
    """Buttons say the same in every row, in any language, and titles do not."""
    stems = {re.sub(r"[\W\d]+", "", control.text) for control in group}
    if len(stems) == 1 and len(group) > 1:
        numbered = len({control.text for control in group}) == len(group)
        return numbered and all(
            re.search(r"\w\w+\W+\w\w+.*\d|[^\W\d] #?\d+$", c.text) for c in group
        )
    return 2 * len({control.text for control in group}) > len(group)


def _outranks(one: Group, other: Group) -> bool:
    # With nothing to repeat it, a row's end is a guess.
    if len(one) == len(other) == 1 and 0 < other[0].at - one[0].at < _ROW_ELEMENTS:
        return _weight(one) > _weight(other) + 3 or (
            one[0].row_holds(other[0]) and _weight(one) >= _weight(other)
        )
    shared = sum(any(a.row_holds(b) for a in one) for b in other[:10])
    if 2 * shared <= len(other[:10]) or (len(one) == 1 and len(other) > 1):
        return False
    return _weight(one) > _weight(other) or (
        _weight(one) == _weight(other) and one[0].at < other[0].at
    )


def _weight(group: Group) -> float:
    """A title is the most prominent and, but for a board's last thread, the longest."""
    length = min(fmean(len(control.text) for control in group), 24)
    place = fmean(map(_place, group))
    return fmean(control.prominence for control in group) + length / 4 - 8 * place


def _place(control: Control) -> float:
    """From 0 at its row's start to 1 at its end."""
    return (control.at - control.row[0]) / (control.row[1] - control.row[0])


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _has_facts(control: Control) -> bool:
    return any(map(str.isdigit, control.around)) or len(control.around) > 30


def _turns(control: Control) -> bool:
    return len(control.text) <= _MAX_LABEL and (_says_next(control) or _says_more(control))


def _says_more(control: Control) -> bool:
    said = MORE.search(control.text) or _MORE_HINT.search(words_of(control.hints))
    return bool(said) and not _ELSEWHERE.search(control.text)


def _says_next(control: Control) -> bool:
    text = control.text
    if _has_words(text):
        is_short = len(re.findall(r"[^\W\d]+", text)) <= 2
        return is_short and bool(NEXT.search(text)) and not _ELSEWHERE.search(text)
    said = NEXT.search(text) or (not text.isdecimal() and NEXT.search(control.hints))
    return bool(said) and not _ELSEWHERE.search(f"{text} {control.hints}")


def _follows(control: Control, screen: int, sight: Sight) -> bool:
    if control.pager is None:
        return False
    numbers, current = control.pager.numbers, control.pager.current or screen
    kin = (c for c in sight.controls if c.signature == control.signature and c.text.isdecimal())
    if any(one.pager is None or one.pager.numbers != numbers for one in kin):
        return False  # Counts of votes, which happen to rise in one row.
    if control.text.isdecimal():
        is_pager = 1 in numbers or len(numbers) > 2 or screen > 1
        return is_pager and current in numbers and int(control.text) == current + 1
    # After the last number of its window, "…" leads to the next.
    same_pager = [one for one in sight.controls if one.pager == control.pager]
    return current == numbers[-1] and control is same_pager[-1]
