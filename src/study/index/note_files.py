"""Reads into the cache the notes files that have changed, and no others."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from study.course.model import Card, Chapter, Exercise, Fault, Item, fingerprint, wording_of
from study.course.sources import BUILT_IN, Source, find_sources, may_be_software
from study.index.placement import DETACH_NOTES
from study.language import LANGUAGES
from study.machine import Machine, is_under
from study.progress.database import Database, Row
from study.ticker import Ticker

_encode = msgspec.msgpack.Encoder().encode
_ROWS_BETWEEN_TICKS = 5000
_NOTES_IN_A_BATCH = 5000
_BYTES_WORTH_SHARING = 4_000_000
# A source's chapter in each of its languages, and its faults.
_Versions = tuple[list[Chapter], list[Fault]]
# Most notes keep the id, the history and the key that they are given here. The history is that of
# the wording, unless the log has one under the note's own id, as it has for a card from Anki.
_STORE_NOTE = """INSERT INTO notes VALUES (
    NULL, ?1, coalesce((SELECT ?1 FROM items WHERE ?1 <> ?2 AND history = ?1 AND in_log), ?2),
    ?2, ?1, ?2, NULL, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)"""


class FoundSource(NamedTuple):
    source: Source
    # The added path that it is under.
    root: str
    # The root's number in the high bits, the source's own in the low ones.
    position: int
    # The id that its chapter was given before, because another had the one that it wanted.
    numbered_id: str | None
    # The learner agreed that its functions become exercises.
    practised: bool


class NoteChanges(Struct):
    """What is needed to place notes again after some files were reread, a few thousand notes."""

    # The ids, fingerprints and histories of the notes that those files held before.
    names: set[str] = set()
    files: set[str] = set()
    # The fingerprints that those files did not hold before.
    arrived: set[str] = set()
    size: int = 0


def look_for_notes(machine: Machine) -> tuple[dict[str, FoundSource], list[Fault]]:
    """The sources in the course and under the added paths, and what could not be looked at."""
    found: dict[str, FoundSource] = {}
    faults = []
    for number, root in enumerate([str(BUILT_IN), *machine.notes]):
        sources, missed = find_sources(Path(root))
        faults += missed
        for position, source in enumerate(sources, number << 32):
            path = source.path
            if machine.questions_in and is_under(path, machine.questions_in):
                source = source.taking_questions(topics=is_under(path, machine.topics_in))
            chosen = machine.numbered_chapters.get(path), machine.practises(path)
            found.setdefault(path, FoundSource(source, root, position, *chosen))
    return found, faults


@contextmanager
def rereading(
    cache: Database, found: Mapping[str, FoundSource] | None
) -> Iterator[Callable[[Ticker], list[NoteChanges]]]:
    """Gives the function that stores the changed sources. Large ones are being read meanwhile."""
    if found is None or not (stale := _stale_paths(cache, found)):
        yield lambda tick: []
        return
    # Deferred: it takes 5 ms, and most starts find no change.
    from study.second_process import shared

    present = {path: found[path] for path in stale if path in found}
    is_large = sum(each.source.size for each in present.values()) > _BYTES_WORTH_SHARING
    with shared([partial(_read, each) for each in present.values()], worthwhile=is_large) as jobs:
        yield partial(_reread, cache, found, stale, dict(zip(present, jobs, strict=True)))


def _reread(
    cache: Database,
    found: Mapping[str, FoundSource],
    stale: list[str],
    readers: Mapping[str, Callable[[], _Versions]],
    tick: Ticker,
) -> list[NoteChanges]:
    """The notes that it stores have no history until they are placed, one batch at a time."""
    batches, before, names = [NoteChanges()], {}, {}
    for path in stale:
        before[path] = chapter = cache.value("SELECT chapter FROM sources WHERE path = ?", path)
        sql = "SELECT written, fingerprint, history FROM notes WHERE chapter = ?"
        names[path] = {name for row in cache.rows(sql, chapter) for name in row if name}
        if chapter:
            cache.run(f"{DETACH_NOTES} WHERE chapter = ?", chapter)
            cache.run("DELETE FROM notes WHERE chapter = ?", chapter)
        cache.run("DELETE FROM sources WHERE path = ?", path)
    # Those that had a chapter id before go first, so that they keep it, and a.md before a.ipynb.
    present = [found[path] for path in stale if path in found]
    present.sort(key=lambda each: may_be_software(each.source.path))
    present.sort(key=lambda each: not (before[each.source.path] or each.numbered_id))
    done, total = 0, sum(each.source.size for each in present)
    known = set[str]().union(*names.values())
    for each in present:
        tick(done, total)
        if batches[-1].size >= _NOTES_IN_A_BATCH:
            batches.append(NoteChanges())
        changes = batches[-1]
        changes.names.update(names.pop(each.source.path))
        changes.files.add(fingerprint(each.source.path, ""))
        size, rows, families = _store_chapter(cache, each, *readers[each.source.path]())
        for start in range(0, size, _ROWS_BETWEEN_TICKS):
            tick(done + each.source.size * (size + start) // (2 * size), total)
            some = list(islice(rows, _ROWS_BETWEEN_TICKS))
            cache.run_each(_STORE_NOTE, some)
            changes.arrived.update(row[1] for row in some if row[1] not in known)
        cache.run_each("UPDATE notes SET family = ? WHERE chapter = ? AND ordinal = ?", families)
        changes.size += size
        done += each.source.size
    batches[-1].names.update(*names.values())
    return batches


def side_hash(text: str) -> int:
    """Finds the notes with a given question or answer without decoding them."""
    return crc32(text.casefold().encode())


def _stale_paths(cache: Database, found: Mapping[str, FoundSource]) -> list[str]:
    """The sources that have changed, arrived or gone. Those that only moved up are renumbered."""
    rows = cache.run("SELECT path, stamp, practised, root, position FROM sources")
    stored = {row[0]: row[1:] for row in rows}
    stale = [path for path in stored if path not in found]
    for path, (source, root, position, _, practised) in found.items():
        # `practised` is stored only for notes with functions, since no others depend on it.
        if stored.get(path, ())[:2] not in ((source.stamp, None), (source.stamp, practised)):
            stale.append(path)
        elif stored[path][2:] != (root, position):
            sql = "UPDATE sources SET root = ?, position = ? WHERE path = ?"
            cache.run(sql, root, position, path)
    return stale


def _read(found: FoundSource) -> _Versions:
    # The parsers take about 20 ms to import, and a start with unchanged notes needs none.
    from study.course.formats.registry import read_chapter

    source = replace(found.source, is_checked=found.root == str(BUILT_IN))
    languages = LANGUAGES[: len(source.languages) or 1]
    readings = [read_chapter(source, language) for language in languages]
    versions = [reading.chapter for reading in readings if reading.chapter]
    faults = list(dict.fromkeys(fault for reading in readings for fault in reading.faults))
    return versions, faults


def _store_chapter(
    cache: Database, found: FoundSource, versions: list[Chapter], faults: list[Fault]
) -> tuple[int, Iterator[Row], list[Row]]:
    """Stores a source. Returns how many notes it has, their rows and their families'."""
    # Deferred, like the parsers that it loads.
    from study.course.siblings import sibling_groups

    source, built_in = found.source, found.root == str(BUILT_IN)
    cache.run(
        "INSERT INTO sources (path, file, stamp, root, position, faults) VALUES (?,?,?,?,?,?)",
        *(source.path, fingerprint(source.path, ""), source.stamp, found.root, found.position),
        _encode(faults) if faults else None,
    )
    if not versions:
        return 0, iter(()), []
    if functions := sum(map(_is_function, versions[0].items)):
        sql = "UPDATE sources SET functions = ?, practised = ? WHERE path = ?"
        cache.run(sql, functions, found.practised, source.path)
        if not found.practised:
            versions = list(map(_without_functions, versions))
    first, second = versions[0], versions[1] if len(versions) > 1 else None
    id = _free_id(cache, first.id, found.numbered_id)
    cache.run(
        """UPDATE sources SET chapter = ?, numbered = ?, rank = ?, title_en = ?, title_zh = ?,
                              en = ?, zh = ? WHERE path = ?""",
        *(id, id != first.id, first.order, first.title, second and second.title),
        _encode(first.without_items(id)),
        second and _encode(second.without_items(id)),
        source.path,
    )
    groups = sibling_groups(first.items)
    families = [(f"{id} {group[0]}", id, at) for group in groups for at in group]
    pairs = _with_translations(first.with_id(id), second)
    return len(pairs), _note_rows(id, pairs, built_in=built_in), families


def _is_function(item: Item) -> bool:
    return isinstance(item, Exercise) and item.from_memory


def _without_functions(chapter: Chapter) -> Chapter:
    """Drops each function's exercise. A page's own task stays, to be answered in prose."""
    items = (
        replace(item, functions=(), reflection=None)
        if isinstance(item, Exercise) and item.functions
        else item
        for item in chapter.items
        if not _is_function(item)
    )
    return replace(chapter, items=tuple(items))


def _free_id(cache: Database, wanted: str, earlier: str | None) -> str:
    taken = "SELECT 1 FROM sources WHERE chapter = ?"
    if earlier and earlier.rpartition("-")[0] == wanted and not cache.value(taken, earlier):
        return earlier
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not cache.value(taken, name))


def _with_translations(first: Chapter, second: Chapter | None) -> list[tuple[Item, Item | None]]:
    # Of two items with one id, the first is paired with the first.
    translations = {item.id: item for item in reversed(second.items)} if second else {}
    pairs = [(item, translations.pop(item.id, None)) for item in first.items]
    return pairs + [(item, None) for item in translations.values()]


def _note_rows(
    chapter: str, pairs: list[tuple[Item, Item | None]], *, built_in: bool
) -> Iterator[Row]:
    for ordinal, (item, other) in enumerate(pairs):
        wording = wording_of(item)
        tags = [f"#{tag}" for tag in item.tags] if isinstance(item, Card) else []
        yield (
            item.id,
            fingerprint(*wording) if item.named and not built_in else item.id,
            chapter,
            ordinal,
            "card" if isinstance(item, Card) else "exercise",
            item.named,
            *map(side_hash, wording),
            item.title,
            other and other.title,
            " ".join([*wording, *(wording_of(other) if other else ()), *tags]).casefold(),
            _encode(item),
            other and _encode(other),
        )
