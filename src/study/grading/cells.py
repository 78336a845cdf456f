"""Finds a notebook's cells again in the one text that `notebook.py` assembles from them."""

from pathlib import Path

from msgspec import Struct

from study.language import tr

# Each cell follows a line with this, its number and a closing bracket.
CELL_MARK = "# %% ["


class CodePlace(Struct, frozen=True):
    """A line as the learner sees it: in their file, or within a cell of their notebook."""

    line: int
    # From 1, counting Markdown cells too.
    cell: int | None = None

    def __str__(self) -> str:
        if self.cell is None:
            return tr(f"line {self.line}", f"第 {self.line} 行")
        return tr(
            f"cell {self.cell}, line {self.line}", f"第 {self.cell} 个单元格的第 {self.line} 行"
        )


class CodeCell(Struct, frozen=True):
    number: int
    # How many lines of the assembled code come before the cell's first.
    offset: int
    code: str


def cells_of(code: str, path: Path) -> list[CodeCell]:
    """The cells in a notebook's assembled code. Any other file has none."""
    if path.suffix.lower() != ".ipynb":
        return []
    cells, offset = [], 0
    for text in ("\n" + code).split("\n" + CELL_MARK)[1:]:
        number, _, body = text.partition("]\n")
        cells.append(CodeCell(int(number), offset + 1, body))
        offset += text.count("\n") + 1
    return cells


def place_of(code: str, path: Path, line: int) -> CodePlace:
    """Where the learner finds that line of the code that was read from `path`."""
    for cell in reversed(cells_of(code, path)):
        if cell.offset < line:
            return CodePlace(line - cell.offset, cell.number)
    return CodePlace(line)
