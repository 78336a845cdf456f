"""Reads a table of cards, as a spreadsheet saves it in CSV or TSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from study.course.chapter_builder import ChapterBuilder
from study.course.formats.foreign_syntax import TABLE_SIGNS, report_foreign_syntax
from study.course.model import Chapter
from study.course.notes_file import NotesFile
from study.language import Phrase

SUFFIXES = (".csv", ".tsv", ".txt")
PRIORITY = 2

MAX_CELL_CHARACTERS = csv.field_size_limit()
NO_HEADER = Phrase(
    "This table has no header, so it makes no cards. Add a first row that names the columns: "
    "question, answer and, if you like, hint.",
    "表格没有表头，未生成卡片。请在第一行写上列名：问题、答案，以及可选的提示。",
)
_ROWS_ABOVE_HEADER = 50
_SEPARATORS = ",\t;|，；"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*+\n', re.IGNORECASE)
_COLUMNS = {
    "question": "question questions q front prompt term 问题 题目 题干 问 正面",
    "answer": "answer answers a back definition 答案 参考答案 参考答案与条件 回答 答 背面 反面",
    "hint": "hint hints h 提示",
}
_ROLES = {name: role for role, names in _COLUMNS.items() for name in names.split()}
_LEVEL = re.compile(r"[一二三四五六七八九]级|[一二三四五六七八九]$")
_WORD = re.compile(r"[a-z]+|[\u4e00-\u9fff]+")
_ASIDE = re.compile(r"\([^()]*\)")


def read(file: NotesFile) -> Chapter:
    lines = io.StringIO(file.text).readlines()
    separator, header_line, roles = _header(file, lines)
    draft = ChapterBuilder(file)
    width = len(roles)
    question_at, answer_at = roles.index("question"), roles.index("answer")
    hints_at = [index for index, role in enumerate(roles) if role == "hint"]
    header = None
    for line, cells in _rows(file, lines, separator, header_line - 1):
        cells = [cell.strip() for cell in cells] + [""] * (width - len(cells))
        header = header or cells
        if any(cells[width:]):
            file.report(
                line,
                "This row is not taken: it has more cells than the header. "
                f'Put "quotes" around a cell that contains {separator!r}.',
                f'此行未收录：单元格比表头多。含 {separator!r} 的单元格请用 "英文引号" 括起。',
            )
        elif any(cells) and cells != header and "".join(cells) != "```":
            hints = tuple(cells[index] for index in hints_at if cells[index])
            draft.add_card(cells[question_at], cells[answer_at], hints, line)
    report_foreign_syntax(file, (), TABLE_SIGNS)
    return draft.chapter()


def recognises(file: NotesFile) -> bool:
    """Spreadsheets give the name .txt to tables with tabs."""
    rows = (line.split("\t") for line in file.text[:2000].split("\n")[:5])
    return file.suffix != ".txt" or any({"question", "answer"} <= set(_roles(row)) for row in rows)


def _header(file: NotesFile, lines: list[str]) -> tuple[str, int, list[str]]:
    """The separator, line and roles of the first row that names a question and an answer."""
    declared = _SEPARATOR_LINE.match(file.text)
    separators = _SEPARATORS + (declared[1] if declared and declared[1] != '"' else "")
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for number, line in islice(filled, _ROWS_ABOVE_HEADER + 1):
        for separator in separators:
            roles = _roles(_cells(line[:10_000], separator))
            if "question" not in roles or "answer" not in roles:
                continue
            if roles.count("question") > 1 or roles.count("answer") > 1:
                raise file.refusal(
                    number,
                    "Several columns could be the question or the answer. "
                    "Rename all but one of each.",
                    "有多列都像问题列或答案列，请各保留一列，其余改名。",
                )
            return separator, number, roles
    report_foreign_syntax(file, ())
    raise file.refusal(1, *NO_HEADER)


def _roles(header: list[str]) -> list[str]:
    """Reads "Question", "HINT 2", "二级提示", "Answer (short)" and "问题 / Question" alike."""
    roles = []
    for cell in header:
        name = _ASIDE.sub("", unicodedata.normalize("NFKC", cell).lower())
        meanings = {_ROLES.get(_LEVEL.sub("", word), "") for word in _WORD.findall(name)}
        roles.append(meanings.pop() if len(meanings) == 1 else "")
    return roles


def _rows(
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
        if mended := _cells(lines[start - 1], separator):
            yield start, mended
        else:
            file.report(
                start,
                "This row is not taken: a quotation mark is never closed, "
                f"or a cell has over {MAX_CELL_CHARACTERS:,} characters.",
                f"此行未收录：引号没有闭合，或单元格超过 {MAX_CELL_CHARACTERS:,} 个字符。",
            )


def _cells(text: str, separator: str) -> list[str]:
    """Reads one line, whose quotes may be typed by hand. It has no cells if one is left open."""
    tight = re.sub(f'" ++(?={re.escape(separator)}|$)', '"', text)
    try:
        return next(csv.reader([tight], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        # Where a quoted cell holds a separator, the row comes out too wide and is reported.
        closed = text.count('"') % 2 == 0 and len(text) <= MAX_CELL_CHARACTERS
        return text.split(separator) if closed else []
