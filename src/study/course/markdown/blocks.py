"""A Markdown file as a sequence of headings, prose and tagged entries."""

import re
from collections.abc import Iterator

from msgspec import Struct

from study.course.markdown.lexer import Mark, find_marks
from study.course.markdown.spans import pieces, without_comments
from study.course.notes_file import NotesFile
from study.language import Phrase

_ALMOST_A_CARD = Phrase(
    "This looks like a card but is not taken. Begin the line with Q: or C:, with nothing before.",
    "这一行像卡片，但未收录。请让它顶格以 Q: 或 C: 开头。",
)
_NO_ANSWER = Phrase(
    "This question is not taken: it needs a line that begins with A:.",
    "此问题未收录：缺少以 A: 开头的答案。",
)
_NO_QUESTION = Phrase(
    "This answer has no Q: line of its own, so it makes no card.",
    "此答案没有对应的 Q: 行，未生成卡片。",
)
_STRAY_HINT = Phrase(
    "This is not taken as a hint: H: belongs between Q: and A:.",
    "这一行未当作提示：H: 应写在 Q: 和 A: 之间。",
)
_MAYBE_CODE = Phrase(
    "This is not taken as a card. Put spaces around :: for a card, or `backticks` around code.",
    "这一行未当作卡片。如果是卡片，请在 :: 两侧加空格；如果是代码，请用 `反引号` 括起。",
)
_BULLET = re.compile(r"^[-*+] ")
_PROPERTY = re.compile(r"[a-z][a-z_-]*+")
_SCOPE = re.compile(r"\b[a-z_]++::[A-Za-z_]\w*+(?:[<(]|::| [a-z])", re.ASCII)
_BRACKETS = re.compile(r"[^\n\[]*+\[[^\n\]]++\]")


class Heading(Struct, frozen=True):
    line: int
    level: int
    text: str


class Prose(Struct, frozen=True):
    line: int
    text: str


class Entry(Struct, gc=False):
    """What follows a Q:, a C: or, in a task, an H:."""

    tag: str
    line: int
    text: str = ""
    hints: tuple[str, ...] = ()
    answer: str = ""


Block = Heading | Prose | Entry


def read_blocks(file: NotesFile, start: int, *, task: bool = False) -> Iterator[Block]:
    """The blocks from offset `start` on. A task has hints of its own, and no cloze cards."""
    text = file.text
    opening = Mark("-", text.count("\n", 0, start) + 1, start, start)
    marks = [opening, *_boundaries(file, find_marks(file, start), task)]
    ends = [mark.start for mark in marks[1:]] + [len(text)]
    entry: Entry | None = None
    hints: list[str] = []
    for mark, end in zip(marks, ends, strict=True):
        if entry and mark.kind == "A":
            entry.answer = _tidy(text[mark.end : end])
            continue
        if entry and mark.kind == "H" and entry.tag != "H" and not entry.answer:
            hints.append(_tidy(text[mark.end : end]))
            continue
        if entry:
            yield _with_hints(entry, hints)
            entry, hints = None, []
        if mark.kind in "QCH":
            entry = Entry(mark.kind, mark.line, _tidy(text[mark.end : end]))
            continue
        line, body = mark.line, text[mark.end : end]
        if mark.kind == "#":
            title, _, body = body.partition("\n")
            yield Heading(line, text.count("#", mark.start, mark.end), _unclosed(title))
            line += 1
        elif mark.kind == ":":
            pair, _, body = body.partition("\n")
            question, answer = _sides(pair)
            yield Entry("Q", line, _BULLET.sub("", question).strip(), answer=answer.strip())
            line += 1
        if prose := without_comments(body).strip("\n").rstrip():
            yield Prose(line + len(body) - len(body.lstrip("\n")), prose)
    if entry:
        yield _with_hints(entry, hints)


def _with_hints(entry: Entry, hints: list[str]) -> Entry:
    if hints:
        entry.hints = tuple(filter(None, hints))
    return entry


def _unclosed(title: str) -> str:
    """Without the optional closing marks of '## Title ##'."""
    bare = title.rstrip().rstrip("#")
    return (bare if bare.endswith(" ") else title).strip()


def _tidy(text: str) -> str:
    return without_comments(text).strip()


def _boundaries(file: NotesFile, marks: list[Mark], task: bool) -> Iterator[Mark]:
    """The marks that really begin something, with their tags in capitals. The rest are text.

    Lower-case tags count only where they complete a card, since "q: charge" is also a way to
    list symbols, and "a: …" to list choices.
    """
    text = file.text
    state, opened = "", Mark("", 0, 0, 0)
    for mark, answer_ahead in zip(marks, _answers_ahead(marks), strict=True):
        kind = mark.kind
        asking = state == "Q"
        after_gap = kind in "qc" and _follows_gap(text, mark)
        if kind == "Q" or (kind == "q" and answer_ahead and (after_gap or not asking)):
            kind = state = "Q"
            if not answer_ahead:
                file.report(mark.line, str(_NO_ANSWER))
                kind, state = "P", ""
        elif kind in "Aa" and asking and (kind == "A" or answer_ahead != "A"):
            kind = state = "A"
        elif kind in "Hh" and (asking or (kind == "H" and (state == "C" or task))):
            kind, state = "H", state if state in ("Q", "C") else "H"
        elif not task and (
            kind == "C" or (kind == "c" and not asking and _BRACKETS.match(text, mark.end))
        ):
            kind = state = "C"
        elif (
            (kind == "-" and state)
            or (kind == "#" and not asking and not (state and _is_empty(text, opened, mark)))
            or (kind == ":" and not (asking or task) and _is_one_liner(file, mark, bool(state)))
        ):
            state = ""
        else:
            if kind == "?" or (kind == "q" and (after_gap or not state)):
                file.report(mark.line, str(_ALMOST_A_CARD if kind == "?" else _NO_ANSWER))
            elif kind in "AH":
                file.report(mark.line, str(_NO_QUESTION if kind == "A" else _STRAY_HINT))
            continue
        # A question without an answer stays in the text, tag and all.
        opened = Mark(kind, mark.line, mark.start, mark.start if kind == "P" else mark.end)
        yield opened


def _sides(line: str) -> list[str]:
    """The line, split at each :: that stands outside code and maths."""
    guarded = (piece if kind else piece.replace("::", "\n") for kind, piece in pieces(line))
    return "".join(guarded).split("\n")


def _is_one_liner(file: NotesFile, mark: Mark, in_card: bool) -> bool:
    """Whether this is repeater's "question::answer", and not std::vector or "tags:: notes"."""
    end = file.text.find("\n", mark.start)
    line = file.text[mark.start : end if end >= 0 else None]
    question, *rest = _sides(line)
    if not rest or not question.strip() or ":::" in line or line.startswith(("    ", "\t", "|")):
        return False
    if _PROPERTY.fullmatch(question.strip("- ")) and question[-1] != " " and rest[0][:1] in " ":
        return False
    asks = question.rstrip().endswith(("?", "？"))
    if in_card and not (asks or _follows_gap(file.text, mark)):
        return False
    if len(rest) == 1 and (asks or not _SCOPE.search(line)):
        return True
    if not in_card:
        file.report(mark.line, str(_MAYBE_CODE))
    return False


def _answers_ahead(marks: list[Mark]) -> list[str]:
    """For each mark, "A", "a" or "": the clearest answer tag between it and the next card."""
    found: list[str] = []
    # An answer after a lower-case q: may be its own, or that of a question around it.
    nearest = any_answer = ""
    for mark in reversed(marks):
        found.append(any_answer if mark.kind == "Q" else nearest)
        if mark.kind in "QC-":
            nearest = any_answer = ""
        elif mark.kind == "q":
            nearest = ""
        elif mark.kind in "Aa":
            nearest = any_answer = "A" if "A" in (nearest, mark.kind) else "a"
    return found[::-1]


def _follows_gap(text: str, mark: Mark) -> bool:
    previous = text.rfind("\n", 0, max(mark.start - 1, 0)) + 1
    return not text[previous : mark.start].strip()


def _is_empty(text: str, opened: Mark, heading: Mark) -> bool:
    """Whether nothing but space stands between a tag and this heading."""
    return heading.line - opened.line < 4 and not text[opened.end : heading.start].strip()
