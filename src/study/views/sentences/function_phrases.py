"""What the app and the commands both say about functions from the notes, as plain text."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

from study.language import tr
from study.render.markdown.title import plain_line

if TYPE_CHECKING:
    from study.grading.note_functions import Preparation
    from study.index.catalogue import Entry
    from study.workspace.exercise_session import ExerciseSession
    from study.workspace.function_session import FunctionSession


def is_from_notes(session: ExerciseSession) -> TypeGuard[FunctionSession]:
    """Whether it is a FunctionSession, without the 10 ms of imports that `isinstance` needs."""
    return bool(session.item.functions)


def listed_name(entry: Entry) -> str:
    """The id, with the title if the id does not hold it."""
    is_clear = entry.id.endswith(f".{entry.title}")
    return entry.id if is_clear else f"{entry.id} ({plain_line(entry.title)})"


def notes_verdict(session: FunctionSession) -> str:
    if not (session.report and session.report.passed):
        return tr("✗ Differs from your notes", "✗ 与你的笔记不一致")
    if session.noted.functions.accepted:
        return tr("✓ Agrees with your notes or an accepted version", "✓ 与笔记或已认可的写法一致")
    return tr("✓ Agrees with your notes on these inputs", "✓ 在这些输入上与你的笔记一致")


def accepted_message(session: FunctionSession, *, in_app: bool) -> str:
    how_to_undo = (
        tr("press the = key", "按 = 键") if in_app else f"\nstudy accept {session.item.id} --undo"
    )
    return tr(
        "Yours is right too. It counts as a pass, and from now on so does code that behaves "
        f"like it. To take this back: {how_to_undo}",
        f"已认可你的写法。它算作通过，今后行为与它一致的代码也算通过。如需撤回：{how_to_undo}",
    )


def call_outcome(preparation: Preparation | None) -> str:
    """What came of an example call that the learner has just given."""
    if preparation and preparation.graded and not preparation.wants_call:
        return tr(
            "The call is kept, and the exercise is graded.", "调用示例已保存，这个练习可以批改了。"
        )
    why = preparation.why_not if preparation else ""
    return tr(
        f"The call is kept, but it did not help. {why}", f"调用示例已保存，但没有起作用。{why}"
    )


def grading_status(preparation: Preparation | None, *, agreed: bool) -> str:
    if preparation is None:
        return tr("not prepared", "尚未准备") if agreed else tr("code changed", "代码有改动")
    return tr("graded", "自动批改") if preparation.graded else tr("not graded", "无法批改")
