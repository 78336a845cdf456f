"""Deciding which item, and so which history, each note in the files is."""

from collections.abc import Iterable

from study.progress.aliases import Aliases
from study.progress.database import Database, as_array

# Added to the name of a note whose usual item is another note's. No id in a file can end so.
SECOND = ".2"


def place(cache: Database, aliases: Aliases, names: Iterable[str]) -> None:
    """Gives an item id to each note written under one of these names, or under an alias of one.

    Of notes with the very same name, the first in course order is taken. If several wordings of
    one item are present, the one with its id written in keeps the history, or else the latest
    wording. The others are items of their own, and stay so once they have been studied.
    """
    written = {alias for name in names for alias in aliases.family(name.removesuffix(SECOND))}
    among, family = "written IN (SELECT value FROM json_each(?))", as_array(sorted(written))
    unplace(cache, among, family)
    notes = cache.run(
        f"""SELECT written, named, note, chapter, ordinal, kind
            FROM notes CROSS JOIN sources USING (chapter) WHERE {among}
            ORDER BY position, ordinal""",
        family,
    )
    notes.sort(key=lambda n: (not (n[1] and aliases.item(n[0]) == n[0]), -aliases.recency(n[0])))
    seconds = [name + SECOND for name in written if len(aliases.family(name)) > 1]
    apart = ids_where(cache, "reviews", seconds)
    placed: dict[str, list[object]] = {}
    for name, _, *whereabouts in notes:
        if name in written:
            written.remove(name)
            item, second = aliases.item(name), name + SECOND
            placed[second if item in placed or second in apart else item] = whereabouts
    cache.run_each(
        "UPDATE notes SET item = ? WHERE note = ?", [(item, at[0]) for item, at in placed.items()]
    )
    cache.run_each(
        """INSERT INTO items (id, note, chapter, ordinal, kind) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET note = excluded.note, chapter = excluded.chapter,
               ordinal = excluded.ordinal, kind = excluded.kind""",
        [(item, *placed[item]) for item in sorted(placed)],
    )


def ids_where(cache: Database, condition: str, among: Iterable[str]) -> set[str]:
    sql = f"SELECT id FROM items WHERE id IN (SELECT value FROM json_each(?)) AND {condition}"
    return {id for (id,) in cache.run(sql, as_array(sorted(among)))}


def unplace(cache: Database, condition: str, value: object) -> None:
    cache.run(
        f"""UPDATE items SET note = NULL, chapter = NULL, ordinal = NULL, kind = NULL
            WHERE id IN (SELECT item FROM notes WHERE {condition})""",
        value,
    )
    cache.run(f"UPDATE notes SET item = NULL WHERE {condition} AND item IS NOT NULL", value)
