"""`study start`, `submit`, `watch` and `debug`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from study.cli.arguments import ANY_PATH, agreed_to_run, exercise_argument, open_workspace
from study.cli.commands import attempt_commands
from study.cli.commands.rating_commands import LetterChoice, rated_message
from study.cli.output import at_terminal, json_option, print_json, remark, say, show
from study.course.model import Exercise
from study.errors import StudyError
from study.grading.host.grader import Grader
from study.grading.report import Report
from study.grading.source_code import read_solution
from study.language import tr
from study.progress.events import Letter
from study.render.palette import Palette
from study.workspace import ratings
from study.workspace.exercise_session import checks_folder, exercise_named, record_attempt
from study.workspace.trust import not_trusted
from study.workspace.working_file import WorkingFile
from study.workspace.workspace import Workspace

if TYPE_CHECKING:
    from rich.text import Text

_file = click.argument("file", required=False, type=ANY_PATH)
_seed = click.option(
    "--seed",
    type=click.IntRange(0, 999_999_999_999),
    metavar="N",
    help=tr("Repeat the random inputs of an earlier report.", "重现之前某次报告的随机输入。"),
)


@click.command(
    "start",
    help=tr(
        "Write an exercise's starter file and print its path.\n\nWork in progress is left alone. "
        "When the exercise is due again you get a clean starter, and the old file is kept.",
        "生成练习的起始文件并显示路径。\n\n不会动正在写的代码。练习再次到期时会换成干净的起始代码，旧文件另行保留。",
    ),
)
@exercise_argument
@click.option("--fresh", is_flag=True, help=tr("Start again now.", "现在就重新开始。"))
def start_command(id: str, fresh: bool) -> None:
    with open_workspace() as workspace:
        exercise = exercise_named(workspace, id)
        checks_folder(exercise)
        say(str(_started(workspace, exercise, afresh=fresh)))
        if at_terminal():
            remark(
                tr(
                    f"The task: study show {exercise.id}\nTo grade: study submit {exercise.id}",
                    f"查看任务：study show {exercise.id}\n提交批改：study submit {exercise.id}",
                )
            )


@click.command(
    "submit",
    help=tr(
        "Grade a solution and record the attempt.\n\nFILE is Python or a Jupyter notebook; "
        "by default, the one from `study start`. The exit status is 1 unless it passes.",
        "批改代码并记录这次提交。\n\nFILE 可以是 Python 文件或 Jupyter 笔记本，"
        "默认为 `study start` "
        "生成的文件。未通过时退出码为 1。",
    ),
)
@exercise_argument
@_file
@_seed
@click.option("--rate", "letter", type=LetterChoice(), help=tr("Rate it too.", "同时记录评级。"))
@click.option(
    "--details",
    is_flag=True,
    help=tr(
        "Show what every check tried, expected and got, as a pipe always does.",
        "显示每项检查的输入、预期和结果；输出到管道时总是显示。",
    ),
)
@json_option
def submit_command(
    id: str,
    file: Path | None,
    seed: int | None,
    letter: Letter | None,
    details: bool,
    as_json: bool,
) -> None:
    warm = click.get_current_context().find_object(Grader)
    with warm or Grader(preload=False) as grader, open_workspace() as workspace:
        exercise = _runnable(workspace, id)
        path = file or _working_file(workspace, exercise)
        if not as_json:
            import study.views.report_view  # noqa: F401  Loads while the worker does, not after it.
        report = _grade(workspace, grader, exercise, path, read_solution(path), seed)
        rated = letter and ratings.rate(workspace, exercise, letter)
        if as_json:
            print_json(_as_json(report))
        else:
            show(partial(_report_lines, workspace, report, details or not sys.stdout.isatty()))
            if rated:
                say(f"\n{rated_message(workspace, rated)}")
            if report.passed:
                attempt_commands.after_a_pass(workspace, exercise, rated=bool(rated))
    raise click.exceptions.Exit(0 if report.passed else 1)


@click.command(
    "watch",
    help=tr(
        "Grade a solution each time it is saved.\n\nCtrl-C stops watching.",
        "每次保存时自动批改。\n\n按 Ctrl-C 结束。",
    ),
)
@exercise_argument
@_file
def watch_command(id: str, file: Path | None) -> None:
    from study.cli.file_watching import saves

    with Grader() as grader, open_workspace() as workspace:
        grader.warm()
        exercise = _runnable(workspace, id)
        path = file or _started(workspace, exercise, afresh=False)
        read_solution(path)
        passed = False
        try:
            for _ in saves(path):
                click.clear()
                try:
                    report = _grade(workspace, grader, exercise, path, read_solution(path), None)
                    show(partial(_report_lines, workspace, report, False), spare_rows=3)
                    passed = report.passed
                except StudyError as error:
                    say(str(error))
                say(tr(f"\nWatching {path}. Ctrl-C stops.", f"\n正在监视 {path}，按 Ctrl-C 结束。"))
                grader.warm()
        except KeyboardInterrupt:
            say()
        if passed:
            attempt_commands.after_a_pass(workspace, exercise, rated=False)


@click.command(
    "debug",
    help=tr(
        "Open the first failing check in the debugger.\n\nIt runs the same checks under pytest.",
        "在调试器中打开第一个未通过的检查。\n\n用 pytest 运行同一组检查。",
    ),
)
@exercise_argument
@_file
@_seed
def debug_command(id: str, file: Path | None, seed: int | None) -> None:
    from study.grading.host.debug import debug

    with open_workspace() as workspace:
        exercise = _runnable(workspace, id)
        path = file or _working_file(workspace, exercise)
    if at_terminal():
        remark(
            tr(
                "At (Pdb): a name shows its value, ll lists your function, and q leaves.",
                "在 (Pdb) 提示符下：输入变量名查看它的值，ll 显示你的函数，q 退出。",
            )
        )
    raise click.exceptions.Exit(
        debug(checks_folder(exercise), path, seed, interactive=at_terminal())
    )


def _runnable(workspace: Workspace, id: str) -> Exercise:
    exercise = exercise_named(workspace, id)
    folder = str(checks_folder(exercise))
    if not agreed_to_run(workspace, folder):
        raise not_trusted(workspace, folder)
    return exercise


def _started(workspace: Workspace, exercise: Exercise, *, afresh: bool) -> Path:
    bench = WorkingFile(workspace, exercise)
    if kept := bench.start(afresh=afresh):
        remark(tr(f"Your earlier code is kept in {kept}", f"之前的代码已保存在 {kept}"))
    return bench.file


def _working_file(workspace: Workspace, exercise: Exercise) -> Path:
    file = WorkingFile(workspace, exercise).file
    if not file.exists():
        raise StudyError(
            tr(
                f"Name a file, or run `study start {exercise.id}` first.",
                f"请指定文件，或先运行 `study start {exercise.id}`。",
            )
        )
    return file


def _grade(
    workspace: Workspace,
    grader: Grader,
    exercise: Exercise,
    path: Path,
    code: bytes,
    seed: int | None,
) -> Report:
    figures = WorkingFile(workspace, exercise).figures
    report = grader.grade(
        checks_folder(exercise), code, path.absolute(), seed=seed, figures=figures
    )
    record_attempt(workspace, exercise, code, report)
    return report


def _report_lines(
    workspace: Workspace, report: Report, details: bool, width: int, palette: Palette
) -> "list[Text]":
    from study.views.report_view import lessons_for, report_lines

    lessons = lessons_for(workspace, report)
    return report_lines(report, lessons, width, palette, in_app=False, details=details)


def _as_json(report: Report) -> dict[str, object]:
    fields = {name: getattr(report, name) for name in report.__struct_fields__}
    ids = [mistake.id for mistake in report.mistakes]
    return fields | {"mistakes": ids, "diagnosis": report.mistakes}
