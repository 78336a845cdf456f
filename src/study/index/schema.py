"""The cache's tables. They hold only what can be worked out again from the log and the notes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

from study.errors import StudyError
from study.home import clear_cache
from study.progress.database import Database

# Raise this whenever a parser or the scheduler would derive something else: the file is rebuilt.
_VERSION = 9
_SCHEMA = (
    # A row for each history or new card. It is narrow, so that the queue is quick at any size.
    """CREATE TABLE items (
        history TEXT PRIMARY KEY, in_log INTEGER NOT NULL DEFAULT 0,
        note INTEGER, chapter TEXT, ordinal INTEGER, kind TEXT,
        rating TEXT, due INTEGER, reviews INTEGER NOT NULL DEFAULT 0,
        first_day INTEGER, last_day INTEGER, stability REAL, lapses INTEGER NOT NULL DEFAULT 0,
        recent TEXT NOT NULL DEFAULT '', suspended INTEGER NOT NULL DEFAULT 0, called INTEGER,
        earliest INTEGER, usual_due INTEGER
    ) WITHOUT ROWID""",
    # With the last two columns, a chapter's recall is worked out without reading the table.
    """CREATE INDEX by_chapter ON items
       (chapter, rating, ordinal, suspended, last_day, stability, kind, due)""",
    "CREATE INDEX by_due ON items (kind, suspended, due)",
    "CREATE INDEX by_last_day ON items (last_day)",
    "CREATE INDEX called ON items (called, rating) WHERE called IS NOT NULL",
    "CREATE INDEX brought_forward ON items (usual_due) WHERE usual_due IS NOT NULL",
    # The date to know a chapter by, as `items` reflects it.
    "CREATE TABLE deadline (chapter TEXT, day INTEGER, set_on INTEGER)",
    # The chapters of the course, while it is put away. `items.suspended` reflects it.
    "CREATE TABLE put_away (chapter TEXT PRIMARY KEY) WITHOUT ROWID",
    """CREATE TABLE days (
        day INTEGER PRIMARY KEY, ratings INTEGER, tested INTEGER, recalled INTEGER,
        timed INTEGER, seconds REAL
    )""",
    "CREATE TABLE replayed (place INTEGER, event TEXT, rules TEXT)",
    # `file` is a fingerprint of the path, which is how the log names a file. `functions` counts
    # those that its Python defines, and `practised` says whether they are among the items.
    """CREATE TABLE sources (
        path TEXT PRIMARY KEY, file TEXT UNIQUE, stamp TEXT, root TEXT, position INTEGER,
        functions INTEGER, practised INTEGER,
        faults BLOB, chapter TEXT UNIQUE, numbered INTEGER, rank INTEGER,
        title_en TEXT, title_zh TEXT, en BLOB, zh BLOB
    )""",
    # `id` is what the learner calls the card. It is null if another note has taken it.
    # Siblings share a `family`.
    """CREATE TABLE notes (
        note INTEGER PRIMARY KEY, id TEXT, history TEXT, key TEXT, written TEXT, fingerprint TEXT,
        family TEXT, chapter TEXT, ordinal INTEGER, kind TEXT, named INTEGER,
        question_hash INTEGER, answer_hash INTEGER,
        title_en TEXT, title_zh TEXT, words TEXT, en BLOB, zh BLOB
    )""",
    "CREATE INDEX by_id ON notes (id)",
    "CREATE INDEX by_written ON notes (written) WHERE written IS NOT id",
    "CREATE INDEX by_fingerprint ON notes (fingerprint) WHERE fingerprint IS NOT id",
    "CREATE INDEX by_source ON notes (chapter, ordinal)",
    # The histories that have a wording or several keys. `path` is where the card was last seen.
    "CREATE TABLE histories (history TEXT PRIMARY KEY, summary BLOB, file TEXT, path TEXT)",
    "CREATE INDEX by_file ON histories (file)",
    "CREATE TABLE claims (name TEXT, history TEXT, PRIMARY KEY (name, history)) WITHOUT ROWID",
    "CREATE TABLE matches (history TEXT PRIMARY KEY, fingerprint TEXT, score REAL)",
    f"PRAGMA user_version = {_VERSION}",
)
_MANY_ITEMS = 5000
_NAME = f"derived-{crc32(repr(_SCHEMA).encode()):08x}.sqlite3"


class DamagedCache(StudyError):
    def __init__(self) -> None:
        super().__init__(
            "The cache is damaged; your progress is not. `study recover` rebuilds it.",
            "缓存已损坏，但你的进度完好。运行 `study recover` 即可重建缓存。",
        )


@contextmanager
def indexed_afterwards(cache: Database, changes: int) -> Iterator[None]:
    """Where most items will change, building their indexes afresh beats keeping them up to date.

    Use it within a transaction.
    """
    many = changes > _MANY_ITEMS and 3 * changes > cache.value("SELECT count(*) FROM items")
    sql = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = 'items'"
    indexes = cache.run(sql) if many else []
    for name, _ in indexes:
        cache.run(f"DROP INDEX {name}")
    yield
    for _, statement in indexes:
        cache.run(statement)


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
