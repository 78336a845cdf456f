"""A SQLite connection whose failures reach the learner as plain messages."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from sys import intern
from typing import Any

import msgspec

from study.errors import StudyError
from study.files import cannot_write, create_private
from study.language import tr

Row = tuple[Any, ...]

# A condition on any number of values, which `as_array` packs into the first parameter.
AMONG = "IN (SELECT value FROM json_each(?1))"
_WAIT_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    def __init__(self, path: Path, damaged: Callable[[], StudyError]) -> None:
        self.path = path
        self._damaged = damaged
        try:
            create_private(path)
            self._connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
        except OSError as error:
            raise cannot_write(path, error.strerror or str(error)) from error
        except sqlite3.Error as error:
            raise self._explained(error) from error
        self.close = self._connection.close

    def run(self, sql: str, *values: object) -> list[Row]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def rows(self, sql: str, *values: object) -> Iterator[Row]:
        """Like `run`, for more rows than should be held at once. Equal texts share one copy."""
        try:
            for row in self._connection.execute(sql, values):
                yield tuple([intern(cell) if type(cell) is str else cell for cell in row])
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def value(self, sql: str, *values: object) -> Any:
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except sqlite3.Error as error:
            raise self._explained(error) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once, so that no other process changes what is read inside."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    @contextmanager
    def in_bulk(self, mebibytes: int = 32) -> Iterator[None]:
        """Lets SQLite keep at least so much of a large file in memory for a while."""
        usual = self.value("PRAGMA cache_size")
        self.run(f"PRAGMA cache_size = {min(usual, -1024 * mebibytes)}")
        try:
            yield
        finally:
            self.run(f"PRAGMA cache_size = {usual}")

    def _explained(self, error: sqlite3.Error) -> Exception:
        # Text that is not UTF-8 comes back as an error without a code.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if isinstance(error, sqlite3.ProgrammingError | sqlite3.InterfaceError):
            return error
        if code in _DAMAGE or str(error).startswith(("no such table", "unsupported file format")):
            return self._damaged()
        if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_DBMOVED":
            moved = tr("it was replaced; start study again", "文件已被替换，请重新启动 study")
            return cannot_write(self.path, moved)
        reasons = {
            sqlite3.SQLITE_FULL: tr("the disk is full", "磁盘已满"),
            sqlite3.SQLITE_IOERR: tr("the disk is full or failing", "磁盘已满或出现故障"),
            sqlite3.SQLITE_READONLY: tr("it is read-only", "文件或文件夹是只读的"),
            sqlite3.SQLITE_CANTOPEN: tr(
                "it cannot be opened; is its folder read-only?", "无法打开，文件夹可能是只读的"
            ),
            sqlite3.SQLITE_BUSY: tr("another program has it locked", "它被其他程序锁定了"),
        }
        return cannot_write(self.path, reasons[code]) if code in reasons else error


def as_array(names: Iterable[object]) -> str:
    return msgspec.json.encode(list(names)).decode()
