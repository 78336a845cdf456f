"""Lets a card that study exported come back as it was written.

The note carries the card's Markdown in a hidden element, since a note type with one more field
would not update earlier exports.
"""

import re
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from study.course.model import digest_of

NOTE_TYPE = "study card"
_HIDDEN = re.compile(r'<span [^<>]*?data-study="([\w+/=]*+)"[^<>]*+></span>')
_ID = re.compile(r"[^\W_]++(?:-[^\W_]++)*+")


class Original(Struct, array_like=True):
    id: str
    question: str
    hints: tuple[str, ...]
    # With its key points, formula and explanation.
    answer: str
    # Of the note's fields as they were exported, which tells whether they were edited in Anki.
    digest: str = ""
    # The text that the card is one deletion of.
    cloze: str = ""

    def is_unedited(self, fields: Sequence[str]) -> bool:
        return self.digest == _digest(fields)


def guid_of(id: str) -> str:
    """What Anki knows the note by, so that a later export updates it."""
    # Deferred: it takes 40 ms, and of all imports only those of early exports need it.
    import genanki

    return str(genanki.guid_for("study", id))


def with_original(fields: Sequence[str], original: Original) -> list[str]:
    original.digest = _digest(fields)
    data = msgspec.json.encode(original)
    element = f'<span hidden="" data-study="{b64encode(data).decode()}"></span>'
    return [*fields[:-1], fields[-1] + element]


def original_in(fields: Sequence[str]) -> Original | None:
    if found := _HIDDEN.search(fields[-1]):
        with suppress(ValueError, msgspec.DecodeError):
            original = msgspec.json.decode(b64decode(found[1]), type=Original)
            return original if _ID.fullmatch(original.id) else None
    return None


def _digest(fields: Sequence[str]) -> str:
    # Anki stores text in this normal form.
    text = unicodedata.normalize("NFC", _HIDDEN.sub("", "\x1f".join(fields)))
    return digest_of(text.encode(), 6)
