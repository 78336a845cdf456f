"""Ids and titles for whatever the notes leave unnamed."""

import re
import unicodedata
from hashlib import blake2b

from study.course.verbatim import pieces

BLANK = "[…]"
TITLE_CELLS = 80
_LEAD_CELLS = 36
# A title is made from the start of a text alone, however long the text is.
_TITLE_SOURCE = 1000

_NOT_IN_SLUG = re.compile(r"[\W_]+")
_ANY_MARK = re.compile(r"[\n\\`$*_~<!|\[]|^[-+>#]")
_LINE_MARK = re.compile(r"(?<=\n)[ \t]*+(?:(?:[-+*>]|#{1,6}) ++|[-:| ]{3,}+$)", re.MULTILINE)
_LINK = re.compile(r"!?\[([^\[\]]*+)\]\([^()\s]*+(?: \"[^\"]*+\")?\)")
_STARRED = re.compile(r"(?<!\\)(\*\*|\*|~~)(?=[^\s*])(.*?[^\s\\])\1")
_UNDERSCORED = re.compile(r"(?<![\w\\])(__?)(?=[^\s_])(.*?[^\s\\])\1(?!\w)")
_ESCAPED = re.compile(r"\\([!-#%-/:-@\[-`{-~])")
_WIDE = "[\u2e80-\u9fff\uff00-\uffef]"
_BREAK_IN_CHINESE = re.compile(f"(?<={_WIDE})\n(?={_WIDE})")
# Stands in for code or maths while marks are removed. Notes hold no control characters.
_HELD = "\0"


def fingerprint(question: str, answer: str) -> str:
    """The id of an item that has none: it depends on the wording alone."""
    wording = f"{' '.join(question.split())}\n{' '.join(answer.split())}"
    return blake2b(unicodedata.normalize("NFC", wording).encode(), digest_size=6).hexdigest()


def slug(name: str) -> str:
    """Lower-case letters of any script, digits and hyphens. Never empty."""
    words = _NOT_IN_SLUG.sub("-", unicodedata.normalize("NFKC", name).lower()).strip("-")
    return words or fingerprint(name, "")


def title_of(markdown: str) -> str:
    """One short plain line. Maths stays as `$…$`, whole or not at all."""
    text = markdown[:_TITLE_SOURCE]
    parts = _plain_parts(text) if _ANY_MARK.search(text) else [" ".join(text.split())]
    title = _clipped(parts)
    # A sentence's cloze cards differ only in where the blank is.
    if BLANK not in title and BLANK in "".join(parts):
        return _clipped(_from_near_blank(parts))
    return title


def _clipped(parts: list[str]) -> str:
    whole = "".join(parts)
    if len(whole) * 2 <= TITLE_CELLS or cells(whole[: TITLE_CELLS + 1]) <= TITLE_CELLS:
        return whole
    title = ""
    for index, part in enumerate(parts):
        room = TITLE_CELLS - 1 - cells(title)
        if cells(part[: room + 1]) > room:
            title += "" if index % 2 else _start_of(part, room)
            break
        title += part
    return title.removesuffix("[…").rstrip(" ,;:[，、；：") + "…"


def _from_near_blank(parts: list[str]) -> list[str]:
    index = next(index for index, part in enumerate(parts) if BLANK in part)
    if index % 2:
        return ["…", *parts[index:]]
    before, blank, after = parts[index].partition(BLANK)
    lead = before if cells(before) <= _LEAD_CELLS else _start_of(before[::-1], _LEAD_CELLS)[::-1]
    return [f"…{lead.lstrip()}{blank}{after}", *parts[index + 1 :]]


def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(map(("W", "F").__contains__, map(unicodedata.east_asian_width, text)))


def _start_of(text: str, room: int) -> str:
    """As much as fits, without half a word at the end."""
    end = room
    while (excess := cells(text[:end]) - room) > 0:
        end -= (excess + 1) // 2
    start = text[:end]
    words, space, last = start.rpartition(" ")
    return words if space and last.isascii() and len(last) < 20 and text[end] != " " else start


def _plain_parts(markdown: str) -> list[str]:
    """Prose at even positions and formulas at odd ones."""
    prose, held = "\n", []
    for kind, piece in pieces(markdown.replace(_HELD, "")):
        if kind is None:
            prose += piece
        elif kind != "comment":
            prose += _HELD
            held.append((kind, piece))
    prose = _LINK.sub(lambda link: link[1] or "🖼", _LINE_MARK.sub("", prose))
    prose = " ".join(_BREAK_IN_CHINESE.sub("", prose).split())
    for emphasis in (_STARRED, _STARRED, _UNDERSCORED):
        prose = emphasis.sub(r"\2", prose)
    first, *rest = _ESCAPED.sub(r"\1", prose).split(_HELD)
    parts = [first]
    for (kind, piece), after in zip(held, rest, strict=False):
        if kind == "maths":
            formula = piece.strip("$") if piece[0] == "$" else piece[2:-2]
            parts += [f"${' '.join(formula.split())}$", after]
        else:
            fenced = piece.startswith(("```", "~~~")) and "\n" in piece
            code = piece.partition("\n")[2] if fenced else piece
            parts[-1] += " ".join(code.strip(piece[0]).split()) + after
    return parts
