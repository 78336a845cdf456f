"""Makes cards of other tools' clozes, in which several hidden parts can share a card."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from study.course.chapter_builder import ChapterBuilder
from study.course.markdown.answer_parts import AnswerParts
from study.course.markdown.cloze import BadCloze, Sides, check_length, check_parts, emphasised
from study.course.markdown.naming import BLANK
from study.course.markdown.spans import pieces, verbatim_spans

ANKI_CLOZE = re.compile(r"\{\{c(\d{1,4}+(?:,\d{1,4}+)*+)::")
_ANKI_MARK = re.compile(rf"{ANKI_CLOZE.pattern}|::|[{{}}]")
_PARAGRAPH = re.compile(r"[^\n]++(?:\n(?![ \t]*+$)[^\n]++)*+", re.MULTILINE)


class Gap(NamedTuple):
    """A hidden part. Its offsets are in the text that has lost the marks of its clozes."""

    start: int
    end: int
    # The numbers of the cards that ask for it, and of those that hide it without asking.
    asked: tuple[int, ...]
    hint: str = ""
    concealed: tuple[int, ...] = ()


class Cloze(NamedTuple):
    text: str
    gaps: list[Gap]


def has_anki_cloze(text: str) -> bool:
    """Whether it has one outside code, where it would only be spoken of."""
    return "{{c" in text and bool(ANKI_CLOZE.search(_without_code(text)))


def add_anki_clozes(
    draft: ChapterBuilder,
    text: str,
    line: int,
    hints: tuple[str, ...] = (),
    more: str = "",
    explicit_id: str | None = None,
    tags: tuple[str, ...] = (),
) -> str:
    """Adds a card for each number, and returns the text to read. An id gets `-c1` and so on."""
    try:
        cloze = anki_cloze(text)
        cards = cloze_sides(cloze)
    except BadCloze as error:
        draft.file.report(line, *error.args)
        return text
    if len(cloze.gaps) < len(ANKI_CLOZE.findall(text)) or not cards:
        draft.file.report(
            line,
            "A cloze here makes no card: it is empty, or is never closed with }}.",
            "这里有一个填空未生成卡片：内容为空，或没有用 }} 闭合。",
        )
    for number, (question, answer) in cards.items():
        named = explicit_id and f"{explicit_id}-c{number}"
        parts = AnswerParts(answer, more=more) if more else None
        draft.add_card(question, answer, hints, line, named, parts=parts, tags=tags, cloze=text)
    return cloze.text


def add_clozes_in_prose(draft: ChapterBuilder, prose: str, line: int) -> str:
    """Adds the cards of each paragraph that has Anki's clozes, and returns the text to read."""
    if not has_anki_cloze(prose):
        return prose
    shown, position = [], 0
    for paragraph in _PARAGRAPH.finditer(_without_code(prose)):
        if ANKI_CLOZE.search(paragraph[0]):
            start, end = paragraph.span()
            line += prose.count("\n", position, start)
            shown += [prose[position:start], add_anki_clozes(draft, prose[start:end], line)]
            line, position = line + prose.count("\n", start, end), end
    return "".join(shown) + prose[position:]


def _without_code(text: str) -> str:
    return "".join("\0" * len(piece) if kind == "code" else piece for kind, piece in pieces(text))


def anki_cloze(written: str) -> Cloze:
    """Reads `{{c1::hidden::hint}}`, which may be nested. Raises BadCloze past the limits."""
    check_length(written)
    text, gaps, position = "", [], 0
    # For each open cloze: its mark, where it and its hint start, and its open braces.
    marks: list[re.Match[str]] = []
    starts: list[list[int]] = []
    depths: list[int] = []
    for mark in _ANKI_MARK.finditer(written):
        if mark.start() < position:
            continue
        text, position = text + written[position : mark.start()], mark.end()
        if mark[1]:
            marks, starts, depths = [*marks, mark], [*starts, [len(text)]], [*depths, 0]
        elif marks and _closes(mark, depths[-1]):
            (start, *hints), numbers = starts.pop(), map(int, marks.pop()[1].split(","))
            text, hint = (text[: hints[0]], text[hints[0] + 2 :]) if hints else (text, "")
            gaps.append(Gap(start, len(text), tuple(numbers), hint))
            depths.pop()
            position += 1
        else:
            if marks and mark[0] == "::":
                starts[-1].append(len(text))
            elif marks:
                depths[-1] = max(0, depths[-1] + (1 if mark[0] == "{" else -1))
            text += mark[0]
    return Cloze(text + written[position:], gaps)


def _closes(mark: re.Match[str], depth: int) -> bool:
    r"""Anki closes at the first `}}`. We wait for TeX's braces, as in `x^{2}}}`, if we can."""
    text, at = mark.string, mark.start()
    if not text.startswith("}}", at):
        return False
    following = ANKI_CLOZE.search(text, at)
    return not depth or "}}" not in text[at + 1 : following.start() if following else None]


def cloze_of(written: str, marks: Sequence[tuple[int, int, str, Gap]]) -> Cloze:
    """Takes for each cloze its offsets as written, its hidden text, and its gap without offsets."""
    check_length(written)
    text, gaps, position = "", [], 0
    for start, end, hidden, gap in marks:
        text += written[position:start]
        gaps.append(gap._replace(start=len(text), end=len(text) + len(hidden)))
        text, position = text + hidden, end
    return Cloze(text + written[position:], gaps)


def cloze_sides(cloze: Cloze) -> dict[int, Sides]:
    """The question and answer of each numbered card. Raises BadCloze past the limits."""
    gaps = [gap for gap in cloze.gaps if cloze.text[gap.start : gap.end].strip()]
    gaps.sort(key=lambda gap: (gap.start, -gap.end))
    numbers = sorted({number for gap in gaps for number in gap.asked})
    check_parts(max(len(gaps), len(numbers)))
    spans = list(verbatim_spans(cloze.text))

    def kind_at(gap: Gap) -> str:
        return next((kind for kind, a, b in spans if a < gap.start and gap.end < b), "")

    kinds = {gap: kind_at(gap) for gap in gaps}
    return {number: _sides(cloze.text, gaps, number, kinds.__getitem__) for number in numbers}


def _sides(text: str, gaps: list[Gap], number: int, kind_at: Callable[[Gap], str]) -> Sides:
    question, answer, position = "", "", 0
    for gap in gaps:
        if gap.start < position or number not in (*gap.asked, *gap.concealed):
            continue
        before, hidden, position = text[position : gap.start], text[gap.start : gap.end], gap.end
        kind, after = kind_at(gap), text[gap.end : gap.end + 1]
        hint = f" ({gap.hint.strip()})" if gap.hint.strip() else ""
        if number not in gap.asked:
            blank = shown = "…"
        elif kind == "maths":
            blank, shown = f"{{{BLANK}{hint}}}", f"{{[{hidden}]}}"
        elif kind:
            blank, shown = BLANK + hint, hidden
        else:  # "[…](" would open a link, and "[…]:" define one
            blank = BLANK + (hint or "\\" * (after in ("(", ":")))
            last = (answer + before)[-1:]
            # Within or around the author's own emphasis, more stars would undo it.
            shown = hidden
            if "*" not in last + after and "**" not in hidden:
                shown = emphasised(last, hidden, after)[len(last) :].removesuffix(after)
        question, answer = question + before + blank, answer + before + shown
    return (question + text[position:]).strip(), (answer + text[position:]).strip()
