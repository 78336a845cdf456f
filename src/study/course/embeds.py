"""Brings the text of an embedded Obsidian note in when it is shown, so that it is never stale."""

import re
from pathlib import Path

from study.course.conversion.wiki_markup import from_vault, replaced
from study.course.links import EMBED_TITLE, find_in_vault
from study.course.markdown.spans import block_masked, without_comments
from study.course.notes_file import NotesFile, noting_refusal

MAX_EMBEDS = 20
MAX_CHARACTERS = 20_000

_EMBED = re.compile(
    r"""^(?P<margin>[ \t>]*+)(?P<bullet>(?:[-*+]|\d++\.)[ ])?.*
        \]\(<(?P<page>[^<>\#\n]++)\#?(?P<place>[^<>\n]*+)>[ ]"embed"\)[ ]*+$""",
    re.MULTILINE | re.VERBOSE,
)
_FRONT_MATTER = re.compile(r"\A---\n(?:(?!---).*+\n)*+---.*+")
_HEADING = re.compile(r"^(#{1,6}) .*+", re.MULTILINE)


def with_embeds(markdown: str, base: Path) -> str:
    """Quotes each embedded text under the link to it. Embeds within that text stay links."""
    left = MAX_EMBEDS

    def quoted(embed: re.Match[str]) -> str:
        nonlocal left
        left -= 1
        line = markdown[slice(*embed.span())]
        page, place = (markdown[slice(*embed.span(name))] for name in ("page", "place"))
        path = find_in_vault(base, page) if left >= 0 else None
        text = _part(_text_of(path), place).strip() if path else ""
        if not text:
            return line
        text = from_vault(text[:MAX_CHARACTERS]) + "\n\n…" * (len(text) > MAX_CHARACTERS)
        margin = "\n" + embed["margin"] + " " * len(embed["bullet"] or "")
        return line + "".join(f"{margin}> {each}" for each in text.split("\n")) + margin

    return replaced(markdown, _EMBED, quoted) if EMBED_TITLE in markdown else markdown


def _text_of(path: Path) -> str:
    with noting_refusal(path, []):
        return without_comments(_FRONT_MATTER.sub("", NotesFile(path, []).text))
    return ""


def _part(text: str, place: str) -> str:
    """The whole text, what is under a heading, or the paragraph or list item with a ^block-id."""
    if place.startswith("^"):
        found = re.search(rf"(?:^| ){re.escape(place)} *$", text, re.MULTILINE)
        block = text[: found.start()].rstrip().rpartition("\n\n")[2] if found else ""
        last = block.rpartition("\n")[2].lstrip()
        return last if found and found[0][0] == " " and last.startswith(("- ", "* ")) else block
    for name in filter(None, place.split("#")):
        headings = list(_HEADING.finditer(block_masked(text)))
        named = (it for it in headings if _words(text[slice(*it.span())]) == _words(name))
        if not (top := next(named, None)):
            return ""
        ends = (it.start() for it in headings if it.start() > top.start() and it[1] <= top[1])
        text = text[top.end() : next(ends, None)]
    return text


def _words(heading: str) -> list[str]:
    """A link leaves out some of its heading's punctuation."""
    return re.findall(r"\w+", heading.casefold())
