"""Reads plain text without cards as a chapter to read, finding its headings by their shape."""

import re

from study.course.chapter_builder import ChapterBuilder
from study.course.code.function_exercises import with_functions
from study.course.conversion.pasted_formulas import with_formulas_mended
from study.course.conversion.plain_text import Paragraph, ParagraphKind, joined, paragraphs
from study.course.formats.table import NO_HEADER
from study.course.model import Chapter
from study.course.notes_file import NotesFile

SUFFIXES = (".txt",)
PRIORITY = 0

_ALMOST_A_CARD = re.compile(r"[ \t]*+(?:Q\d{0,3}|(?i:question)|问题?) ?[:：]")
_ENDS_NO_HEADING = tuple("。！？：；，、.!?:;,(（")
_NOT_IN_HEADING = re.compile(r"[=，。；\\{}^$\t]|^[^\w“\"]")
# A row of a table, unlike prose, has no space after its commas or is no sentence.
_SEPARATED = r"[^,]*+,(?! |\d{3}).*|[^,，]{1,40}+[,，][^,，]{1,60}+(?<![.;:!?。！？；：])"
_LIST_NUMBER = re.compile(r"^\d+\. ")


def recognises(file: NotesFile) -> bool:
    return True


def read(file: NotesFile) -> Chapter:
    if file.mostly(r"\S.*\t.*") or file.mostly(_SEPARATED):
        file.report(1, *NO_HEADER)
    lines = with_formulas_mended(file.text.split("\n"))
    draft, title = ChapterBuilder(file), ""
    body: list[Paragraph] = []
    for index, part in enumerate(paragraphs(lines)):
        if _ALMOST_A_CARD.match(lines[part.line]):
            file.report(
                part.line + 1,
                "This looks like a card but is not taken. Begin its lines with Q: and A:.",
                "这一行像卡片，但未收录。请让问题和答案分别顶格以 Q: 和 A: 开头。",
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
    return with_functions(file, draft.chapter(title))


def _is_heading(part: Paragraph, lines: list[str]) -> bool:
    """A short line by itself that is no sentence, above more than a scrap of a formula."""
    line = lines[part.line].rstrip()
    above = lines[part.line - 1] if part.line else ""
    gap, below = [*lines[part.line + 1 : part.line + 3], "", ""][:2]
    scrap = len(below.strip()) < 5 or below[0].isspace()
    return (
        part.kind in (ParagraphKind.PROSE, ParagraphKind.ITEM)
        and not (above.strip() or gap.strip() or scrap)
        and len(line) <= 60
        and (len(line) > 3 or not line.isascii())
        and not (
            line.endswith(_ENDS_NO_HEADING) or line[0].islower() or _NOT_IN_HEADING.search(line)
        )
    )
