"""Reading notes into the cache: only the files that have changed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from study.course.model import Card, Chapter, Fault, Item
from study.course.sources import BUILT_IN, Source, find_sources
from study.index.placing import unplace
from study.language import LANGUAGES
from study.progress.database import Database
from study.ticker import Ticker

_encode = msgspec.msgpack.Encoder().encode


class Found(NamedTuple):
    source: Source
    root: str
    # The root's number in the high bits, the source's own in the low ones.
    position: int


class Shelved(NamedTuple):
    """A note as it stood, or stands, in its file."""

    written: str
    item: str | None
    own: bool
    body: bytes


def look_for_notes(added: Sequence[str]) -> tuple[dict[str, Found], list[Fault]]:
    found: dict[str, Found] = {}
    faults = []
    for number, root in enumerate([str(BUILT_IN), *added]):
        sources, missed = find_sources(Path(root))
        faults += missed
        for position, source in enumerate(sources, number << 32):
            found.setdefault(source.path, Found(source, root, position))
    return found, faults


def stale_paths(cache: Database, found: dict[str, Found]) -> list[str]:
    """The sources that have changed, arrived or gone. Those that only moved up are renumbered."""
    stored = {
        row[0]: row[1:] for row in cache.run("SELECT path, stamp, root, position FROM sources")
    }
    stale = [path for path in stored if path not in found]
    for path, (source, root, position) in found.items():
        if path not in stored or stored[path][0] != source.stamp:
            stale.append(path)
        elif stored[path][1:] != (root, position):
            sql = "UPDATE sources SET root = ?, position = ? WHERE path = ?"
            cache.run(sql, root, position, path)
    return stale


def shelved(cache: Database, paths: Iterable[str]) -> dict[str, list[Shelved]]:
    sql = """SELECT written, item, own, notes.en FROM sources CROSS JOIN notes USING (chapter)
             WHERE path = ? ORDER BY ordinal"""
    return {path: [Shelved(*row) for row in cache.run(sql, path)] for path in paths}


def written_in(cache: Database, paths: Iterable[str]) -> list[str]:
    sql = "SELECT written FROM sources CROSS JOIN notes USING (chapter) WHERE path = ?"
    return [written for path in paths for (written,) in cache.run(sql, path)]


def reshelve(cache: Database, paths: Sequence[str], found: dict[str, Found], tick: Ticker) -> None:
    """Replaces the notes of these sources. They have no ids until they are placed."""
    chapters = {}
    for path in paths:
        chapters[path] = cache.value("SELECT chapter FROM sources WHERE path = ?", path)
        unplace(cache, "chapter = ?", chapters[path])
        cache.run("DELETE FROM notes WHERE chapter = ?", chapters[path])
        cache.run("DELETE FROM sources WHERE path = ?", path)
    # Those that were here before go first, so that they keep their chapter ids.
    present = sorted((path for path in paths if path in found), key=lambda p: not chapters[p])
    done, total = 0, sum(found[path].source.size for path in present)
    for path in present:
        tick(done, total)
        size = found[path].source.size
        for share in _shelve(cache, found[path]):
            tick(done + int(size * share), total)
        done += size


def _shelve(cache: Database, found: Found) -> Iterator[float]:
    """Yields the share done now and then, since one file may hold a hundred thousand cards."""
    from study.course.formats.registry import (
        read_chapter,  # Starting with unchanged notes needs no parser.
    )

    source = found.source
    readings = [
        read_chapter(source, language) for language in LANGUAGES[: len(source.languages) or 1]
    ]
    versions = [reading.chapter for reading in readings if reading.chapter]
    faults = list(dict.fromkeys(fault for reading in readings for fault in reading.faults))
    row = source.path, source.stamp, found.root, found.position, _encode(faults) if faults else None
    cache.run("INSERT INTO sources (path, stamp, root, position, faults) VALUES (?,?,?,?,?)", *row)
    if not versions:
        return
    first, second = versions[0], versions[1] if len(versions) > 1 else None
    id = _free_id(cache, first.id)
    cache.run(
        """UPDATE sources SET chapter = ?, rank = ?, title_en = ?, title_zh = ?, en = ?, zh = ?
           WHERE path = ?""",
        id,
        first.order,
        first.title,
        second and second.title,
        _encode(replace(first, id=id, items=())),
        second and _encode(replace(second, id=id, items=())),
        source.path,
    )
    rows = list(_note_rows(id, first, second, own=found.root != str(BUILT_IN)))
    for start in range(0, len(rows), 5000):
        yield 0.5 + 0.5 * start / len(rows)
        cache.run_each(
            """INSERT INTO notes (written, chapter, ordinal, kind, own, named, title_en, title_zh,
                                  words, en, zh) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            rows[start : start + 5000],
        )


def _free_id(cache: Database, wanted: str) -> str:
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    taken = "SELECT 1 FROM sources WHERE chapter = ?"
    return next(name for name in names if not cache.value(taken, name))


def _note_rows(
    chapter: str, first: Chapter, second: Chapter | None, *, own: bool
) -> Iterator[tuple[object, ...]]:
    translations = {item.id: item for item in second.items} if second else {}
    pairs = [(item, translations.pop(item.id, None)) for item in first.items]
    pairs += [(item, None) for item in translations.values()]
    for ordinal, (item, other) in enumerate(pairs):
        yield (
            item.id,
            chapter,
            ordinal,
            "card" if isinstance(item, Card) else "exercise",
            own,
            item.named,
            item.title,
            other and other.title,
            " ".join([*wording_of(item), *(wording_of(other) if other else ())]).casefold(),
            _encode(item),
            other and _encode(other),
        )


def wording_of(item: Item) -> tuple[str, str]:
    return (item.question, item.answer) if isinstance(item, Card) else (item.task, item.title)
