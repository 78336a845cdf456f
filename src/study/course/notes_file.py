"""One file of notes as text, and the faults found in it."""

import re
import stat
from pathlib import Path

from study.course.model import Fault, Place
from study.course.sources import why_unreadable
from study.language import tr
from study.text import decode, printable

MAX_FILE_MEGABYTES = 64
MAX_FAULTS = 1000

# Two spaces at the end of a line are Markdown's line break. One means nothing.
_STRAY_SPACE = re.compile(" \n(?<!  \n)")


class Refusal(Exception):
    """A whole file cannot be used."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.fault = Fault(place, message)


class NotesFile:
    """Its text has Unix line ends, and nothing in it can steer a terminal."""

    def __init__(self, path: Path, faults: list[Fault]) -> None:
        self.path = str(path)
        self.stem = printable(path.stem)
        self.text = _read(path)
        self._faults = faults
        self._reported = 0

    def report(self, line: int, message: str) -> None:
        self._faults.append(Fault(Place(self.path, line), message))
        self._reported += 1
        if self._reported >= MAX_FAULTS:
            raise self.refusal(
                0,
                tr(
                    f"After {MAX_FAULTS:,} faults, none of this file was taken.",
                    f"问题已达 {MAX_FAULTS:,} 处，整个文件未收录。",
                ),
            )

    def refusal(self, line: int, message: str) -> Refusal:
        return Refusal(Place(self.path, line), message)


def _cleaned(text: str) -> str:
    # Files joined end to end have byte order marks in the middle, and pasted text no-break spaces.
    for found, meant in (("\r\n", "\n"), ("\r", "\n"), ("\ufeff", ""), ("\xa0", " ")):
        text = text.replace(found, meant)
    return printable(_STRAY_SPACE.sub("\n", text))


def _read(path: Path) -> str:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            message = tr("This is not an ordinary file.", "这不是普通文件。")
        elif status.st_size > MAX_FILE_MEGABYTES * 2**20:
            message = tr(
                f"The file is larger than {MAX_FILE_MEGABYTES} MB: split it.",
                f"文件超过 {MAX_FILE_MEGABYTES} MB，请拆分。",
            )
        else:
            return _cleaned(decode(path.read_bytes()))
    except OSError as error:
        message = why_unreadable(error)
    except UnicodeError:
        message = tr(
            "This is not text in a known encoding: save it as UTF-8.",
            "无法识别文本编码，请另存为 UTF-8。",
        )
    raise Refusal(Place(str(path)), message)
