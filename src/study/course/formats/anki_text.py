"""Reads the notes that Anki exports as plain text, which open with lines like `#separator:tab`."""

import io
import re

from study.course.chapter_builder import ChapterBuilder
from study.course.conversion.clozes import ANKI_CLOZE
from study.course.conversion.inline_html import cell_without_html, field_without_html
from study.course.conversion.table_rows import (
    add_row,
    cells_of,
    roles_of,
    rows_of,
    without_occlusions,
)
from study.course.model import Chapter
from study.course.notes_file import NotesFile

SUFFIXES = (".txt", ".csv", ".tsv")
PRIORITY = 4

_OPENING = re.compile(r'(?:(?:"?#|```).*+\n|[\t,; ]*+\n)*+')
_SETTING = re.compile(
    r'^"?# ?(separator|html|columns|(?:tags|deck|notetype)(?: column)?|guid column) ?[:：](.*)',
    re.IGNORECASE | re.MULTILINE,
)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
# Anki's own note types, by their names in English and Chinese.
_REVERSED = re.compile("reversed|翻转|反转|反向", re.IGNORECASE)
_OPTIONAL = re.compile("optional|可选", re.IGNORECASE)


def recognises(file: NotesFile) -> bool:
    return bool(_SETTING.search(_opening(file)))


def read(file: NotesFile) -> Chapter:
    opening, lines = _opening(file), io.StringIO(file.text).readlines()
    settings = {name.lower(): value for name, value in _SETTING.findall(opening)}
    start = opening.count("\n")
    separator = _separator(settings.get("separator", ""), "".join(lines[start : start + 1]))
    special = {
        name.removesuffix(" column"): int(number[0]) - 1
        for name, value in settings.items()
        if name.endswith(" column") and (number := re.search("[0-9]{1,4}", value))
    }
    roles = roles_of(cells_of(settings.get("columns", ""), separator))
    html = _word(settings.get("html", ""))
    shown = field_without_html if html == "true" else cell_without_html
    draft, deck = ChapterBuilder(file), ""
    for line, cells in without_occlusions(file, rows_of(file, lines, separator, start)):
        cells = [cell.strip() for cell in cells]
        if not any(cells) or lines[line - 1].startswith(("#", "```")):
            continue
        if line == start + 1 and {"question", "answer"} <= set(roles_of(cells)):
            roles = roles_of(cells)
            continue
        about = {name: cells[at] for name, at in special.items() if 0 <= at < len(cells)}
        if about.get("deck", deck) not in (deck, ""):
            deck = about["deck"]
            draft.open_section(deck.replace("::", " › "), 2, line)
        order = [roles.index(role) for role in ("question", "answer") if role in roles]
        order += [at for at in range(len(cells)) if at not in (*order, *special.values())]
        fields = [cells[at] if at < len(cells) else "" for at in order]
        notetype = about.get("notetype") or settings.get("notetype", "")
        texts = fields if html == "false" else map(shown, fields)
        _add_note(draft, line, list(zip(fields, texts, strict=True)), notetype)
    return draft.chapter()


def _opening(file: NotesFile) -> str:
    found = _OPENING.match(file.text)
    return found[0] if found else ""


def _word(value: str) -> str:
    """A spreadsheet pads each line with separators."""
    return value.strip('\t ,;"').lower()


def _separator(declared: str, first_row: str) -> str:
    """Where none is declared, or a spreadsheet has changed it, the first row tells."""
    named = _SEPARATORS.get(_word(declared)) or (declared.strip(' "') or declared)[:1]
    usable = (each for each in f"{named}\t|;,:".replace('"', "") if each in first_row)
    return next(usable, named.strip('"') or "\t")


def _add_note(
    draft: ChapterBuilder, line: int, fields: list[tuple[str, str]], notetype: str
) -> None:
    """Takes each field as written and as shown. Those after the second are the explanation."""
    is_reversed = bool(_REVERSED.search(notetype))
    if is_reversed and _OPTIONAL.search(notetype):
        is_reversed, fields = any(written for written, _ in fields[2:3]), fields[:2]
    filled = [field for field in fields if field[1]]
    filled.sort(key=lambda field: not ANKI_CLOZE.search(field[1]))
    (front, question), (back, answer), *rest = [*filled, ("", ""), ("", "")]
    # An export of cards, unlike one of notes, has the front at the top of the back.
    answer = answer.removeprefix(f"{question}\n\n")
    more = "\n\n".join(text for _, text in rest).strip()
    add_row(draft, line, (front, back), (question, answer), more=more)
    if is_reversed and answer and not ANKI_CLOZE.search(question):
        add_row(draft, line, (back, front), (answer, question), more=more)
