"""Writes each note's cards as Markdown."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from operator import attrgetter
from typing import NamedTuple

from study.course.conversion.clozes import anki_cloze, cloze_sides
from study.course.markdown.card_writing import escaped
from study.course.markdown.cloze import BadCloze
from study.course.markdown.spans import masked
from study.course.model import fingerprint
from study.language import Phrase
from study.text import printable
from study.workspace.transfer.anki.ids import is_own
from study.workspace.transfer.anki.media import Media
from study.workspace.transfer.anki.occlusion import masks_in, masks_in_svg
from study.workspace.transfer.anki.own_notes import Original, original_in
from study.workspace.transfer.anki.sides import Sides, sides_of
from study.workspace.transfer.anki.templates import MAX_SIDE_CHARACTERS, TooLong, cloze_numbers
from study.workspace.transfer.anki.unpacking.collection import (
    AnkiCard,
    AnkiNote,
    Collection,
    Field,
    NoteType,
    Template,
)

NO_NOTE = Phrase("its note or template is missing from the package", "牌组包里缺少它的笔记或模板")
_BLANK = Phrase("its front is blank, in Anki too", "正面是空的，在 Anki 里也一样")
_OCCLUSION = Phrase(
    "its image is missing, or its masks cannot be drawn", "缺少图片，或无法画出遮挡"
)
_TOO_LONG = Phrase(
    f"a side has over {MAX_SIDE_CHARACTERS:,} characters",
    f"有一面超过 {MAX_SIDE_CHARACTERS:,} 个字符",
)
_LARGE_CLOZE = Phrase("its cloze is too long, or hides too many parts", "填空太长，或挖空太多")
_CLOZE = re.compile(r"\{\{c[\d,]++(?=::)|\}\}|::")
_PART_OF_ANSWER = re.compile(
    r"^(?:(?:More|更多|Formula|公式) ?([:：])|[-*+] (\[) \])", re.MULTILINE
)
_MASK_FIELD = Field("Question Mask")
_ADD_ON_EXTRAS = ("Footer", "Remarks", "Sources", "Extra 1", "Extra 2")
_IMAGE_SOURCE = re.compile(r"""\bsrc=(["'])(.+?)\1""")
_OPENS_BLOCK = ("```", "|", "- ", "1. ", "> ")
# Stands in for the colons of a cloze while the text around them is escaped.
_CLOZE_COLONS = "\x01"


class Written(NamedTuple):
    """The Markdown of one card, or of all the cards of one cloze."""

    cards: list[AnkiCard]
    markdown: str


class LeftOut(NamedTuple):
    card: AnkiCard
    reason: Phrase


def write_note(
    collection: Collection,
    cards: Sequence[AnkiCard],
    ids: Mapping[int, str],
    images: Media | None = None,
) -> Iterator[Written | LeftOut]:
    """Takes cards of one note that are in one deck. Give `images` if, and only if, it has masks."""
    note = collection.notes[cards[0].note]
    kind = collection.note_types[note.note_type]
    ending = tags_line(note.tags)
    original = original_in(note.fields) if is_own(kind, cards[0]) else None
    if original and len(cards) == 1 and original.is_unedited(note.fields):
        yield Written([cards[0]], _as_exported(original, ids[cards[0].id]) + ending)
        return
    is_cloze = kind.is_cloze and not images
    shown: list[tuple[AnkiCard, Sides]] = []
    for card in sorted(cards, key=attrgetter("ordinal")):
        sides = (
            _occluded(note, kind, card, images) if images else _sides(collection, note, kind, card)
        )
        if isinstance(sides, Sides):
            shown.append((card, sides))
        else:
            yield LeftOut(card, sides)
    if is_cloze and (whole := _as_one_cloze(shown, ids)):
        yield Written([card for card, _ in shown], whole + ending)
        return
    for card, sides in shown:
        try:
            question, answer = _asked(sides, card.ordinal + 1) if is_cloze else sides[::2]
        except BadCloze:
            yield LeftOut(card, _LARGE_CLOZE)
            continue
        if not question:
            yield LeftOut(card, _BLANK)
            continue
        # A back that adds nothing still makes a card in Anki.
        parts = [("Q", question), *(("H", hint) for hint in sides.hints), ("A", answer or question)]
        yield Written(
            [card], entry_of([(t, _safe(text)) for t, text in parts], ids[card.id]) + ending
        )


def has_masks(collection: Collection, card: AnkiCard) -> bool:
    note = collection.notes[card.note]
    # The field is that of the add-on which came before Anki's own image occlusion.
    is_add_on = _MASK_FIELD in collection.note_types[note.note_type].fields
    return is_add_on or "::image-occlusion:" in note.joined_fields


def tags_line(tags: str) -> str:
    tags = printable(" ".join(tags.split())).replace("-->", "->")
    return f"<!-- tags: {tags} -->\n" if tags else ""


def _sides(
    collection: Collection, note: AnkiNote, kind: NoteType, card: AnkiCard
) -> Sides | Phrase:
    """The card's sides, or why it has none."""
    place = 0 if kind.is_cloze else card.ordinal
    if not 0 <= place < len(kind.templates):
        return NO_NOTE
    template, deck = kind.templates[place], collection.decks.get(card.deck, [""])
    fields = {
        "Tags": note.tags.strip(),
        "Type": kind.name,
        "Card": template.name,
        "Deck": "::".join(deck),
        "Subdeck": deck[-1],
        **{field.name: value for field, value in zip(kind.fields, note.fields, strict=False)},
    }
    try:
        return sides_of(kind, template, fields, card.ordinal + 1)
    except TooLong:
        return _TOO_LONG


def _occluded(note: AnkiNote, kind: NoteType, card: AnkiCard, media: Media) -> Sides | Phrase:
    """Anki lays the masks over the image as it shows the card. Here they are drawn into it."""
    fields = dict(zip((field.name for field in kind.fields), note.fields, strict=False))
    number, footer = card.ordinal + 1, ""
    try:
        if _MASK_FIELD.name in fields:
            masks = masks_in_svg(media.content(_source_in(fields[_MASK_FIELD.name])), number)
            image, header = fields.get("Image", ""), fields.get("Header", "")
            footer, *extras = (fields.get(name, "") for name in _ADD_ON_EXTRAS)
        else:  # These fields' names depend on Anki's language, and their order does not.
            masks, (_, image, header, *extras) = masks_in(note.fields[0]), note.fields
        front, back = media.masked(_source_in(image), masks, number)
        values = {
            "Front": f"{header}<p><img src={front}><p>{footer}",
            "Back": f"<img src={back}><p>",
        }
        values["Back"] += "<p>".join(extras)
        return sides_of(kind, Template("", "{{Front}}", "{{Back}}"), values, number)
    except (ValueError, TooLong):
        return _OCCLUSION


def _source_in(field: str) -> str:
    found = _IMAGE_SOURCE.search(field)
    return unescape(found[2]) if found else ""


def _as_one_cloze(shown: Sequence[tuple[AnkiCard, Sides]], ids: Mapping[int, str]) -> str | None:
    """One entry for the whole note, if that makes exactly these cards."""
    if len({sides for _, sides in shown}) != 1:
        return None
    sides, numbers = shown[0][1], {card.ordinal + 1 for card, _ in shown}
    names = {ids[card.id].rpartition("-")[0] for card, _ in shown}
    if not sides.follows_question or cloze_numbers(sides.answer) or len(names) > 1:
        return None
    text = safe_cloze(sides.question)
    try:
        if cloze_numbers(text) != numbers or cloze_sides(anki_cloze(text)).keys() != numbers:
            return None
    except BadCloze:
        return None
    parts = [("C", text), ("More", _safe(sides.answer)), *(("H", _safe(h)) for h in sides.hints)]
    return entry_of(parts, names.pop())


def safe_cloze(text: str) -> str:
    """Like `_safe`, but the colons of its clozes stay."""
    depth = 0

    def held(mark: re.Match[str]) -> str:
        nonlocal depth
        if mark[0] == "::":
            return _CLOZE_COLONS if depth else "::"
        depth = max(depth - 1, 0) if mark[0] == "}}" else depth + 1
        return mark[0]

    return _safe(_CLOZE.sub(held, text)).replace(_CLOZE_COLONS, "::")


def _asked(sides: Sides, number: int) -> tuple[str, str]:
    """One card of a cloze. Its question is empty if the note has no cloze of that number."""
    question, filled_in = cloze_sides(anki_cloze(sides.question)).get(number, ("", ""))
    back = sides.answer
    if cloze_numbers(back):
        cloze = anki_cloze(back)
        back = cloze_sides(cloze).get(number, ("", cloze.text))[1]
    return (
        question,
        f"{filled_in}\n\n{back}".strip() if sides.follows_question else back or filled_in,
    )


def _as_exported(original: Original, id: str) -> str:
    """A card that is known by its wording needs no id, unless its images have moved."""
    parts = [("Q", original.question), *(("H", h) for h in original.hints), ("A", original.answer)]
    is_plain = id == fingerprint(original.question, original.answer) and "![" not in repr(parts)
    return entry_of([(tag, printable(text)) for tag, text in parts], "" if is_plain else id)


def _safe(text: str) -> str:
    """The text, none of which can be taken for the structure of a file or of an answer."""
    if "\n" in text or text.startswith(("M", "F", "更", "公", "-", "*", "+")):
        for sign in reversed(list(_PART_OF_ANSWER.finditer(masked(text)))):
            at = sign.start(sign.lastindex or 0)
            escape = f"\\{text[at]}" if text[at].isascii() else f"&#{ord(text[at])};"
            text = text[:at] + escape + text[at + 1 :]
    return escaped(text)


def entry_of(parts: Sequence[tuple[str, str]], id: str) -> str:
    """The id ends the first line. A text of several lines therefore starts on the second."""
    lines: list[str] = []
    for tag, text in parts:
        if id and not lines:
            lines.append(
                f"{tag}: {{#{id}}}\n{text}" if "\n" in text else f"{tag}: {text} {{#{id}}}"
            )
        elif text:
            lines.append(f"{tag}:\n{text}" if text.startswith(_OPENS_BLOCK) else f"{tag}: {text}")
    return "\n".join(lines) + "\n"
