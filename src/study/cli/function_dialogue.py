"""Asking for consent to run the notes' Python, preparing it, and saying what came of that."""

from collections.abc import Sequence

import click

from study.cli.output import at_terminal, progress_bar, remark, say
from study.course.model import Exercise
from study.did_you_mean import as_argument
from study.grading.host.grader import Grader
from study.language import counted, tr
from study.views.sentences.function_phrases import listed_name
from study.views.sentences.phrases import first_few
from study.workspace.function_session import FunctionSession
from study.workspace.functions.consent import (
    Consent,
    NoteProgram,
    consent_question,
    give_consent,
    not_agreed,
)
from study.workspace.functions.note_exercise import NoteExercise, prepare_all, soonest_first
from study.workspace.workspace import Workspace

# About ten seconds' work.
_PREPARED_AT_ONCE = 100
_LISTED = 10
_ANSWERS: dict[str, Consent] = {"y": "yes", "m": "mine", "n": "no"}


def ask_consent(workspace: Workspace, programs: Sequence[NoteProgram]) -> bool:
    """False also if there is no one to ask. `programs` are under one added path."""
    if not at_terminal():
        return False
    remark(consent_question(programs))
    root = programs[0].note.root
    remark(
        f"  y  run it\n  m  I write {root} myself: do not ask again\n  n  do not run it",
        f"  y  允许运行\n  m  {root} 是我自己写的，以后不再询问\n  n  不运行",
    )
    choice = click.Choice(list(_ANSWERS), case_sensitive=False)
    consent = _ANSWERS[click.prompt(tr("Run it?", "允许运行吗？"), "n", type=choice, err=True)]
    with progress_bar("Reading notes", "正在读取笔记") as tick:
        give_consent(workspace, programs, consent, tick)
    return consent != "no"


def open_functions(workspace: Workspace, item: Exercise, *, needs_code: bool) -> FunctionSession:
    session = FunctionSession(workspace, item)
    program = session.noted.program
    if not program.agreed and not needs_code:
        remark(str(not_agreed([program])))
        return session
    if not program.agreed and ask_consent(workspace, [program]):
        session.take_edits()
    if session.noted.foreign:
        command = f"study functions --trust {as_argument(item.id)}"
        remark(
            f"Code that you added to it on another machine is not used yet. To use it: {command}",
            f"你在其他机器上为它添加的代码尚未启用。如需启用：{command}",
        )
    with Grader(preload=False) as grader:
        session.prepare(grader)
    return session


def prepare_some(workspace: Workspace, exercises: Sequence[NoteExercise]) -> None:
    waiting = [each for each in exercises if each.program.agreed and each.preparation() is None]
    with Grader(preload=False) as grader, progress_bar("Preparing", "正在准备") as tick:
        prepare_all(soonest_first(workspace, waiting)[:_PREPARED_AT_ONCE], grader, tick)


def print_outcome(exercises: Sequence[NoteExercise]) -> None:
    """Which are graded, which are not and why, and the mistakes in the notes."""
    ready = {listed_name(e.entry): found for e in exercises if (found := e.preparation())}
    graded = [id for id in ready if ready[id].graded]
    ungraded = [f"{id}: {ready[id].why_not}" for id in ready if not ready[id].graded]
    first_with = {notice: id for id in reversed(ready) for notice in ready[id].notices}
    notices = [f"{id}: {notice}" for notice, id in reversed(first_with.items())]
    for title, rows in (
        (tr("Graded against your notes", "对照你的笔记自动批改"), graded),
        (tr("Not graded, but compared side by side", "无法批改，改为并排对照"), ungraded),
        (tr("Mistakes in your notes", "笔记中的错误"), notices),
    ):
        if rows:
            say(f"{title} ({len(rows):,}):", f"{title}（{len(rows):,}）：")
            say("\n".join(f"  {row}" for row in first_few(rows, _LISTED)))
    if left := len(exercises) - len(ready):
        more = counted(left, "more exercise", "个练习")
        say(f"{more} will be prepared when needed.", f"另有 {more}会在用到时再准备。")
    if exercises:
        review = f"study review {as_argument(exercises[0].entry.id)}"
        say(
            f"\nThey join your queue in turn. To pick among them: study functions\n"
            f"To write one now: {review}",
            f"\n它们会依次进入队列。挑选要练习的：study functions\n现在就练一个：{review}",
        )
