"""Writes a small working chapter for `study new`, from the template in the package."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from study.course.markdown.naming import slug
from study.errors import StudyError
from study.files import cannot_write
from study.language import current_language
from study.text import printable

_TEMPLATE = Path(__file__).parents[2] / "chapter_template"
_MARKUP = re.compile(r"[\\`*_~$<>{}]")


def write_chapter(folder: Path) -> None:
    """The folder may exist if it is empty. After a failure it is as it was."""
    try:
        existed = folder.exists()
        if existed and (not folder.is_dir() or any(folder.iterdir())):
            raise StudyError(
                f"{folder} already exists. Choose another name, or an empty folder.",
                f"{folder} 已存在。请换一个名字，或指定一个空文件夹。",
            )
        try:
            _copy_template(folder)
        except BaseException:
            _clear(folder, keep_folder=existed)
            raise
    except OSError as error:
        raise cannot_write(folder, error.strerror or str(error)) from error


def _copy_template(folder: Path) -> None:
    """Writes the template's files in the current language, named and titled after the folder."""
    title = " ".join(printable(folder.name).split())
    fills = {"CHAPTER-ID": slug(title), "CHAPTER-TITLE": _MARKUP.sub(r"\\\g<0>", title)}

    def filled(text: str) -> str:
        return re.sub("|".join(fills), lambda blank: fills[blank[0]], text)

    language = f".{current_language()}"
    patterns = f"*{language}.*", "*.py", "checks.toml"
    for path in (path for pattern in patterns for path in _TEMPLATE.rglob(pattern)):
        name = path.relative_to(_TEMPLATE).as_posix().replace(language, "")
        copy = folder / filled(name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")


def _clear(folder: Path, keep_folder: bool) -> None:
    # An empty folder that was there may be the one that the learner's shell stands in.
    with suppress(OSError):
        for path in folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        if not keep_folder:
            folder.rmdir()
