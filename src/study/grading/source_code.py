"""Python source as the learner meets it: their own file, the starter and the reference."""

import re
from importlib.util import decode_source
from pathlib import Path

from study.errors import StudyError
from study.grading.sharing import assemble
from study.language import current_language, tr
from study.text import decode

MEGABYTE = 1 << 20
CODE_LIMIT = MEGABYTE
# A notebook also holds its pictures.
NOTEBOOK_LIMIT = 50 * MEGABYTE

_TRANSLATED_COMMENT = re.compile(r"^([ \t]*# )(en|zh): (.*\n)", re.MULTILINE)


def read_solution(path: Path) -> bytes:
    """The Python source in a .py file, as it was saved, or in a Jupyter notebook's code cells."""
    if path.suffix.lower() == ".ipynb":
        from study.grading.notebook import notebook_code

        code = notebook_code(_read(path, NOTEBOOK_LIMIT), path).encode(errors="replace")
        return _within(CODE_LIMIT, code, path)
    code = _read(path, CODE_LIMIT)
    try:
        solution_text(code)
    except StudyError as error:
        raise StudyError(f"{path}: {error}") from None
    return code


def solution_text(code: bytes) -> str:
    """Source as text, with \\n line ends. Python's own rules come first: they honour `coding:`."""
    try:
        text = decode_source(code)
    except (SyntaxError, UnicodeError, LookupError):
        try:
            text = decode(code).replace("\r\n", "\n")
        except UnicodeError:
            text = None
    if text is None or "\0" in text:
        raise StudyError(
            tr(
                "This is not text. Submit a .py file or a Jupyter notebook.",
                "这不是文本文件。请提交 .py 文件或 Jupyter 笔记本。",
            )
        )
    return text


def starter_code(folder: Path) -> str:
    """The starter. Of its `# en:` and `# zh:` comments, only the current language's remain."""
    return _shown(folder / "starter.py")


def reference_code(folder: Path) -> str:
    """The reference solution, complete in itself."""
    return _shown(folder / "reference.py")


def _shown(path: Path) -> str:
    try:
        code = assemble(path)
    except OSError as error:
        raise _unreadable(Path(error.filename or path), error) from None
    except UnicodeError:
        raise StudyError(tr(f"Save {path} as UTF-8.", f"请把 {path} 另存为 UTF-8。")) from None
    return _TRANSLATED_COMMENT.sub(
        lambda comment: comment[1] + comment[3] if comment[2] == current_language() else "", code
    )


def _read(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            return _within(limit, file.read(limit + 1), path)
    except OSError as error:
        raise _unreadable(path, error) from None


def _within(limit: int, data: bytes, path: Path) -> bytes:
    if len(data) > limit:
        size = limit // MEGABYTE
        raise StudyError(
            tr(
                f"{path} is too large for a solution: the limit is {size} MB.",
                f"{path} 太大，无法提交：上限是 {size} MB。",
            )
        )
    return data


def _unreadable(path: Path, error: OSError) -> StudyError:
    if isinstance(error, FileNotFoundError):
        return StudyError(tr(f"There is no file {path}.", f"找不到文件 {path}。"))
    return StudyError(
        tr(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")
    )
