"""Reads Python source: the learner's own file, the starter and the reference."""

import re
import sys
from importlib.util import decode_source
from pathlib import Path

from study.errors import StudyError
from study.files import check_size, decode, read_bytes
from study.language import current_language
from study.patterns import regex

CODE_LIMIT_MB = 1
# A notebook also holds its pictures.
NOTEBOOK_LIMIT_MB = 50

_SHARING = "study.grading.sharing"
_BORROWED = regex(r'^\w+ = borrow\(\s*__file__,\s*"(.+)",?\s*\)\.\w+$', re.MULTILINE)
_DEFINITION = regex(r"^(?:def|class) +(\w+)", re.MULTILINE)
_IMPORT = regex(r"(import|from) [\w.]+[\w., ]*")
_TRANSLATED_COMMENT = regex(r"^([ \t]*# )(en|zh): (.*\n)", re.MULTILINE)


def read_solution(path: Path) -> bytes:
    """The Python source in a .py file, as it was saved, or in a Jupyter notebook's code cells."""
    if path.suffix.lower() == ".ipynb":
        # Deferred: it takes 2 ms, and most solutions are .py files.
        from study.grading.notebook import notebook_code

        code = notebook_code(read_bytes(path, NOTEBOOK_LIMIT_MB), path).encode(errors="replace")
        check_size(path, len(code), CODE_LIMIT_MB)
        return code
    code = read_bytes(path, CODE_LIMIT_MB)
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
            "This is not text. Submit a .py file or a Jupyter notebook.",
            "这不是文本文件。请提交 .py 文件或 Jupyter 笔记本。",
        )
    return text


def starter_code(folder: Path) -> str:
    """The starter. Of its `# en:` and `# zh:` comments, only the current language's remain."""
    return _shown(folder / "starter.py")


def reference_code(folder: Path) -> str:
    """The reference solution, complete in itself."""
    return _shown(folder / "reference.py")


def unwritten_names(starter: str) -> list[str]:
    """The functions and classes that a starter leaves to be written. If it marks none, all."""
    _, *parts = _DEFINITION.split(starter)
    bodies = dict(zip(parts[::2], parts[1::2], strict=True))
    return [name for name in bodies if "NotImplementedError" in bodies[name]] or list(bodies)


def _shown(path: Path) -> str:
    return _TRANSLATED_COMMENT.sub(
        lambda comment: comment[1] + comment[3] if comment[2] == current_language() else "",
        _assembled(path),
    )


def _assembled(path: Path) -> str:
    """The file's text, with each `name = borrow(__file__, "...").name` line replaced by that
    file, and all their imports gathered at the top."""
    lines = _pasted(path.resolve(), set()).splitlines()
    if not any(line.startswith(f"from {_SHARING} ") for line in lines):
        return "\n".join(lines) + "\n"
    imports = {line for line in lines if _IMPORT.fullmatch(line) and _SHARING not in line}
    standard = {line for line in imports if re.split("[ .]", line)[1] in sys.stdlib_module_names}
    groups = [
        "\n".join(sorted(group, key=lambda line: (line.startswith("from"), line)))
        for group in (standard, imports - standard)
    ]
    body = "\n".join(line for line in lines if not _IMPORT.fullmatch(line))
    text = "\n\n".join(groups).strip() + "\n\n\n" + body.strip()
    return re.sub(r"\n{4,}", "\n\n\n", text).strip() + "\n"


def _pasted(path: Path, seen: set[Path]) -> str:
    if path in seen:
        return ""
    seen.add(path)
    return _BORROWED.sub(
        lambda line: f"\n\n{_pasted((path.parent / line[1]).resolve(), seen)}\n\n",
        solution_text(read_solution(path)),
    )
