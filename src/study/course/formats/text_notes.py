"""A .txt file as a chapter: a saved page, a table, cards, or just something to read."""

import re

from study.course.chapter_builder import ChapterBuilder
from study.course.formats.deck import read_deck
from study.course.formats.pasted_formulas import with_formulas_mended
from study.course.formats.plain_text import Paragraph, joined, paragraphs
from study.course.formats.saved_page import is_saved_page, read_saved_page
from study.course.formats.table import is_tab_table, read_table
from study.course.model import Chapter
from study.course.notes_file import NotesFile
from study.language import tr

# "C: the inverse of the penalty" explains a parameter. Only brackets make it a card.
_CARD = re.compile(
    r"^(?:[QqＱｑ] ?[:：]|[CcＣ] ?[:：][^\n\[]*+\[[^\n\]]++\])|[?？] ?::", re.MULTILINE
)
_ALMOST_A_CARD = re.compile(r"[ \t]*+(?:Q\d{0,3}|(?i:question)|问题?) ?[:：]")
_ENDS_NO_HEADING = tuple("。！？：；，、.!?:;,(（")
_NOT_IN_HEADING = re.compile(r"[=，。；\\{}^$\t]|^[^\w“\"]")
_LIST_NUMBER = re.compile(r"^\d+\. ")


def read_text(file: NotesFile) -> Chapter:
    if is_saved_page(file.text):
        return read_saved_page(file)
    if is_tab_table(file.text):
        return read_table(file)
    if _CARD.search(file.text):
        return read_deck(file)
    return _read_prose(file)


def _read_prose(file: NotesFile) -> Chapter:
    lines = with_formulas_mended(file.text.split("\n"))
    draft, title = ChapterBuilder(file), ""
    body: list[Paragraph] = []
    for index, part in enumerate(paragraphs(lines)):
        if _ALMOST_A_CARD.match(lines[part.line]):
            file.report(
                part.line + 1,
                tr(
                    "This looks like a card but is not taken. Begin its lines with Q: and A:.",
                    "这一行像卡片，但未收录。请让问题和答案分别顶格以 Q: 和 A: 开头。",
                ),
            )
        if not _is_heading(part, lines):
            body.append(part)
        elif index == 0:
            title = part.markdown
        else:
            draft.add_prose(joined(body))
            body = []
            draft.open_section(_LIST_NUMBER.sub("", part.markdown), 2, part.line + 1)
    draft.add_prose(joined(body))
    return draft.chapter(title)


def _is_heading(part: Paragraph, lines: list[str]) -> bool:
    """A short line by itself that is no sentence, above more than a scrap of a formula."""
    line = lines[part.line].rstrip()
    above = lines[part.line - 1] if part.line else ""
    gap, below = [*lines[part.line + 1 : part.line + 3], "", ""][:2]
    scrap = len(below.strip()) < 5 or below[0].isspace()
    return (
        part.kind in ("prose", "item")
        and not (above.strip() or gap.strip() or scrap)
        and len(line) <= 60
        and (len(line) > 3 or not line.isascii())
        and not (
            line.endswith(_ENDS_NO_HEADING) or line[0].islower() or _NOT_IN_HEADING.search(line)
        )
    )
