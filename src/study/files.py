"""Reading a file within a size limit, and writing one whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from study.errors import StudyError
from study.language import tr
from study.text import decode


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise StudyError(tr(f"{path} is not a file.", f"{path} 不是文件。"))
        if path.stat().st_size > limit_mb * 2**20:
            raise StudyError(
                tr(f"{path} is over the {limit_mb} MB limit.", f"{path} 超过 {limit_mb} MB 上限。")
            )
        return path.read_bytes()
    except FileNotFoundError:
        raise StudyError(tr(f"{path} does not exist.", f"{path} 不存在。")) from None
    except OSError as error:
        raise StudyError(
            tr(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")
        ) from error


def read_text(path: Path, limit_mb: int) -> str:
    try:
        return decode(read_bytes(path, limit_mb))
    except UnicodeError:
        raise StudyError(tr(f"{path} is not a text file.", f"{path} 不是文本文件。")) from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place only once all of it is on disk."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                partial.chmod(target.stat().st_mode)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error.strerror or str(error)) from error


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def cannot_write(path: Path, reason: str) -> StudyError:
    return StudyError(
        tr(
            f"Cannot write {path}: {reason}. What was saved before is unharmed.",
            f"无法写入 {path}：{reason}。之前保存的内容不受影响。",
        )
    )
