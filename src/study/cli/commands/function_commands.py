"""`study functions`, `compare`, `call` and `accept`, for the functions in the learner's notes."""

from functools import partial
from pathlib import Path

import click

from study.cli import drawing
from study.cli.arguments import ANY_PATH, complete_any_id, exercise_argument, open_workspace
from study.cli.click_translation import command, flag
from study.cli.commands.exercise_commands import working_file
from study.cli.exercise_opening import open_exercise
from study.cli.function_dialogue import prepare_some
from study.cli.output import at_terminal, remark, say, show
from study.cli.rating_dialogue import after_a_pass
from study.errors import StudyError
from study.grading.host.grader import Grader
from study.grading.source_code import read_solution
from study.language import tr
from study.progress.events import Acceptance, ExampleCall
from study.views.sentences.function_phrases import (
    accepted_message,
    call_outcome,
    grading_status,
    listed_name,
)
from study.workspace.function_session import FunctionSession
from study.workspace.functions.consent import not_agreed, read_programs, trust_snippets
from study.workspace.functions.note_exercise import NoteExercise, note_exercises
from study.workspace.functions.selection import pick
from study.workspace.workspace import Workspace

_undo = flag("--undo", "Take back the latest one.", "撤回最近的一个。")


@command(
    "List the functions in your notes, and pick those to practise.\n\nAn ID is an exercise's or "
    "a chapter's. [x] marks the picked ones; `study suspend` and `study resume` change one.",
    "列出笔记中的函数，并挑选要练习的。\n\nID 可以是练习或章节。[x] 表示已选中；"
    "单个函数可用 `study suspend` 和 `study resume` 调整。",
)
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=complete_any_id)
@flag("--only", "Practise these, and no other functions.", "只练习这些函数。")
@flag(
    "--trust",
    "Show the example calls and accepted versions from other machines, and agree to run them.",
    "显示来自其他机器的调用示例和已认可的写法，并同意运行。",
    name="trusted",
)
def functions_command(ids: tuple[str, ...], only: bool, trusted: bool) -> None:
    with open_workspace() as workspace:
        named = workspace.entries_named(ids) if ids else None
        exercises = note_exercises(workspace, named)
        if only and not (ids and exercises):
            raise StudyError("Name the functions to practise.", "请指定要练习的函数。")
        if only:
            every = [each.entry.id for each in note_exercises(workspace)]
            pick(workspace, every, {each.entry.id for each in exercises})
        if trusted:
            _trust_foreign(workspace, exercises)
        exercises = note_exercises(
            workspace, None if only or not ids else workspace.entries_named(ids)
        )
        prepare_some(workspace, exercises)
        for exercise in exercises:
            say(_row(exercise))
        waiting = [note for note in workspace.catalogue.note_code() if not note.practised]
        for root in dict.fromkeys(note.root for note in waiting):
            programs = read_programs(workspace, [note for note in waiting if note.root == root])
            remark(str(not_agreed(programs)))
        if not (exercises or waiting):
            say("No functions were found in your notes.", "你的笔记里没有找到函数。")


@command(
    "Set what you wrote beside the function in your notes.\n\nThis is how a function that is not "
    "graded is practised. The code is kept, and you rate it yourself.",
    "把你写的代码与笔记里的函数并排对照。\n\n无法批改的函数就这样练习。代码会保存，由你自己评级。",
)
@exercise_argument
@click.argument("file", required=False, type=ANY_PATH)
def compare_command(id: str, file: Path | None) -> None:
    with open_workspace() as workspace:
        session = _open_function(workspace, id)
        session.keep_for_comparing(read_solution(file or working_file(session)))
        code, notes = session.compared_code, session.reference
        show(partial(drawing.function_view.comparison_lines, code, notes))
        after_a_pass(session, rated=False)


@command(
    "Give an example call of a function in your notes.\n\nIt shows which inputs the function "
    "takes, as in 'scale(np.array([1.0, 4.0]), 2)'. Alone, lists the calls that you gave.",
    "为笔记里的函数给出调用示例。\n\n示例说明函数接受什么样的输入，"
    "如 'scale(np.array([1.0, 4.0]), 2)'。不带 CALL 时列出已给的示例。",
)
@exercise_argument
@click.argument("call", required=False)
@_undo
def call_command(id: str, call: str | None, undo: bool) -> None:
    with open_workspace() as workspace, Grader(preload=False) as grader:
        session = _open_function(workspace, id)
        if undo:
            session.take_back(ExampleCall)
            say("The example call is taken back.", "已撤回调用示例。")
        elif call is None:
            say("\n".join(session.snippets(ExampleCall)) or tr("No calls yet.", "还没有调用示例。"))
        else:
            session.keep_call(call)
            session.prepare(grader)
            say(call_outcome(session.preparation))
            raise click.exceptions.Exit(0 if session.graded else 1)


@command(
    "Say that your last solution is right too, though it differs from your notes.\n\n"
    "It counts as a pass, and from now on so does code that behaves like it.",
    "认可你最近一次提交的写法：虽与笔记不同，但也是对的。\n\n它算作通过，今后行为与它一致的代码也算通过。",
)
@exercise_argument
@_undo
def accept_command(id: str, undo: bool) -> None:
    with open_workspace() as workspace, Grader(preload=False) as grader:
        session = _open_function(workspace, id)
        if undo:
            session.take_back(Acceptance)
            return say("That solution is no longer accepted.", "已撤回对那种写法的认可。")
        session.check_last_attempt(grader)
        session.accept()
        say(accepted_message(session, in_app=False))
        return after_a_pass(session, rated=False)


def _open_function(workspace: Workspace, id: str) -> FunctionSession:
    session = open_exercise(workspace, id)
    if not isinstance(session, FunctionSession):
        raise StudyError(
            f"{session.item.id} is not a function from your notes. `study functions` lists those.",
            f"{session.item.id} 不是你笔记里的函数。用 `study functions` 可以列出它们。",
        )
    return session


def _trust_foreign(workspace: Workspace, exercises: list[NoteExercise]) -> None:
    foreign = [(exercise.entry.id, code) for exercise in exercises for code in exercise.foreign]
    for id, code in foreign:
        remark(f"# {id}\n{code.rstrip()}\n")
    if foreign and (not at_terminal() or click.confirm(tr("Run it?", "允许运行吗？"), err=True)):
        trust_snippets(workspace, (code for _, code in foreign))


def _row(exercise: NoteExercise) -> str:
    entry, preparation = exercise.entry, exercise.preparation()
    status = grading_status(preparation, agreed=exercise.program.agreed)
    said = filter(None, (preparation.why_not, *preparation.notices)) if preparation else ()
    return "\n      ".join(
        [f"[{' ' if entry.standing.suspended else 'x'}] {listed_name(entry)} · {status}", *said]
    )
