"""Cuts a table into rows, tells what its columns hold, and makes cards of its cells."""

import csv
import re
import unicodedata
from collections.abc import Iterator

from study.course.chapter_builder import ChapterBuilder
from study.course.conversion.clozes import ANKI_CLOZE, add_anki_clozes
from study.course.conversion.quiz_columns import choice_columns
from study.course.markdown.answer_parts import AnswerParts
from study.course.notes_file import NotesFile

MAX_CELL_CHARACTERS = csv.field_size_limit()
_COLUMNS = {
    "question": "question questions q front prompt term 问题 题目 题干 问 正面",
    "answer": "answer answers a back definition 答案 参考答案 参考答案与条件 回答 答 背面 反面",
    "hint": "hint hints h 提示",
    "explanation": "explanation 解析 答案解析",
}
_ROLES = {name: role for role, names in _COLUMNS.items() for name in names.split()}
_LEVEL = re.compile(r"[一二三四五六七八九]级|[一二三四五六七八九]$")
_WORD = re.compile(r"[a-z]+|[\u4e00-\u9fff]+")
_OCCLUSION = re.compile(r"[\da-f]{32}-(?:ao|oa|aa)-\d++$|\{\{c\d++::image-occlusion:")
_LISTED_LINES = 20
_ASIDE = re.compile(r"\([^()]*\)")


def roles_of(header: list[str]) -> list[str]:
    """Reads "Question", "HINT 2", "二级提示", "Answer (short)" and "问题 / Question" alike."""
    roles = []
    for cell in header:
        name = _ASIDE.sub("", unicodedata.normalize("NFKC", cell).lower())
        meanings = {_ROLES.get(_LEVEL.sub("", word), "") for word in _WORD.findall(name)}
        roles.append(meanings.pop() if len(meanings) == 1 else "")
    for at in choice_columns(header):
        roles[at] = "choice"
    return roles


def rows_of(
    file: NotesFile, lines: list[str], separator: str, start: int
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells, from index `start` on. A stray quote costs only its own row."""
    # Each stray quote has the rest of the file read again.
    rereads_left = 10 * sum(map(len, lines)) + 1_000_000
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        done = 0
        try:
            for cells in reader:
                yield start + done + 1, cells
                done = reader.line_num
            return
        except csv.Error:
            rereads_left -= sum(map(len, lines[start + done : start + reader.line_num]))
            start += done + 1
        if rereads_left < 0:
            file.report(
                start,
                "No row from here on is taken: too many quotation marks are never closed.",
                "未闭合的引号太多，此行及其后各行均未收录。",
            )
            return
        if mended := cells_of(lines[start - 1], separator):
            yield start, mended
        else:
            file.report(
                start,
                "This row is not taken: a quotation mark is never closed, "
                f"or a cell has over {MAX_CELL_CHARACTERS:,} characters.",
                f"此行未收录：引号没有闭合，或单元格超过 {MAX_CELL_CHARACTERS:,} 个字符。",
            )


def without_occlusions(
    file: NotesFile, rows: Iterator[tuple[int, list[str]]]
) -> Iterator[tuple[int, list[str]]]:
    """Leaves out Anki's notes that mask parts of a picture. A deck may have thousands."""
    lines = []
    for line, cells in rows:
        if any(map(_OCCLUSION.match, cells[:4])):
            lines.append(str(line))
        else:
            yield line, cells
    if lines:
        where = ", ".join(lines[:_LISTED_LINES]) + ", …" * (len(lines) > _LISTED_LINES)
        file.report(
            int(lines[0]),
            f"Image occlusions are not taken, since their masks cannot be drawn. "
            f"There are {len(lines):,}, at the lines {where}.",
            f"图片遮挡笔记未收录，因为无法绘制遮罩。共 {len(lines):,} 条，位于第 {where} 行。",
        )


def cells_of(text: str, separator: str) -> list[str]:
    """Reads one line, whose quotes may be typed by hand. It has no cells if one is left open."""
    tight = re.sub(f'" ++(?={re.escape(separator)}|$)', '"', text)
    try:
        return next(csv.reader([tight], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        # Where a quoted cell holds a separator, the row comes out too wide and is reported.
        closed = text.count('"') % 2 == 0 and len(text) <= MAX_CELL_CHARACTERS
        return text.split(separator) if closed else []


def add_row(
    draft: ChapterBuilder,
    line: int,
    written: tuple[str, str],
    shown: tuple[str, str],
    hints: tuple[str, ...] = (),
    more: str = "",
) -> None:
    """The cells as they are `written` identify the card. A cloze's second cell is its extra."""
    question, answer = shown
    if "{{c" in question and ANKI_CLOZE.search(question):
        add_anki_clozes(draft, question, line, hints, f"{answer}\n\n{more}".strip())
    else:
        parts = AnswerParts(answer, more=more) if more else None
        draft.add_card(question, answer, hints, line, wording=written, parts=parts)
