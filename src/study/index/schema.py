"""The second database, which holds only what can be worked out again from the log and the notes.

`items` has a row for each id that the notes or the log know. The catalogue fills its first columns
and the ledger the rest, so that the queue is a query on one narrow table at any size.
"""

from contextlib import suppress
from pathlib import Path
from zlib import crc32

from study.errors import StudyError
from study.home import clear_cache
from study.language import tr
from study.progress.database import Database

# Raise this whenever a parser or the scheduler would derive something else: the file is rebuilt.
_VERSION = 1
_SCHEMA = (
    """CREATE TABLE items (
        id TEXT PRIMARY KEY,
        note INTEGER, chapter TEXT, ordinal INTEGER, kind TEXT,
        rating TEXT, due INTEGER, reviews INTEGER NOT NULL DEFAULT 0,
        first_day INTEGER, last_day INTEGER, stability REAL, lapses INTEGER NOT NULL DEFAULT 0,
        recent TEXT NOT NULL DEFAULT '', suspended INTEGER NOT NULL DEFAULT 0, called INTEGER
    ) WITHOUT ROWID""",
    "CREATE INDEX by_chapter ON items (chapter, rating, ordinal, suspended)",
    "CREATE INDEX by_due ON items (kind, suspended, due)",
    "CREATE INDEX by_last_day ON items (last_day)",
    "CREATE INDEX called ON items (called) WHERE called IS NOT NULL",
    """CREATE TABLE days (
        day INTEGER PRIMARY KEY, ratings INTEGER, tested INTEGER, recalled INTEGER,
        timed INTEGER, seconds REAL
    )""",
    "CREATE TABLE replayed (place INTEGER, event TEXT, rules TEXT)",
    """CREATE TABLE sources (
        path TEXT PRIMARY KEY, stamp TEXT, chapter TEXT UNIQUE, root TEXT, position INTEGER,
        rank INTEGER, title_en TEXT, title_zh TEXT, faults BLOB, en BLOB, zh BLOB
    )""",
    """CREATE TABLE notes (
        note INTEGER PRIMARY KEY, written TEXT, item TEXT, chapter TEXT, ordinal INTEGER,
        kind TEXT, own INTEGER, named INTEGER,
        title_en TEXT, title_zh TEXT, words TEXT, en BLOB, zh BLOB
    )""",
    "CREATE INDEX by_written ON notes (written)",
    "CREATE INDEX by_source ON notes (chapter, ordinal)",
    "CREATE INDEX repeated ON notes (chapter) WHERE item IS NULL",
    "CREATE TABLE doubts (item TEXT PRIMARY KEY, other TEXT, question TEXT, answer TEXT)",
    f"PRAGMA user_version = {_VERSION}",
)
_NAME = f"derived-{crc32(repr(_SCHEMA).encode()):08x}.sqlite3"


class DamagedCache(StudyError):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "The cache is damaged; your progress is not. `study recover` rebuilds it.",
                "缓存已损坏，但你的进度完好。运行 `study recover` 即可重建缓存。",
            )
        )


def open_cache(folder: Path) -> Database:
    try:
        return _open(folder)
    except DamagedCache:
        clear_cache(folder)
        return _open(folder)


def _open(folder: Path) -> Database:
    cache = Database(folder / _NAME, DamagedCache)
    try:
        if not cache.value("PRAGMA user_version"):
            # This fails only if another process is making the same change.
            with suppress(StudyError):
                cache.run("PRAGMA journal_mode = WAL")
            with cache.transaction():
                if not cache.value("PRAGMA user_version"):
                    for statement in _SCHEMA:
                        cache.run(statement)
            with suppress(OSError):
                clear_cache(folder, but=_NAME)
        cache.run("PRAGMA synchronous = NORMAL")
    except BaseException:
        cache.close()
        raise
    return cache
