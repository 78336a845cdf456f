"""Opens an image file in the system's viewer. Notes cannot make it open anything else."""

import os
import re
import shutil
import sys
from io import BytesIO
from pathlib import Path
from subprocess import DEVNULL, Popen
from threading import Thread

from study.errors import StudyError
from study.files import IMAGE_SUFFIXES, read_bytes, read_text
from study.render.images.decoding import decoded

_LIMIT_MB = 100
# A browser is the usual viewer of SVG, and would run its scripts and fetch what it refers to.
_ACTIVE_SVG = re.compile(
    r"""<(?:\w+:)?(?:script|foreignObject|set|animate)\b | <!ENTITY | <\?xml-stylesheet | @import
      | \son\w++\s*= | (?:(?:href|src)\s*+=|url\()[\s"']*+(?!\#|data:(?:image/(?!svg)|font/))
      | xmlns(?::\w++)?\s*+=\s*+["'][^"']*(?:xhtml|&) | image-set | \\""",
    re.IGNORECASE | re.VERBOSE,
)


def open_image(path: Path) -> None:
    """Opens the image in the system's viewer, and does not wait for it."""
    file = Path(os.path.realpath(path))
    if not _is_image(file):
        raise StudyError(
            f"{path} was not opened: it is not an image, or it has scripts or links in it.",
            f"未打开 {path}：它不是图片，或其中含有脚本、外部链接。",
        )
    if sys.platform == "win32":
        os.startfile(file)
    elif viewer := _viewer():
        process = Popen(
            [viewer, file], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
        )
        Thread(target=process.wait, daemon=True).start()
    else:
        raise StudyError(
            f"There is no desktop here to show the image on. It is {file}",
            f"这里没有可以显示图片的桌面环境。图片位于 {file}",
        )


def _is_image(file: Path) -> bool:
    """Whether both its content and its name, which decides the viewer, are an image's."""
    if file.suffix.lower() == ".svg":
        text = read_text(file, _LIMIT_MB).lstrip()
        return text.startswith("<") and "<svg" in text and not _ACTIVE_SVG.search(text)
    is_named_so = file.suffix.lower() in IMAGE_SUFFIXES
    return is_named_so and decoded(BytesIO(read_bytes(file, _LIMIT_MB))) is not None


def _viewer() -> str | None:
    if sys.platform == "darwin":
        return shutil.which("open")
    has_desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return shutil.which("wslview") or (shutil.which("xdg-open") if has_desktop else None)
