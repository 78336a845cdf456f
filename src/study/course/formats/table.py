"""Reads a table of cards, as a spreadsheet saves it in CSV or TSV."""

import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from study.course.chapter_builder import ChapterBuilder
from study.course.conversion.clozes import ANKI_CLOZE
from study.course.conversion.inline_html import HTML, cell_without_html
from study.course.conversion.quiz_columns import choice_columns, with_choices
from study.course.conversion.table_rows import (
    add_row,
    cells_of,
    roles_of,
    rows_of,
    without_occlusions,
)
from study.course.model import Chapter
from study.course.notes_file import NotesFile
from study.language import Phrase

SUFFIXES = (".csv", ".tsv", ".txt")
PRIORITY = 2

NO_HEADER = Phrase(
    "This table has no header and may be data, so it makes no cards. Add a first row that names "
    "the columns: question, answer and, if you like, hint.",
    "表格没有表头，也可能只是数据，未生成卡片。请在第一行写上列名：问题、答案，以及可选的提示。",
)
_ROWS_ABOVE_HEADER = 50
_SAMPLED_LINES = 500
_ROWS_PER_TAG = 5
_SEPARATORS = "\t,;|，；"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*+\n', re.IGNORECASE)
_TAGGED_CARD = re.compile(r"^[QqC] ?[:：]", re.MULTILINE)
_SEMICOLON_LINES = re.compile(r"(?:\n*+[^;\n]++;[^;\n]++\n){2,}+\n*+")
_COMMA_ROW = r'(?:"[^"]++"|[^,"]++)(?:(?<=[?？"]),|,(?! |\d{3}))(?:"[^"]++"|[^,]++)'
# A fence around a pasted table, or a comment above an exported one.
_NO_ROW = re.compile(r"```\w*+|# .*+")
_TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|[合总小]计|总和)[:：]?\t\W*+\d[\d\W]*+", re.IGNORECASE
)
_LETTER = re.compile(r"[^\W\d_]")
# What a list of words calls its two columns.
_COLUMN_NAME = re.compile(
    "words?|meanings?|translations?|terms?|definitions?|concepts?|descriptions?|english|chinese"
    "|french|german|spanish|italian|portuguese|russian|japanese|korean"
    "|单词|词语|释义|意思|翻译|英文|英语|中文|术语|概念|定义|解释",
    re.IGNORECASE,
)


class _Layout(NamedTuple):
    separator: str
    # The header's line, or the line above the first row.
    line: int
    roles: list[str]
    has_header: bool = True


def recognises(file: NotesFile) -> bool:
    """Spreadsheets give the name .txt to tables with tabs, and people to any table."""
    if file.suffix != ".txt":
        return True
    lines = [line for line in file.text[:2000].split("\n") if line.strip()][:5]
    # A header with bars is Markdown's table.
    rows = (cells_of(line, each) for line in lines for each in _SEPARATORS.replace("|", ""))
    if any({"question", "answer"} <= set(roles_of(row)) for row in rows):
        return True
    # Prose has semicolons too, but not one in every line.
    is_list = _SEMICOLON_LINES.fullmatch(file.text[:20_000].rpartition("\n")[0] + "\n")
    separators = "\t" * ("\t" in file.text) + ";" * bool(is_list)
    # Verse has one comma in each line too, but neither asks nor does without the space after it.
    separators += "," * file.mostly(_COMMA_ROW) + "，" * file.mostly(r"[^，]++(?<=？)，.+")
    return bool(separators and not _TAGGED_CARD.search(file.text) and _guess(file, separators))


def read(file: NotesFile) -> Chapter:
    lines = io.StringIO(file.text).readlines()
    layout = _header(file, lines) or _guess(file, _separators(file))
    if not layout:
        raise file.refusal(1, *NO_HEADER)
    separator, roles, draft = layout.separator, layout.roles, ChapterBuilder(file)
    width = len(roles)
    question_at, answer_at = roles.index("question"), roles.index("answer")
    hints_at = [index for index, role in enumerate(roles) if role == "hint"]
    explained_at = [index for index, role in enumerate(roles) if role == "explanation"]
    labels = (
        choice_columns(cells_of(lines[layout.line - 1], separator)) if "choice" in roles else {}
    )
    first_shown: dict[tuple[str, str], tuple[str, str]] = {}
    header: list[str] | None = None if layout.has_header else []
    has_html = any(sign in file.text for sign in "<&") and bool(HTML.search(file.text))
    rows = rows_of(file, lines, separator, layout.line - layout.has_header)
    for line, cells in rows if layout.has_header else without_occlusions(file, rows):
        cells = [cell.strip() for cell in cells] + [""] * (width - len(cells))
        header = cells if header is None else header
        if any(cells[width:]):
            file.report(
                line,
                "This row is not taken: it has more cells than the table has columns. "
                f'Put "quotes" around a cell that contains {separator!r}.',
                f'此行未收录：单元格比列数多。含 {separator!r} 的单元格请用 "英文引号" 括起。',
            )
        elif _TOTAL.fullmatch(f"{cells[question_at]}\t{cells[answer_at]}"):
            file.report(
                line,
                "This row is not taken: it looks like a spreadsheet's total. "
                "If it is a card, word it as a question.",
                "此行未收录：它像是表格的合计行。如果它是卡片，请改写成问句。",
            )
        elif any(cells) and cells != header and (cells[answer_at] or "```" not in cells[0]):
            if not layout.has_header:  # Anki's older exports have empty fields, and then the tags
                cells[answer_at] = next(filter(None, cells[answer_at:-1]), cells[answer_at])
            written = cells[question_at], cells[answer_at]
            cells = list(map(cell_without_html, cells)) if has_html else cells
            hints = tuple([cells[index] for index in hints_at if cells[index]])
            shown = cells[question_at], cells[answer_at]
            if labels:
                shown = with_choices(*shown, {label: cells[at] for at, label in labels.items()})
                # Many rows may ask "Which is true?" and answer "B".
                written = written if first_shown.setdefault(written, shown) == shown else shown
            more = "\n\n".join([cells[index] for index in explained_at]).strip()
            add_row(draft, line, written, shown, hints, more)
    return draft.chapter()


def _separators(file: NotesFile) -> str:
    declared = _SEPARATOR_LINE.match(file.text)
    return (declared[1] if declared and declared[1] != '"' else "") + _SEPARATORS


def _header(file: NotesFile, lines: list[str]) -> _Layout | None:
    """The layout from the first row that names a question and an answer."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for number, line in islice(filled, _ROWS_ABOVE_HEADER + 1):
        for separator in _separators(file):
            roles = roles_of(cells_of(line[:10_000], separator))
            if "question" not in roles or "answer" not in roles:
                continue
            if roles.count("question") > 1 or roles.count("answer") > 1:
                raise file.refusal(
                    number,
                    "Several columns could be the question or the answer. "
                    "Rename all but one of each.",
                    "有多列都像问题列或答案列，请各保留一列，其余改名。",
                )
            return _Layout(separator, number, roles)
    return None


def _guess(file: NotesFile, separators: str) -> _Layout | None:
    """The layout of a table without a header, if its first two columns look like cards."""
    lines = list(islice(io.StringIO(file.text), _SAMPLED_LINES))
    start, quiet = bool(_SEPARATOR_LINE.match(file.text)), file.excerpt("", 0, quiet=True)
    for separator in separators:
        found = {
            line: [cell.strip() for cell in cells]
            for line, cells in rows_of(quiet, lines, separator, start)
            if "".join(cells).strip() and not (_NO_ROW.fullmatch(cells[0]) and not any(cells[1:]))
        }
        rows = {line: cells for line, cells in found.items() if sum(map(bool, cells)) > 1}
        if 2 * len(rows) <= len(found):
            continue
        columns = sorted({at for cells in rows.values() for at, cell in enumerate(cells) if cell})
        filled = [[cell for cell in cells if cell] for cells in rows.values()]
        is_tagged = _has_tags(filled)
        is_named = all(map(_COLUMN_NAME.fullmatch, filled[0][:2]))
        if is_named or _are_cards(
            [row[:2] if is_tagged and len(row) == 3 else row for row in filled]
        ):
            widths = Counter(map(len, rows.values()))
            # A tab is never part of a sentence, as a comma is.
            width = max(widths) if separator == "\t" else widths.most_common(1)[0][0]
            roles = [""] * max(width, columns[1 + is_tagged] + 1)
            roles[columns[0]], roles[columns[1]] = "question", "answer"
            if is_named:
                return _Layout(separator, min(rows), roles)
            return _Layout(separator, start, roles, has_header=False)
    return None


def _has_tags(rows: list[list[str]]) -> bool:
    """A list of words may sort them in a third column. Data there has names in the first two."""
    tags = Counter(row[2] for row in rows if len(row) == 3)
    names = sum(row[0].istitle() and row[1].istitle() for row in rows)
    repeat = 0 < _ROWS_PER_TAG * len(tags) <= tags.total()
    return repeat and all(map(_LETTER.search, tags)) and 2 * names < len(rows)


def _are_cards(rows: list[list[str]]) -> bool:
    """Data has more columns, numbers or a few labels that repeat, and it asks no questions."""
    asking = sum(len(row) < 4 and row[0].endswith(("?", "？")) for row in rows)
    from_anki = sum(bool(HTML.search(row[0] + row[1]) or ANKI_CLOZE.search(row[0])) for row in rows)
    worded = sum(len(row) == 2 and all(map(_LETTER.search, row)) for row in rows)
    varied = all(2 * len({row[at] for row in rows}) > len(rows) for at in (0, 1))
    return 3 * asking > len(rows) or (varied and 2 * max(worded, 3 * from_anki) > len(rows))
