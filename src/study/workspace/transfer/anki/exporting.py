"""Exports the cards as an Anki package."""

import html
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from study.course.calculations.posing import Posed, pose
from study.course.embeds import with_embeds
from study.course.links import find_image, names_file, with_targets
from study.course.model import Card, digest_of, wording_of
from study.errors import StudyError
from study.files import IMAGE_SUFFIXES, read_bytes, replacing
from study.index.catalogue import Catalogue
from study.language import tr
from study.render.markdown.html import to_html
from study.second_process import shared
from study.ticker import Ticker, silent, stage
from study.workspace.card_edits import keep_wordings
from study.workspace.transfer.anki.new_collection import NewNote, new_collection
from study.workspace.transfer.anki.own_notes import Original, guid_of, with_original
from study.workspace.workspace import Workspace

MAX_MEDIA_MB = 100  # the most that AnkiWeb syncs
_MARK = b"exported by study"
_CARDS_IN_A_JOB = 1000
_CARDS_WORTH_SHARING = 5000


def is_anki_export(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as package:
        return package.comment == _MARK


def export_anki(workspace: Workspace, path: Path, tick: Ticker = silent) -> int:
    """Writes a deck for each chapter, and returns the number of cards."""
    parts = list(_deck_parts(workspace.catalogue, stage(tick, 0, 0.05)))
    is_large = sum(len(cards) for _, cards in parts) > _CARDS_WORTH_SHARING
    images: dict[str, Path] = {}
    # `Connection.serialize` would spare the file, but Python lacks it with SQLite before 3.36.
    with (
        shared([partial(_notes, cards) for _, cards in parts], worthwhile=is_large) as jobs,
        TemporaryDirectory() as folder,
    ):
        with suppress(StudyError):  # The export goes on where the home cannot be written.
            keep_wordings(workspace, stage(tick, 0.05, 0.25))
            # Taking in many wordings is slow, and the next start should not wait for it.
            workspace.catch_up(stage(tick, 0.25, 0.55))
        with new_collection(stored := Path(folder, "collection.anki2")) as collection:
            for done, ((deck, _), job) in enumerate(zip(parts, jobs, strict=True)):
                stage(tick, 0.55, 0.9)(done, len(jobs))
                notes, their_images = job()
                collection.add_to_deck(deck, notes)
                images |= their_images
        with replacing(path) as file, zipfile.ZipFile(file, "w") as package:
            package.write(stored, stored.name, zipfile.ZIP_DEFLATED, compresslevel=1)
            for number, image in enumerate(images.values()):
                package.writestr(str(number), read_bytes(image, MAX_MEDIA_MB))
                stage(tick, 0.9, 1)(number, len(images))
            package.writestr("media", json.dumps(dict(enumerate(images))))
            package.comment = _MARK
    return collection.size


def _deck_parts(catalogue: Catalogue, tick: Ticker) -> Iterator[tuple[str, list[Card]]]:
    """Each chapter's cards, some at a time, with the name of their deck."""
    headings = catalogue.headings()
    digits = max(2, len(str(len(headings))))
    for done, heading in enumerate(headings):
        tick(done, len(headings))
        # Anki teaches decks in alphabetical order, and starts a subdeck at each "::".
        deck = f"study::{done + 1:0{digits}} {re.sub(':+', ':', heading.title)}"
        cards = [item for item in catalogue.items_in(heading.id) if isinstance(item, Card)]
        for start in range(0, len(cards), _CARDS_IN_A_JOB):
            yield deck, cards[start : start + _CARDS_IN_A_JOB]


def _notes(cards: Sequence[Card]) -> tuple[list[NewNote], dict[str, Path]]:
    """The cards' notes, and their images by their names in the package."""
    images: dict[Path, str] = {}
    notes = [_note(card, images) for card in cards]
    return notes, {name: image for image, name in images.items()}


def _note(card: Card, images: dict[Path, str]) -> NewNote:
    """Adds the card's images to `images`, each with its name in the package."""

    def packed(target: str, is_image: bool) -> str:
        base = Path(card.place.path).parent
        found = find_image(base, target) if is_image and names_file(target) else None
        return _name_of(found, images) or target if found else target

    def shown(text: str) -> str:
        if "](" not in text:
            return text
        return with_targets(with_embeds(text, Path(card.place.path).parent), packed)

    posed = pose(card, reviews=0)  # a calculation keeps its first numbers
    posed = replace(
        posed,
        question=shown(posed.question),
        hints=tuple(map(shown, posed.hints)),
        answer=shown(posed.answer),
        points=tuple(map(shown, posed.points)),
        more=shown(posed.more),
    )
    fields = [to_html(posed.question), "".join(map(to_html, posed.hints)), _back(posed)]
    # The wording is the answer as it was written, wherever that has parts.
    has_parts = card.wording and (card.points or card.more or card.formula) and not card.calculation
    answer = shown(wording_of(card)[1]) if has_parts else posed.answer
    if posed.more and not (has_parts and card.more in wording_of(card)[1]):
        answer += f"\nMore: {posed.more}"
    original = Original(card.id, posed.question, posed.hints, answer, cloze=shown(card.cloze))
    fields = with_original(fields, original)
    return NewNote(guid_of(card.id), fields, html.escape(card.title), card.tags)


def _name_of(file: Path, images: dict[Path, str]) -> str | None:
    """Anki has one folder for all media, so a name holds a digest. Only images are packed."""
    file = file.resolve()
    if file not in images and file.suffix.lower() in IMAGE_SUFFIXES:
        with suppress(StudyError):  # It stays a link, like an image that is missing.
            digest = digest_of(read_bytes(file, MAX_MEDIA_MB), 6)
            stem = re.sub(r"[^A-Za-z0-9-]+", "_", file.stem.removesuffix(f"-{digest}"))[:60]
            images[file] = f"{stem.strip('_') or 'image'}-{digest}{file.suffix.lower()}"
    return images.get(file)


def _back(posed: Posed) -> str:
    """All in the one field, since a note type with more fields would not update earlier exports."""
    back = to_html(replace(posed, more="").full_answer if posed.points else posed.answer)
    if posed.more:
        title = tr("Explanation", "解释")
        back += f"<details><summary>{title}</summary>{to_html(posed.more)}</details>"
    return back
