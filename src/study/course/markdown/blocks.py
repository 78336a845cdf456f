"""Splits a Markdown file into headings, prose and tagged entries such as cards."""

import re
from collections.abc import Iterator

from msgspec import Struct

from study.course.markdown.lexer import LineKind, Mark, find_marks
from study.course.markdown.one_line_cards import settle_pairs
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
    "This may be code or metadata, so it is not taken. Write Q: and A: for a card, "
    "or put `backticks` around code.",
    "这一行可能是代码或元数据，未收录。卡片请改用 Q: 和 A:，代码请用 `反引号` 括起。",
)
_TAGS = "<!-- tags:"
_BRACKETS = re.compile(r"[^\n\[]*+\[[^\n\]]++\]")


# Looking a member up on its enum is slow enough to show in a file of 100,000 cards.
_QUESTION, _ANSWER, _HINT, _CLOZE, _HEADING, _RULE, _ONE_LINER, _PROSE = list(LineKind)[:8]


class Block(Struct, gc=False):
    """A heading, some prose, or what follows a Q:, a C: or, in a task, an H:."""

    kind: LineKind
    line: int
    text: str
    hints: list[str] = []
    answer: str = ""
    # A heading's number of # signs.
    level: int = 0
    tags: tuple[str, ...] = ()


class FoundCard(Struct, gc=False):
    """A card in another tool's syntax, with its first and last lines."""

    line: int
    last_line: int
    question: str
    answer: str
    # What identifies it, where that is less than what it shows.
    wording: tuple[str, str] | None = None


def read_blocks(
    file: NotesFile, start: int, *, task: bool = False, one_liners: bool = True
) -> Iterator[Block]:
    """The blocks from offset `start` on. A task has hints of its own, and no cloze cards."""
    text, found = file.text, find_marks(file, start)
    if one_liners and not task:
        settle_pairs(text, found, among_answers=file.takes_questions and bool(file.settled))
    opening = Mark(_RULE, text.count("\n", 0, start) + 1, start, start)
    marks = [opening, *_boundaries(file, found, task)]
    ends = [mark.start for mark in marks[1:]] + [len(text)]
    entry: Block | None = None
    for mark, end in zip(marks, ends, strict=True):
        kind, line, body = mark.kind, mark.line, text[mark.end : end]
        if entry and kind is _ANSWER:
            entry.answer = without_comments(body).strip()
            entry.tags += _tags_in(body)
            continue
        if entry and kind is _HINT and entry.kind is not _HINT and not entry.answer:
            entry.hints += filter(None, [without_comments(body).strip()])
            entry.tags += _tags_in(body)
            continue
        if entry:
            yield entry
            entry = None
        if kind in (_QUESTION, _CLOZE, _HINT):
            entry = Block(kind, line, without_comments(body).strip(), tags=_tags_in(body))
            continue
        if kind is _HEADING:
            title, _, body = body.partition("\n")
            yield Block(kind, line, _unclosed(title), level=text.count("#", mark.start, mark.end))
            line += 1
        elif kind is _ONE_LINER:
            bulleted = text.startswith(("- ", "* ", "+ "), mark.start)
            question = text[mark.start + 2 * bulleted : mark.end].strip()
            answer, _, body = body[2:].partition("\n")
            yield Block(_QUESTION, line, question, answer=answer.strip())
            line += 1
        if body and (prose := without_comments(body).strip("\n").rstrip()):
            yield Block(_PROSE, line + len(body) - len(body.lstrip("\n")), prose)
    if entry:
        yield entry


def _tags_in(text: str) -> tuple[str, ...]:
    if _TAGS not in text:
        return ()
    comments = (each for kind, each in pieces(text) if kind and each.startswith(_TAGS))
    return tuple(tag for each in comments for tag in each[len(_TAGS) : -len("-->")].split())


def _unclosed(title: str) -> str:
    """Without the optional closing marks of '## Title ##'."""
    bare = title.rstrip().rstrip("#")
    return (bare if bare.endswith(" ") else title).strip()


def _boundaries(file: NotesFile, marks: list[Mark], task: bool) -> Iterator[Mark]:
    """The marks that really begin something. The rest are text.

    Lower-case tags count only where they complete a card, since "q: charge" is also a way to
    list symbols, and "a: …" to list choices.
    """
    # The state is the kind of text being read. A task's hint counts as an answer.
    text, state, opened = file.text, _PROSE, Mark(_RULE, 0, 0, 0)
    for mark, answer in zip(marks, _answers_ahead(marks), strict=True):
        kind, weak, asking = mark.kind, mark.weak, state is _QUESTION
        if kind is _QUESTION and (not weak or (answer and (not asking or _after_gap(text, mark)))):
            state = _QUESTION
            if not answer:  # it stays in the text, tag and all
                file.report(mark.line, *_NO_ANSWER)
                state, mark = _PROSE, Mark(_PROSE, mark.line, mark.start, mark.start)
        elif kind is _ANSWER and asking and not (weak and answer and not answer.weak):
            state = _ANSWER
        elif kind is _HINT and (asking or (not weak and (state is _CLOZE or task))):
            state = _ANSWER if state is _PROSE else state
        elif kind is _CLOZE and not (
            task or (weak and (asking or not _BRACKETS.match(text, mark.end)))
        ):
            state = _CLOZE
        elif (kind is _RULE and state is not _PROSE) or (
            kind in (_HEADING, _ONE_LINER)
            and (state is _PROSE or (not asking and _ends_card(text, opened, mark)))
        ):
            state = _PROSE
        else:
            if fault := _fault(text, mark, state):
                file.report(mark.line, *fault)
            continue
        yield (opened := mark)


def _fault(text: str, mark: Mark, state: LineKind) -> Phrase | None:
    """Why a mark that is read as text may have been meant otherwise."""
    if mark.kind is _QUESTION and (state is _PROSE or _after_gap(text, mark)):
        return _NO_ANSWER
    if mark.kind is LineKind.UNCLEAR_PAIR and state is _PROSE:
        return _MAYBE_CODE
    if mark.kind is LineKind.NEAR_TAG:
        return _ALMOST_A_CARD
    return None if mark.weak else {_ANSWER: _NO_QUESTION, _HINT: _STRAY_HINT}.get(mark.kind)


def _ends_card(text: str, opened: Mark, mark: Mark) -> bool:
    """Whether a heading or a one-line card ends the card above, rather than belonging to it."""
    above = text[max(opened.start, mark.start - 200) : mark.start].rstrip()
    announced = above.endswith((":", "："))
    if mark.kind is _HEADING:
        is_first = mark.line - opened.line < 4 and not text[opened.end : mark.start].strip()
        return not (is_first or (announced and not _after_gap(text, mark)))
    asks = text[mark.start : mark.end].rstrip().endswith(("?", "？"))
    return asks or (_after_gap(text, mark) and not announced)


def _answers_ahead(marks: list[Mark]) -> list[Mark | None]:
    """For each mark, the clearest answer tag between it and the next card."""
    found: list[Mark | None] = []
    # An answer after a lower-case q: may be its own, or that of a question around it.
    nearest = any_answer = None
    for mark in reversed(marks):
        kind = mark.kind
        found.append(any_answer if kind is _QUESTION and not mark.weak else nearest)
        if kind is _ANSWER:
            nearest = any_answer = nearest if nearest and not nearest.weak else mark
        elif kind is _RULE or (kind in (_QUESTION, _CLOZE) and not mark.weak):
            nearest = any_answer = None
        elif kind is _QUESTION:
            nearest = None
    return found[::-1]


def _after_gap(text: str, mark: Mark) -> bool:
    previous = text.rfind("\n", 0, max(mark.start - 1, 0)) + 1
    return not text[previous : mark.start].strip()
