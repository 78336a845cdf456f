"""Reading a source as a chapter. Bad input gives faults, and no code is ever run."""

from pathlib import Path

from msgspec import Struct

from study.course.formats.chapter_folder import read_folder
from study.course.formats.deck import read_deck
from study.course.formats.table import read_table
from study.course.formats.text_notes import read_text
from study.course.model import Chapter, Fault, Place
from study.course.notes_file import NotesFile, Refusal
from study.course.sources import Source, why_unreadable
from study.language import Language

_READERS = {".txt": read_text, ".csv": read_table, ".tsv": read_table}


class Reading(Struct, frozen=True):
    """There is no chapter when nothing of the source could be used."""

    chapter: Chapter | None
    faults: tuple[Fault, ...]


def read_chapter(source: Source, language: Language) -> Reading:
    faults: list[Fault] = []
    chapter = None
    try:
        chapter = _read(source, language, faults)
    except Refusal as refusal:
        faults.append(refusal.fault)
    except OSError as error:
        faults.append(Fault(Place(source.path), why_unreadable(error)))
    faults.sort(key=lambda fault: (fault.place.path, fault.place.line))
    return Reading(chapter, tuple(faults))


def _read(source: Source, language: Language, faults: list[Fault]) -> Chapter:
    path = Path(source.path)
    if path.is_dir():
        return read_folder(source, language, faults)
    return _READERS.get(path.suffix.lower(), read_deck)(NotesFile(path, faults))
