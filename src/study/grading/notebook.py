"""A Jupyter notebook's code cells as one Python file."""

from pathlib import Path

from study.course.code.ipython import as_python
from study.course.code.notebook_json import notebook_in
from study.errors import StudyError
from study.files import decode
from study.grading.cells import CELL_MARK


def notebook_code(data: bytes, path: Path) -> str:
    try:
        cells = notebook_in(decode(data)).cells
    except ValueError as error:
        raise StudyError(
            f"{path} is not a Jupyter notebook ({error}). Save it again from Jupyter.",
            f"{path} 不是有效的 Jupyter 笔记本（{error}）。请在 Jupyter 中重新保存。",
        ) from None
    return "\n\n".join(
        f"{CELL_MARK}{number}]\n{_without_cell_marks(as_python(cell.text))}\n"
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code"
    )


def _without_cell_marks(code: str) -> str:
    return f"\n{code}".replace(f"\n{CELL_MARK}", "\n#  %% [")[1:]
