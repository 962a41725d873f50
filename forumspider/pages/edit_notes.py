"""Tell the line in which the software says that a post was edited."""

import re

_CLOCK = re.compile(r"\d[:h.]\d\d|\d[/-]\d|^\w+ .*\d.* (?:by|von|par|por|da|door) \S+$")
_DIGIT = re.compile(r"\d")
_STAMP = re.compile(r"\W(?=.{0,40}(?:\d[./-]\d|\d{4}\b)).{0,45}\d[:h]\d\d.{0,50}")
_EDITED = re.compile(
    r"^\W*(?:\w+[ ']){0,4}?(?:last edit|edited\b|updated on"
    r"|(?:derni[èe]re )?(?:modification|édition) "
    r"|modifié|[ée]dité|zuletzt (?:bearbeitet|geändert|editiert)|bearbeitet|geändert von"
    r"|aktualisiert am|editado"
    r"|última edici|modificato|ultima modifica|bewerkt|gewijzigd|edytowan|ostatnio zmien"
    r"|редактиров|отредактиров|изменено|最終編集|最[后後]编辑|最後編輯|마지막 수정)"
    r"|最[后後][由被].*(?:编辑|編輯)",
    re.IGNORECASE,
)
_COUNTED = re.compile(
    r"(?:this (?:post|message) (?:has been|was) edited \d+ times?"
    r"|dieser beitrag wurde (?:bereits )?\d+ ?mal (?:editiert|bearbeitet))\W*",
    re.IGNORECASE,
)
_LENGTH = 140


def is_small_print(text: str) -> bool:
    """It tells of an edit. In a member's own type, these words would be the member's."""
    is_said = _EDITED.search(text) or text.lower().startswith("last updated")
    return bool(is_said) and len(text) <= _LENGTH


def without_edit_note(text: str, author: str | None = None) -> tuple[str, str | None]:
    """Parts a post's text from a first or last line in which the software tells of an edit."""
    words, _, line = text.rpartition("\n")
    if words and _is_edit_note(line, author):
        return words.rstrip(), line
    head, _, below = text.partition("\n")
    if below and f"{author}" in head and _EDITED.search(head) and _is_edit_note(head, author):
        return below.lstrip("\n"), head
    # The editor's reason may follow on a line of its own.
    words, _, note = words.rpartition("\n")
    is_signed = words and len(line) <= _LENGTH and f" {author}" in note
    if is_signed and _EDITED.search(note) and _is_edit_note(note, author):
        return words.rstrip(), f"{note} {line}"
    return text, None


def _is_edit_note(line: str, author: str | None) -> bool:
    if len(line) > 200 or not _DIGIT.search(line):
        return False
    if _COUNTED.fullmatch(line):
        return True
    # In any language, such a note has a few words of its own, the editor's name, and the time.
    before, name, after = line.partition(f" {author}")
    is_stamped = name and 1 < len(before.split()) < 12 and _STAMP.fullmatch(after)
    is_said = (f"{author}" in line or _CLOCK.search(line)) and _EDITED.search(line)
    stamp, _, phrase = before.rpartition(": ")
    return bool(is_stamped or is_said or (name and _CLOCK.search(stamp) and _EDITED.search(phrase)))
