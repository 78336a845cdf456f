"""`study start`, `submit`, `watch` and `debug`."""

import sys
from pathlib import Path

import click

from study.cli.arguments import ANY_PATH, agreed_to_run, exercise_argument, open_workspace
from study.cli.click_translation import command, flag, option
from study.cli.commands.rating_commands import LetterChoice, rated_message
from study.cli.output import at_terminal, json_option, print_json, remark, say
from study.errors import StudyError
from study.grading.host.debug import debug
from study.grading.host.grader import Grader
from study.grading.report import Report
from study.grading.source_code import read_solution
from study.progress.events import Letter
from study.workspace.exercise_session import ExerciseSession
from study.workspace.trust import not_trusted
from study.workspace.workspace import Workspace

_file = click.argument("file", required=False, type=ANY_PATH)
_seed = option(
    "--seed",
    "Repeat the random inputs of an earlier report.",
    "重现之前某次报告的随机输入。",
    type=click.IntRange(0, 999_999_999_999),
    metavar="N",
)


@command(
    "Write an exercise's starter file and print its path.\n\nWork in progress is left alone. "
    "When the exercise is due again you get a clean starter, and the old file is kept.",
    "生成练习的起始文件并显示路径。\n\n不会动正在写的代码。练习再次到期时会换成干净的起始代码，旧文件另行保留。",
)
@exercise_argument
@flag("--fresh", "Start again now.", "现在就重新开始。")
def start_command(id: str, fresh: bool) -> None:
    with open_workspace() as workspace:
        session = ExerciseSession.named(workspace, id)
        session.require_checks()
        id = session.item.id
        say(str(_started(session, afresh=fresh)))
        if at_terminal():
            remark(
                f"The task: study show {id}\nTo grade: study submit {id}",
                f"查看任务：study show {id}\n提交批改：study submit {id}",
            )


@command(
    "Grade a solution and record the attempt.\n\nFILE is Python or a Jupyter notebook; "
    "by default, the one from `study start`. The exit status is 1 unless it passes.",
    "批改代码并记录这次提交。\n\nFILE 可以是 Python 文件或 Jupyter 笔记本，"
    "默认为 `study start` "
    "生成的文件。未通过时退出码为 1。",
)
@exercise_argument
@_file
@_seed
@option("--rate", "Rate it too.", "同时记录评级。", name="letter", type=LetterChoice())
@flag(
    "--details",
    "Show what every check tried, expected and got, as a pipe always does.",
    "显示每项检查的输入、预期和结果；输出到管道时总是显示。",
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
        session = _runnable(workspace, id)
        path = file or _working_file(session)
        if not as_json:
            # Deferred: Rich takes about 25 ms to load. Here it loads while the worker does.
            from study.cli.commands.attempt_commands import after_a_pass, print_report
        report = session.submit(grader, path, seed)
        rated = letter and session.rate(letter)
        if as_json:
            print_json(_as_json(report))
        else:
            print_report(report, session, details=details or not sys.stdout.isatty())
            if rated:
                say(f"\n{rated_message(workspace, rated)}")
            if report.passed:
                after_a_pass(session, rated=bool(rated))
    raise click.exceptions.Exit(0 if report.passed else 1)


@command(
    "Grade a solution each time it is saved.\n\nCtrl-C stops watching.",
    "每次保存时自动批改。\n\n按 Ctrl-C 结束。",
)
@exercise_argument
@_file
def watch_command(id: str, file: Path | None) -> None:
    # Deferred: Rich and watchfiles take about 35 ms to load, and `submit --json` needs neither.
    from study.cli.commands.attempt_commands import after_a_pass, print_report
    from study.cli.file_watching import saves

    with Grader() as grader, open_workspace() as workspace:
        grader.warm()
        session = _runnable(workspace, id)
        path = file or _started(session, afresh=False)
        read_solution(path)
        passed = False
        try:
            for _ in saves(path):
                click.clear()
                try:
                    report = session.submit(grader, path)
                    print_report(report, session, spare_rows=3)
                    passed = report.passed
                except StudyError as error:
                    say(str(error))
                say(f"\nWatching {path}. Ctrl-C stops.", f"\n正在监视 {path}，按 Ctrl-C 结束。")
                grader.warm()
        except KeyboardInterrupt:
            say()
        if passed:
            after_a_pass(session, rated=False)


@command(
    "Open the first failing check in the debugger.\n\nIt runs the same checks under pytest.",
    "在调试器中打开第一个未通过的检查。\n\n用 pytest 运行同一组检查。",
)
@exercise_argument
@_file
@_seed
def debug_command(id: str, file: Path | None, seed: int | None) -> None:
    with open_workspace() as workspace:
        session = _runnable(workspace, id)
        path = file or _working_file(session)
    if at_terminal():
        remark(
            "At (Pdb): a name shows its value, ll lists your function, and q leaves.",
            "在 (Pdb) 提示符下：输入变量名查看它的值，ll 显示你的函数，q 退出。",
        )
    status = debug(session.require_checks(), path, seed, interactive=at_terminal())
    raise click.exceptions.Exit(status)


def _runnable(workspace: Workspace, id: str) -> ExerciseSession:
    session = ExerciseSession.named(workspace, id)
    folder = str(session.require_checks())
    if not agreed_to_run(workspace, folder):
        raise not_trusted(workspace, folder)
    return session


def _started(session: ExerciseSession, *, afresh: bool) -> Path:
    if kept := session.work.start(afresh=afresh):
        remark(f"Your earlier code is kept in {kept}", f"之前的代码已保存在 {kept}")
    return session.work.file


def _working_file(session: ExerciseSession) -> Path:
    if not session.work.file.exists():
        start = f"`study start {session.item.id}`"
        raise StudyError(f"Name a file, or run {start} first.", f"请指定文件，或先运行 {start}。")
    return session.work.file


def _as_json(report: Report) -> dict[str, object]:
    fields = {name: getattr(report, name) for name in report.__struct_fields__}
    ids = [mistake.id for mistake in report.mistakes]
    return fields | {"mistakes": ids, "diagnosis": report.mistakes}
