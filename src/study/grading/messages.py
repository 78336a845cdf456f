"""A module's bilingual texts and named mistakes, kept in a TOML file beside it."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from study.errors import StudyError
from study.language import LANGUAGES, Phrase, tr


class Pitfall(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A mistake that can be named. Its message may hold {fields} that a symptom fills in."""

    id: str
    en: str
    zh: str
    card: str | None = None
    # Ids of general mistakes that this one looks like, and that are then left unnamed.
    hides: tuple[str, ...] = ()
    # Set if this only describes, in other words, a mistake that has that id already.
    same_as: str | None = None


class Messages:
    """`Messages(__file__)` in checks.py reads checks.toml, when a text is first asked for."""

    def __init__(self, python_file: str) -> None:
        self._path = Path(python_file).with_suffix(".toml")

    def mistake(self, id: str) -> Pitfall:
        """The entry under [mistakes]."""
        return self._entry("mistakes", id)

    def phrases(self, *ids: str) -> list[Phrase]:
        """The entries under [phrases], each in both languages."""
        entries = [self._entry("phrases", id) for id in ids]
        return [Phrase(entry.en, entry.zh) for entry in entries]

    def text(self, id: str, /, **fields: object) -> str:
        """The entry under [phrases] in the learner's language, with its {fields} filled in."""
        return fill(str(self.phrases(id)[0]), fields)

    def _entry(self, table: str, id: str) -> Pitfall:
        if (table, id) not in self._entries:
            raise self._fault(f"there is no {table}.{id}.", f"缺少 {table}.{id}。")
        return self._entries[table, id]

    @cached_property
    def _entries(self) -> dict[tuple[str, str], Pitfall]:
        try:
            text = self._path.read_text(encoding="utf-8-sig")
            tables = msgspec.toml.decode(text, type=dict[str, dict[str, dict[str, Any]]])
            entries = {(table, id): tables[table][id] for table in tables for id in tables[table]}
            for (table, id), entry in entries.items():
                if gap := next((each for each in LANGUAGES if not entry.get(each)), None):
                    raise self._fault(f"{table}.{id} lacks {gap}.", f"{table}.{id} 缺少 {gap}。")
                entry["id"] = entry.get("same_as", id)
            return {key: msgspec.convert(entry, Pitfall) for key, entry in entries.items()}
        except (OSError, UnicodeError, msgspec.DecodeError) as error:
            raise self._fault(str(error)) from None

    def _fault(self, en: str, zh: str = "") -> StudyError:
        return StudyError(f"{self._path.name}: {tr(en, zh or en)}")


def fill(text: str, fields: Mapping[str, object]) -> str:
    """Replaces each {name} that is among the fields. A float gets four significant digits."""
    shown = {name: f"{v:.4g}" if isinstance(v, float) else str(v) for name, v in fields.items()}
    return re.sub(r"\{([^{}]+)\}", lambda blank: shown.get(blank[1], blank[0]), text)
