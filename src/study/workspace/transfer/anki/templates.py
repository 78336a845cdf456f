"""Fills an Anki card template with a note's fields, as Anki's manual describes."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from study.course.conversion.clozes import ANKI_CLOZE

MAX_SIDE_CHARACTERS = 1_000_000

_OLD_DELIMITERS = "{{=<% %>=}}"
_TAG = re.compile(r"\{\{+([^{}]*+)\}\}")
_HTML_TAG = re.compile(r"<[^<>]*+>")
_UNSEEN = re.compile(
    r"<(script|style|button)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.DOTALL
)
_BLANK_FIELD = re.compile(r"(?:\s|\u200b|</?(?:br|div) ?/?>)*+", re.IGNORECASE)
_READING = re.compile(r"(?: |(?<![^ >\]]))([^ >\[]++)\[(?!sound:)([^\[\]]++)\]")
_READING_FORMS = {"kanji": r"\1", "kana": r"\2", "furigana": r"\1(\2)"}


class TooLong(Exception):
    """A side of the card is over `MAX_SIDE_CHARACTERS`."""


class Side(NamedTuple):
    """HTML in which clozes are still written as {{c1::…}}."""

    html: str
    hints: list[str]
    # What Anki would read aloud.
    spoken: str


def filled(template: str, fields: Mapping[str, str], number: int, *, is_answer: bool) -> Side:
    """One side of a card. `number` counts the note's cards, or its clozes, from 1."""
    hints: list[str] = []
    parts, spoken, size = list[str](), "", 0
    for text, name, filters in _applying(template, fields, number):
        value = fields.get(name, "")
        if "type" in filters:  # The answer box is always there, and a cloze shows its own answer.
            value = value if is_answer and "cloze" not in filters else ""
        for each in filters:
            value = _filtered(value, each, number)
        if (size := size + len(text) + len(value)) > MAX_SIDE_CHARACTERS:
            raise TooLong
        if filters and any(each.startswith("tts") for each in filters):
            spoken, value = f"{spoken} {value}", ""
        elif "hint" in filters and not is_answer:
            hints, value = [*hints, value], ""
        elif value and ("hint" in filters or "type" in filters):
            value = f"<div>{value}</div>"
        parts += text, value
    return Side("".join(parts).strip(), hints, spoken.strip())


def cloze_numbers(text: str) -> set[int]:
    return {int(number) for mark in ANKI_CLOZE.findall(text) for number in mark.split(",")}


def _applying(
    template: str, fields: Mapping[str, str], number: int
) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """The template's parts, without those in a section whose condition fails."""
    failed_at, depth = 0, 0
    for text, sign, name, filters in _parts(template):
        if not failed_at:
            yield (text, "", ()) if sign else (text, name, filters)
        if sign == "/":
            failed_at, depth = failed_at * (failed_at != depth), max(depth - 1, 0)
        elif sign:
            depth += 1
            is_filled = name == f"c{number}" or not _BLANK_FIELD.fullmatch(fields.get(name, ""))
            failed_at = failed_at or depth * (is_filled != (sign == "#"))


@lru_cache(maxsize=256)
def _parts(template: str) -> list[tuple[str, str, str, tuple[str, ...]]]:
    """Each tag: the text before it, its sign, its field, and its filters as they apply."""
    if template.lstrip().startswith(_OLD_DELIMITERS):
        template = template.lstrip().removeprefix(_OLD_DELIMITERS)
        template = template.replace("<%", "{{").replace("%>", "}}")
    pieces = _TAG.split(_UNSEEN.sub(_only_conditions, template))
    parts = []
    for text, tag in zip(pieces[::2], [*map(str.strip, pieces[1::2]), ""], strict=True):
        if tag.startswith(("#", "^", "/")):
            parts.append((text, tag[0], tag[1:].strip(), tuple[str, ...]()))
        else:
            name, *filters = reversed(tag.split(":"))
            parts.append((text, "", name, tuple(filters)))
    return parts


def _only_conditions(unseen: re.Match[str]) -> str:
    """A section may open within a script and close outside it."""
    return "".join(tag[0] for tag in _TAG.finditer(unseen[0]) if tag[1].lstrip()[:1] in "#^/")


def _filtered(value: str, name: str, number: int) -> str:
    """Filters from add-ons change nothing, as in an Anki that lacks them."""
    if name == "text":
        return _HTML_TAG.sub("", value)
    if name in _READING_FORMS:
        return _READING.sub(_READING_FORMS[name], value.replace("&nbsp;", " "))
    if name == "cloze-only" or (name == "cloze" and number not in cloze_numbers(value)):
        return ""
    return value
