"""Reading a file within a size limit and in any usual encoding, and writing one safely."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from study.errors import StudyError

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".bmp", ".ico", ".tif", ".tiff"),
)
_PRIVATE_FILE, _PRIVATE_FOLDER = 0o600, 0o700
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
# chardet weighs only the start of its input, and plain ASCII there tells it nothing. Bytes go in
# pairs, so that UTF-16 stays aligned.
_LONG_ASCII = re.compile(rb"(?<=[\x01-\x7f]{16})(?:[\x01-\x7f]{256}|[\x01-\x7f]{2})++")


def check_size(path: Path, size: int, limit_mb: int) -> None:
    if size > limit_mb * 2**20:
        raise StudyError(
            f"{path} is over the {limit_mb} MB limit.", f"{path} 超过 {limit_mb} MB 上限。"
        )


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise StudyError(f"{path} is not a file.", f"{path} 不是文件。")
        check_size(path, path.stat().st_size, limit_mb)
        return path.read_bytes()
    except FileNotFoundError:
        raise StudyError(f"{path} does not exist.", f"{path} 不存在。") from None
    except OSError as error:
        raise StudyError(
            f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。"
        ) from error


def read_text(path: Path, limit_mb: int) -> str:
    try:
        return decode(read_bytes(path, limit_mb))
    except UnicodeError:
        raise StudyError(f"{path} is not a text file.", f"{path} 不是文本文件。") from None


def decode(data: bytes) -> str:
    """The text of a file, without its byte order mark. Raises UnicodeError if it is not text."""
    # Deferred: it takes 26 ms, and most commands read no text file.
    import chardet

    sample = _LONG_ASCII.sub(b"", data)
    guess = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1)
    return data.decode(guess["encoding"] or "utf-8")


def create_private(path: Path) -> None:
    """Makes an empty file, and the folders that it lacks, for the owner alone."""
    for folder in reversed([folder for folder in path.parents if not folder.exists()]):
        folder.mkdir(_PRIVATE_FOLDER, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(_PRIVATE_FILE, exist_ok=False)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place, and its mode, only once all of it is on disk."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        if private:
            create_private(partial)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                partial.chmod(target.stat().st_mode)
            _replace_once_closed(partial, target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error.strerror or str(error)) from error


def _replace_once_closed(new: Path, target: Path) -> None:
    """Waits up to two seconds, since Windows refuses while any program is reading the target."""
    for _ in range(40 if os.name == "nt" else 0):
        with suppress(PermissionError):
            return os.replace(new, target)
        time.sleep(0.05)
    return os.replace(new, target)


def write_text(path: Path, text: str) -> None:
    """Writes one of study's own files. A new one is for the owner alone."""
    with replacing(path, private=True) as file:
        file.write(text.encode())


def cannot_write(path: Path, reason: str) -> StudyError:
    return StudyError(
        f"Cannot write {path}: {reason}. What was saved before is unharmed.",
        f"无法写入 {path}：{reason}。之前保存的内容不受影响。",
    )
