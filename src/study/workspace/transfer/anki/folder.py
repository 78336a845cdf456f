"""The folder that decks go into. Nothing that is in it is ever lost."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from study.course.formats.registry import read_chapter
from study.course.sources import CHAPTER_FILES, Source, is_ignored
from study.files import cannot_write, read_text, replacing
from study.language import current_language
from study.text import printable
from study.workspace.transfer.anki.ids import ID_PREFIX

_LEDGER = ".imported-from-anki"
_LEDGER_LIMIT_MB = 256
# A larger deck goes on in a second file, so that an edit is read again quickly.
_FILE_BYTES = 2**20
_LONGEST_NAME = 120
_UNFIT = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069<>:"/\\|?*#%$`\[\]]')
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


class DeckFolder:
    def __init__(self, path: Path, *, private: bool) -> None:
        self.path, self._private = path, private
        self.was_written = False

    def imported_before(self) -> set[str]:
        """The ids of all cards that came into this folder, with those that were deleted since."""
        ledger = self.path / _LEDGER
        return set(read_text(ledger, _LEDGER_LIMIT_MB).split()) if ledger.exists() else set()

    def note_imported(self, ids: Iterable[str]) -> None:
        if not (before := self.imported_before()).issuperset(ids := set(ids)):
            self.write(self.path / _LEDGER, "\n".join(sorted(before | ids)).encode())

    def add_to_deck(self, deck: Sequence[str], entries: Sequence[str]) -> None:
        """Each file is written whole or not at all."""
        *folders, name = (file_name(part) for part in deck)
        names = (f"{name}.md" if n == 1 else f"{name} {n}.md" for n in count(1))
        paths = (self.path.joinpath(*folders, each) for each in names)
        title = re.sub(r"([\\`*_\[\]<{$#])", r"\\\1", printable(" ".join(deck[-1].split())))
        for text in _filefuls(entries):
            for path in paths:
                if not path.exists():
                    self.write(path, f"# {title or name}\n\n{text}".encode())
                    break
                if after := _appended(path, text):
                    self.write(path, after)
                    break

    def write(self, path: Path, data: bytes) -> None:
        try:
            if not self._private:
                path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(path, error.strerror or str(error)) from error
        with replacing(path, private=self._private) as file:
            file.write(data)
            self.was_written = True


def card_ids_in(source: Source) -> list[str]:
    chapter = read_chapter(source, current_language()).chapter
    return [item.id for item in chapter.items] if chapter else []


def _filefuls(entries: Sequence[str]) -> Iterator[str]:
    start = size = 0
    for end, entry in enumerate(entries, 1):
        size += len(entry.encode())
        if size > _FILE_BYTES or end == len(entries):
            yield "\n".join(entries[start:end])
            start, size = end, 0


def _appended(path: Path, text: str) -> bytes | None:
    """The file with the text added, if it came from Anki, has room, and then reads as it should.

    The learner may have saved it in another encoding, or left a block of code open.
    """
    with suppress(UnicodeError, OSError):
        if path.stat().st_size + len(text) > _FILE_BYTES:
            return None
        before = path.read_bytes()
        if f"{{#{ID_PREFIX}" in before.decode():
            addition = "\n" * (2 - before.endswith(b"\n")) + text
            after = before + addition.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode()
            is_sound = _ids_in(after) == _ids_in(before) + _ids_in(text.encode())
            return after if is_sound and path.read_bytes() == before else None
    return None


def _ids_in(content: bytes) -> list[str]:
    with TemporaryDirectory(prefix="study-") as folder:
        (copy := Path(folder, "deck.md")).write_bytes(content)
        return card_ids_in(Source(str(copy), "", len(content)))


def file_name(name: str) -> str:
    """A name that every system takes, and that the search for notes treats as any other."""
    name = _UNFIT.sub("_", name).encode()[:_LONGEST_NAME].decode(errors="ignore").strip(" .")
    is_special = is_ignored(name) or f"{name.lower()}.md" in CHAPTER_FILES
    return f"_{name}" if not name or is_special or _WINDOWS_DEVICE.match(name) else name
