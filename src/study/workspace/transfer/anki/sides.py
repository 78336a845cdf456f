"""Turns a card's filled templates into a question, hints and an answer in Markdown."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from study.course.conversion.html_cleaning import parsed
from study.course.conversion.html_fields import field_as_markdown
from study.course.markdown.spans import masked
from study.workspace.transfer.anki.templates import filled
from study.workspace.transfer.anki.unpacking.collection import NoteType, Template

_ANSWER_LINE = re.compile(r"""<hr\b[^<>]*?\bid=["']?answer\b[^<>]*+>""", re.IGNORECASE)
_HIDES = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CSS_PIECE = re.compile(r"([^{}]*+)([{}])")
_PLAIN_SELECTOR = re.compile(r"[.#][\w-]++")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")  # Anki shows none of them.
_HEADING = re.compile(r"^( *+)#{1,6} ++(.*\S)", re.MULTILINE)


class Sides(NamedTuple):
    """A cloze is still written as {{c1::…}}."""

    question: str
    hints: tuple[str, ...]
    # What the back shows beyond the question, if it begins with that. Otherwise all of the back.
    answer: str
    follows_question: bool


def sides_of(kind: NoteType, template: Template, fields: Mapping[str, str], number: int) -> Sides:
    front = filled(template.question, fields, number, is_answer=False)
    back = filled(template.answer, fields, number, is_answer=True)
    visible, *hidden_hints = _without_hidden(front.html, kind.css)
    question = _markdown(visible) or _markdown(front.spoken)
    hints = tuple(filter(None, map(_markdown, front.hints + hidden_hints)))
    # `fields` has no FrontSide, so the back repeats the question only if its template does.
    follows, parts = "FrontSide" in template.answer, list[str]()
    for html in _ANSWER_LINE.split(back.html, maxsplit=1):
        part = _markdown(html)
        if not follows and not parts and _opens_with(part, question):
            follows, part = True, part.removeprefix(question).strip()
        parts += filter(None, [part])
    return Sides(question, hints, "\n\n".join(parts) or _markdown(back.spoken), follows)


def _opens_with(text: str, lines: str) -> bool:
    return text.startswith(lines) and text[len(lines) :].lstrip(" ")[:1] in ("", "\n")


@lru_cache(maxsize=64)
def _markdown(html: str) -> str:
    """A heading would end the card, so it becomes a bold line."""
    html = html if html.isprintable() else _CONTROLS.sub("", html)
    text = field_as_markdown(html if "<" in html else " ".join(html.split()))
    for heading in reversed(list(_HEADING.finditer(masked(text)))) if "# " in text else ():
        title = text[slice(*heading.span(2))].replace("**", "")
        text = f"{text[: heading.end(1)]}**{title}**{text[heading.end() :]}"
    return text


def _without_hidden(html: str, css: str) -> list[str]:
    """What a front shows, followed by each part that it hides and calls a hint.

    Any other hidden part may be the answer. What a back hides is kept, as a button may show it.
    """
    hidden = {name for name in _hidden_by(css) if name[1:] in html}
    if not hidden and not _HIDES.search(html):
        return [html]
    page, hints = parsed(html), []
    for tag in page.find_all(True):
        names = {f"#{tag.get('id')}", *(f".{name}" for name in tag.get_attribute_list("class"))}
        if names & hidden or _HIDES.search(str(tag.get("style"))):
            tag.extract()
            hints += [tag] * any("hint" in name.lower() for name in names)
    # A front that hides all of its text is filled in by a script.
    return list(map(str, (page, *hints))) if page.text.strip() or page.find("img") else [html]


@lru_cache(maxsize=64)
def _hidden_by(css: str) -> set[str]:
    """The classes and ids that a note type's style hides on every device."""
    hidden, within = set[str](), []
    for text, brace in _CSS_PIECE.findall(re.sub(r"/\*.*?(?:\*/|\Z)", "", css, flags=re.DOTALL)):
        if brace == "{":
            within.append(text)
        elif within:
            selectors = map(str.strip, within.pop().split(","))
            if not within and _HIDES.search(text):
                hidden.update(filter(_PLAIN_SELECTOR.fullmatch, selectors))
    return hidden
