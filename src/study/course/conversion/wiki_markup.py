"""Rewrites Obsidian's and Logseq's links, embeds, callouts, comments and highlights as Markdown."""

import re
from collections.abc import Callable

from study.course.conversion.inline_html import lines_without_html
from study.course.links import EMBED_TITLE
from study.course.markdown.spans import masked
from study.files import IMAGE_SUFFIXES

# A text with none of these has nothing to rewrite outside a vault.
CLUES = ("[[", "%%", "[!")

_ANY_LINK = r"(?P<embed>!)?\[\[(?P<target>[^\[\]\n]++)\]\]"
# Outside a vault, `x[[name]]`, `[[1, 2]]` and `a %% b %% c` are code.
_CLEAR_LINK = rf"(?=!|(?<![A-Za-z0-9_\])])\[\[[^\W\d][^\[\],\n]{{2,}}+\]\](?!\()){_ANY_LINK}"
_CALLOUT = r"(?<=>)[ ]?\[!(?P<kind>[\w|-]++)\][+-]?[ ]*+(?P<title>.*+)"
_ANYWHERE = re.compile(rf"{_CLEAR_LINK}|{_CALLOUT}|[ ]?(?<![\w%])%%[^\s%][^%\n]*+(?<! )%%(?!\w)")
_IN_VAULT = re.compile(
    rf"""{_ANY_LINK} | {_CALLOUT} | [ ]?%%(?:[^%]|%(?!%))*+%%
      | (?:[ ]|^)\^[A-Za-z0-9-]{{4,}}+[ ]*+$                  # a block's id
      | (?P<mark>==|\^\^)(?P<marked>(?!\s)(?:(?!(?P=mark)).)++)(?<!\s)(?P=mark)
    """,
    re.MULTILINE | re.VERBOSE,
)
_NO_NOTE = re.compile(r"[<>]|\.(?:pdf|mp[34]|m4a|wav|ogg|webm|mov|canvas|base|excalidraw)\b", re.I)
_SIZE = re.compile(r"\d++(?:x\d++)?")


def from_any_note(text: str) -> str:
    """Rewrites only what cannot be meant otherwise."""
    return _rewritten(text, _ANYWHERE) if any(clue in text for clue in CLUES) else text


def from_vault(text: str) -> str:
    return lines_without_html(_rewritten(text, _IN_VAULT))


def replaced(text: str, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> str:
    """Like `pattern.sub`, outside code and maths. The matches given to `new` are in masked text."""
    if not pattern.search(text):
        return text
    parts, position = [], 0
    for found in pattern.finditer(masked(text)):
        parts += [text[position : found.start()], new(found)]
        position = found.end()
    return "".join(parts) + text[position:]


def _rewritten(text: str, pattern: re.Pattern[str], *, nested: bool = False) -> str:
    def inner(found: re.Match[str], group: str) -> str:
        part = text[slice(*found.span(group))]
        return part if nested else _rewritten(part, pattern, nested=True)

    def new(found: re.Match[str]) -> str:
        if found["target"]:
            target = text[slice(*found.span("target"))]
            return _link(target, bool(found["embed"]), in_vault=pattern is _IN_VAULT)
        if found["kind"]:
            title = inner(found, "title").strip() or found["kind"].partition("|")[0].capitalize()
            return f" {_bold(title)}  "
        return _bold(inner(found, "marked")) if found.lastgroup == "marked" else ""

    return replaced(text, pattern, new)


def _bold(text: str) -> str:
    return text if "**" in text else f"**{text}**"


def _link(written: str, embedded: bool, in_vault: bool) -> str:
    target, _, label = (part.strip() for part in written.replace("\\|", "|").partition("|"))
    page, _, place = target.partition("#")
    if embedded and page.lower().endswith(IMAGE_SUFFIXES):
        caption = label.partition("|")[0]
        return f"![{'' if _SIZE.fullmatch(caption) else caption}](<{page}>)"
    address = f"{page.removesuffix('.md')}.md{'#' * bool(place)}{place}"
    place = "" if place.startswith("^") else place.replace("#", " › ")
    name = label or " › ".join(filter(None, [page.removesuffix(".md"), place])) or target
    if embedded and in_vault and page and not _NO_NOTE.search(target):
        return f"[*→ {name}*](<{address}>{EMBED_TITLE}"
    return f"*→ {name}*" if embedded else name
