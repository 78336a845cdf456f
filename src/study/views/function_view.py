"""Functions from the notes: what is said of their grading, and code beside the notes' version."""

import difflib
import re
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from rich.text import Text

from study.language import tr
from study.render.palette import Palette
from study.text import printable
from study.views.layout import bulleted, paragraph, side_by_side
from study.views.sentences.function_phrases import is_from_notes
from study.workspace.exercise_session import ExerciseSession


def remark_lines(
    session: ExerciseSession, width: int, palette: Palette, *, in_app: bool
) -> list[Text]:
    """Why it is not graded, what can be done about that, and the mistakes in the notes."""
    if not is_from_notes(session):
        return []
    id, remarks = session.item.id, []
    if preparation := session.preparation:
        if not session.graded:
            how = tr("press Ctrl-S", "按 Ctrl-S") if in_app else f"\nstudy compare {id}"
            remarks += [
                tr("Not graded. ", "无法批改。") + preparation.why_not,
                tr(f"Write it, then compare it with your notes: {how}", f"写完后与笔记对照：{how}"),
            ]
        elif preparation.why_not:
            names = ", ".join(preparation.graded)
            remarks.append(
                tr(f"The checks cover only {names}. ", f"只批改 {names}。") + preparation.why_not
            )
        if preparation.wants_call:
            how = tr("press the ( key", "按 ( 键") if in_app else f"\nstudy call {id} '…'"
            remarks.append(
                tr(
                    f"One example call may make it gradable: {how}",
                    f"给出一个调用示例，也许就能批改：{how}",
                )
            )
        remarks += preparation.notices
    if session.noted.foreign and in_app:
        remarks.append(
            tr(
                "Code that you added to it on another machine is not used yet: press y to see it.",
                "你在其他机器上为它添加的代码尚未启用：按 y 查看。",
            )
        )
    return bulleted(remarks, palette.warning, width)


def remarks_under_task(session: ExerciseSession, width: int, palette: Palette) -> list[Text]:
    lines = remark_lines(session, width, palette, in_app=False)
    return [Text(), *lines] if lines else []


def comparison_lines(code: str, notes: str, width: int, palette: Palette) -> list[Text]:
    """Two columns, in which the lines that differ are coloured and marked."""
    yours, theirs = _code_lines(code), _code_lines(notes)
    # The imports and helpers that both begin with are left out.
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(yours, theirs, strict=False))
    starts = (n for n, (line, _) in enumerate(shared) if line.startswith(("def ", "class ")))
    first, half = max(starts, default=0), (width - 1) // 2
    yours, theirs = yours[first:], theirs[first:]
    titles = tr("  Yours", "  你写的"), tr("  Your notes", "  你的笔记")
    lines = side_by_side([paragraph(t, half, f"bold {palette.heading}") for t in titles], half + 1)
    matcher = difflib.SequenceMatcher(None, _unspaced(yours), _unspaced(theirs), autojunk=False)
    for kind, start, end, their_start, their_end in matcher.get_opcodes():
        colours = ("", "") if kind == "equal" else (palette.warning, palette.good)
        for pair in zip_longest(yours[start:end], theirs[their_start:their_end], fillvalue=""):
            cells = [_cell(*each, half, palette) for each in zip(pair, colours, strict=True)]
            lines += side_by_side(cells, half + 1)
    return lines


def _unspaced(lines: Sequence[str]) -> list[str]:
    """Each line with its indentation, and no other spaces."""
    return [re.sub(r"(?<=\S) +", "", line) for line in lines]


def _code_lines(code: str) -> list[str]:
    return [printable(line.rstrip()) for line in code.expandtabs(4).splitlines() if line.strip()]


def _cell(line: str, colour: str, width: int, palette: Palette) -> list[Text]:
    """Indentation is halved, and a long line goes on under its own start."""
    if not line:
        return []
    indent = " " * min((len(line) - len(line.lstrip())) // 2, width // 3)
    rows = paragraph(line.lstrip(), width - 4 - len(indent), colour)
    mark = ("▎ ", colour) if colour else ("│ ", palette.muted)
    return [
        Text.assemble(mark, indent, ("↪ " if n else "", palette.muted), row)
        for n, row in enumerate(rows)
    ]
