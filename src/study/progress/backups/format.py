"""The backup format: writing the log as one JSON document, and reading and merging one."""

import re
import unicodedata
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
from msgspec import Meta, Raw, Struct

from study.errors import StudyError
from study.files import read_text, replacing
from study.language import tr
from study.progress.batch import Batch, Record
from study.progress.days import read_date_and_time
from study.progress.events import FIRST_YEAR, LAST_YEAR, TYPE_NAMES, KnownEvent
from study.progress.log import Log
from study.ticker import Ticker, silent, stage

FORMAT = "study-backup"
VERSION = 1
LIMIT_MB = 1024
CLOSING = b"\n]}\n"
EDITION = re.compile(rb'(?<="edition": ")\w*')
_PAGE = 20_000
_DEEPEST = 200
# Bytes are searched for a number several times faster than for other bytes.
_NEWLINE = ord("\n")
_NOT_BRACKETS = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[^"\[\]{}]++')


class _Document(Struct):
    format: object = None
    version: object = None
    events: Raw = Raw(b"null")


class _AnyEvent(Struct):
    """What is asked of an event whose type this release does not know, which is kept as it is."""

    id: Annotated[str, Meta(min_length=1)]
    type: str
    at: Annotated[datetime, Meta(tz=True)]


_decode_known = msgspec.json.Decoder(KnownEvent).decode


def opening_of(edition: str = "") -> bytes:
    named = f'"edition": "{edition}", ' if edition else ""
    return f'{{"format": "{FORMAT}", "version": {VERSION}, {named}"events": ['.encode()


def write_backup(
    log: Log, path: Path, tick: Ticker = silent, *, private: bool = False, edition: str = ""
) -> int:
    """Returns the number of events written, one to a line, in the order of the log."""
    with replacing(path, private=private) as file:
        return _write((page.values() for page in log.pages()), log.size(), file, tick, edition)


def write_sorted_backup(log: Log, path: Path, tick: Ticker = silent) -> int:
    """In order of id, so that machines with the same events write the same file."""
    ids: list[str] = []
    bodies: list[bytes] = []
    for page in log.pages():
        ids += page
        bodies += page.values()
        tick(len(ids), 2 * log.size())
    order = sorted(range(len(ids)), key=ids.__getitem__)
    pages = ([bodies[at] for at in order[n : n + _PAGE]] for n in range(0, len(order), _PAGE))
    with replacing(path) as file:
        return _write(pages, len(ids), file, stage(tick, 0.5, 1))


def _write(
    pages: Iterable[Collection[bytes]], size: int, file: BinaryIO, tick: Ticker, edition: str = ""
) -> int:
    written = 0
    file.write(opening_of(edition))
    for page in filter(None, pages):
        file.write((b",\n" if written else b"\n") + b",\n".join(page))
        written += len(page)
        tick(written, size)
    file.write(CLOSING)
    return written


def read_backup(path: Path, tick: Ticker = silent) -> Batch:
    """Every event of a backup, checked. Raises, with the reason, unless all of it is good."""
    return Batch(records_in(path, read_text(path, LIMIT_MB).encode(), tick))


def records_in(
    path: Path, data: bytes, tick: Ticker = silent, but: Container[bytes] = ()
) -> Iterator[Record]:
    """Raises when it comes to a bad event. `but` holds the JSON of events to pass over."""
    events = _events_in(path, data)
    for start in range(0, len(events), _PAGE):
        for body in map(bytes, events[start : start + _PAGE]):
            try:
                if body not in but:
                    yield record_of(body)
            except ValueError as error:
                line = data.count(b"\n", 0, data.find(body)) + 1
                number = list(map(bytes, events)).index(body) + 1
                raise StudyError(
                    f"{path}:{line}: event {number} is not valid: {error}.",
                    f"{path}:{line}：第 {number} 条记录无效：{error}。",
                ) from None
        tick(start, len(events))


def record_of(body: bytes) -> Record:
    """Raises ValueError unless it is an event that can be stored and read back."""
    if _NEWLINE in body:
        body = msgspec.json.format(body, indent=-1)
    if len(body) > 2 * _DEEPEST and _depth(body) > _DEEPEST:
        raise ValueError(tr(f"it is nested over {_DEEPEST} deep", f"嵌套超过 {_DEEPEST} 层"))
    try:
        event = _decode_known(body)
    except msgspec.ValidationError:
        if rewritten := _with_standard_time(body):
            return record_of(rewritten)
        other = msgspec.json.decode(body, type=_AnyEvent)
        # A known type that is merely misspelt would otherwise be kept and never count.
        plain_type = re.sub(r"\W", "", unicodedata.normalize("NFKC", other.type)).lower()
        if plain_type in TYPE_NAMES.values():
            raise
        id, kind, key, at = other.id, other.type, "", other.at
    else:
        id, kind, key, at = event.id, TYPE_NAMES[type(event)], event.key, event.at
    if not FIRST_YEAR <= at.year <= LAST_YEAR:
        raise ValueError(tr("its year is out of range", "年份超出范围"))
    if "\0" in id or "\0" in key:
        raise ValueError(tr("an id holds a NUL character", "id 中含有空字符"))
    return id, kind, key, body


def _with_standard_time(body: bytes) -> bytes | None:
    """The event with its time in RFC 3339, if that is written in another way that `--at` takes."""
    with suppress(ValueError, KeyError):
        fields = msgspec.json.decode(body, type=dict[str, Raw])
        written = msgspec.json.decode(fields["at"], type=str)
        with suppress(msgspec.ValidationError):
            msgspec.convert(written, datetime)
            return None
        day, clock = read_date_and_time(written)
        if clock:
            at = msgspec.convert(datetime.combine(day, clock).isoformat(), datetime)
            return msgspec.json.encode(fields | {"at": at})
    return None


def _depth(body: bytes) -> int:
    brackets = _NOT_BRACKETS.sub(b"", body)
    return max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0)


def _events_in(path: Path, data: bytes) -> list[Raw]:
    foreign = StudyError(f"{path} is not a study backup.", f"{path} 不是 study 的备份文件。")
    try:
        document = msgspec.json.decode(data, type=_Document)
        if document.format != FORMAT or type(document.version) is not int or document.version < 1:
            raise foreign
        if document.version > VERSION:
            raise StudyError(
                f"{path} is a version {document.version} backup, from a newer release. "
                "Upgrade study to read it.",
                f"{path} 是第 {document.version} 版备份，来自更新的版本。请先升级 study。",
            )
        return msgspec.json.decode(document.events, type=list[Raw])
    except (msgspec.ValidationError, RecursionError, UnicodeError):
        raise foreign from None
    except msgspec.DecodeError as error:
        raise (_broken(path, data, error) if FORMAT.encode() in data else foreign) from None


def _broken(path: Path, data: bytes, error: msgspec.DecodeError) -> StudyError:
    if position := re.search(r"\(byte (\d+)\)", str(error)):
        line = data.count(b"\n", 0, int(position[1])) + 1
        return StudyError(
            f"{path}:{line}: the backup is damaged: {error}.",
            f"{path}:{line}：备份已损坏：{error}。",
        )
    return StudyError(
        f"{path} is truncated: it ends before the backup does. Was it copied in full?",
        f"{path} 不完整：文件在备份结束之前就中断了。它是否已完整复制？",
    )


def unseen(log: Log, batch: Batch, path: Path) -> Batch:
    """The events that the log lacks. One id for two different events is refused."""
    known = log.bodies_of(batch.ids)
    if not known and len(set(batch.ids)) == len(batch):
        return batch
    new = []
    for record in batch:
        id, body = record[0], record[3]
        if id not in known:
            known[id] = body
            new.append(record)
        elif known[id] != body and not _same_event(known[id], body):
            raise StudyError(
                f"{path}: the id {id!r} belongs to two different events. Give one a new id.",
                f"{path}：id {id!r} 对应两条不同的记录。请给其中一条换一个 id。",
            )
    return Batch(new)


def _same_event(one: bytes, other: bytes) -> bool:
    """Equal but for spacing, the order of fields or the spelling of a time."""
    for decode in (_decode_known, msgspec.json.decode):
        with suppress(msgspec.ValidationError):
            return bool(decode(one) == decode(other))
    return False


def items_in(batch: Batch) -> list[str]:
    """The ids of the items that the events concern. An event's key may be a fingerprint."""
    one_for_each_key = {group.key: group.bodies[-1] for group in batch.groups if group.key}
    return list(dict.fromkeys(_decode_known(body).item for body in one_for_each_key.values()))


def is_in_log(log: Log, path: Path) -> bool:
    """Whether the file is as `write_backup` wrote it, or cut short, and the log has all of it."""
    with suppress(OSError):
        opening, *lines = path.read_bytes().split(b"\n")
        events = {line.removesuffix(b",") for line in lines[:-1]} - {b"]}"}
        opening = EDITION.sub(b"any", opening)
        is_ours = any(opening_of(edition).startswith(opening) for edition in ("", "any"))
        return is_ours and not events.difference(*(page.values() for page in log.pages()))
    return False
