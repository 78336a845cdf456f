"""Brings the text of an embedded Obsidian note in when it is shown, so that it is never stale."""

import re
from pathlib import Path

from study.course.conversion.wiki_markup import from_vault, replaced
from study.course.links import EMBED_TITLE, find_in_vault
from study.course.markdown.front_matter import FRONT_MATTER
from study.course.markdown.lexer import LineKind, find_marks
from study.course.markdown.spans import without_comments
from study.course.notes_file import NotesFile, noting_refusal
from study.language import tr

MAX_EMBEDS = 20
MAX_CHARACTERS = 20_000

_EMBED = re.compile(
    r"""^(?P<margin>[ \t>]*+)(?P<bullet>(?:[-*+]|\d++\.)[ ])?.*
        \]\(<(?P<page>[^<>\#\n]++)\#?(?P<place>[^<>\n]*+)>[ ]"embed"\)[ ]*+$""",
    re.MULTILINE | re.VERBOSE,
)


def with_embeds(markdown: str, base: Path) -> str:
    """Quotes each embedded text under the link to it. Embeds within that text stay links."""
    left = MAX_EMBEDS

    def quoted(embed: re.Match[str]) -> str:
        nonlocal left
        left -= 1
        line = markdown[slice(*embed.span())]
        page, place = (markdown[slice(*embed.span(name))] for name in ("page", "place"))
        if left < 0:
            return line
        path = find_in_vault(base, page)
        if not (text := _quotable(path, place) if path else ""):
            return f"{line.rstrip()} {_why_empty(path, place)}  "
        text = from_vault(text[:MAX_CHARACTERS]) + "\n\n…" * (len(text) > MAX_CHARACTERS)
        margin = "\n" + embed["margin"] + " " * len(embed["bullet"] or "")
        return line + "".join(f"{margin}> {each}" for each in text.split("\n")) + margin

    return replaced(markdown, _EMBED, quoted) if EMBED_TITLE in markdown else markdown


def _quotable(path: Path, place: str) -> str:
    with noting_refusal(path, []):
        note = NotesFile(path, [])
        front = FRONT_MATTER.match(note.text)
        return _part(
            note, without_comments(note.text[front.end() if front else 0 :]), place
        ).strip()
    return ""


def _why_empty(path: Path | None, place: str) -> str:
    if not path:
        return tr("(The vault has no such note.)", "（库中没有这篇笔记。）")
    if place:
        return tr(
            "(That part of the note is missing or empty.)", "（笔记中没有这一部分，或其内容为空。）"
        )
    return tr("(That note is empty or cannot be read.)", "（这篇笔记为空或无法读取。）")


def _part(note: NotesFile, text: str, place: str) -> str:
    """The whole text, what is under a heading, or the paragraph or list item with a ^block-id."""
    if place.startswith("^"):
        found = re.search(rf"(?:^| ){re.escape(place)} *$", text, re.MULTILINE)
        block = text[: found.start()].rstrip().rpartition("\n\n")[2] if found else ""
        last = block.rpartition("\n")[2].lstrip()
        return last if found and found[0][0] == " " and last.startswith(("- ", "* ")) else block
    for name in filter(None, place.split("#")):
        text = _section(note.excerpt(text, 0, quiet=True), name)
    return text


def _section(note: NotesFile, name: str) -> str:
    """The text below the heading with that name, up to the next one that is no deeper."""
    text, top, start = f"{note.text}\n", 0, len(note.text)
    for mark in find_marks(note, 0):
        if mark.kind is LineKind.HEADING:
            level, end = text.count("#", mark.start, mark.end), text.index("\n", mark.end)
            if level <= top:
                return text[start : mark.start]
            if not top and _words(text[mark.end : end]) == _words(name):
                top, start = level, end
    return text[start:]


def _words(heading: str) -> list[str]:
    """A link leaves out some of its heading's punctuation."""
    return re.findall(r"\w+", heading.casefold())
