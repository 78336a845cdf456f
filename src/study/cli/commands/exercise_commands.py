"""`study start`, `submit`, `watch`, `run` and `debug`."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from study.cli.arguments import ANY_PATH, agreed_to_run, exercise_argument, open_workspace
from study.cli.click_translation import command, flag, option
from study.cli.exercise_opening import open_exercise
from study.cli.output import at_terminal, json_option, print_json, remark, say
from study.cli.rating_dialogue import LetterChoice, after_a_pass, rated_message
from study.errors import StudyError
from study.grading.host.grader import Grader
from study.grading.host.planting import choose_bug
from study.grading.report import Report
from study.grading.source_code import read_solution
from study.progress.events import Letter
from study.workspace.exercise_session import ExerciseSession
from study.workspace.line_search import Finding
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
    "When the exercise is due again you get, by turns, a working solution with one planted bug "
    "or a clean starter. The old file is kept.",
    "生成练习的起始文件并显示路径。\n\n不会动正在写的代码。练习再次到期时，"
    "会轮流换成埋有一处错误的完整代码或干净的起始代码，旧文件另行保留。",
)
@exercise_argument
@flag("--fresh", "Start again now, from a blank file.", "现在就从头重写。")
@flag(
    "--mend",
    "Start again now, from a working solution with one planted bug.",
    "现在就换成埋有一处错误的完整代码，由你来找错。",
)
def start_command(id: str, fresh: bool, mend: bool) -> None:
    if fresh and mend:
        raise StudyError("Give --fresh or --mend, not both.", "--fresh 和 --mend 只能选一个。")
    with open_workspace() as workspace:
        session = _open_trusted(workspace, id) if mend else _open_code(workspace, id)
        id = session.item.id
        finish = "submit" if session.graded else "compare"
        if mend:
            _plant(session)
        say(str(session.work.file if mend else _started(session, afresh=fresh)))
        if session.work.bug():
            remark(
                "One line of this solution has a planted bug. Find it and mend it.",
                "这份代码里有一行埋了错误，请找出来并改正。",
            )
        if at_terminal():
            remark(
                f"The task: study show {id}\nWhen it is written: study {finish} {id}",
                f"查看任务：study show {id}\n写完之后：study {finish} {id}",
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
@flag(
    "--repair",
    "Show how to mend the faulty lines, which counts as a hint.",
    "显示出错行的改法，这算作使用了提示。",
)
@json_option
def submit_command(
    id: str,
    file: Path | None,
    seed: int | None,
    letter: Letter | None,
    details: bool,
    repair: bool,
    as_json: bool,
) -> None:
    warm = click.get_current_context().find_object(Grader)
    with warm or Grader(preload=False) as grader, open_workspace() as workspace:
        session = _open_trusted(workspace, id)
        path = file or working_file(session)
        if not as_json:
            # Deferred: Rich takes about 25 ms to load. Here it loads while the worker does.
            from study.cli.report_printing import print_report
        report = session.submit(grader, path, seed)
        suggested = session.effort.suggested
        # Ahead of the search, so that Ctrl-C during it cannot lose the rating.
        rated = letter and session.rate(letter)

        def search() -> None:
            session.find_lines(grader)
            if repair:
                session.open_repair()

        if as_json:
            search()
            lines = list(map(_finding_as_json, session.search.found if session.search else ()))
            print_json(_as_json(report) | {"lines": lines, "suggested": suggested})
        else:
            print_report(session, search, details=details or not sys.stdout.isatty())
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
    from study.cli.file_watching import grade_each_save

    with Grader() as grader, open_workspace() as workspace:
        grader.warm()
        session = _open_trusted(workspace, id)
        path = file or _started(session, afresh=False)
        read_solution(path)
        try:
            grade_each_save(session, grader, path)
        except KeyboardInterrupt:
            say()
        if session.report and session.report.passed:
            after_a_pass(session, rated=False)


@command(
    "Run a solution as a program, with no checks.\n\n"
    "Nothing is recorded. The exit status is 1 if it ends with an error.",
    "把代码当作程序运行，不做检查。\n\n不会留下记录。程序出错时退出码为 1。",
)
@exercise_argument
@_file
def run_command(id: str, file: Path | None) -> None:
    # Deferred, as is `debug`: it takes 5 ms to load, which `submit` would pay.
    from study.grading.host.terminal_run import run_in_terminal

    with open_workspace() as workspace:
        session = _open_trusted(workspace, id, graded=False)
        path = file or working_file(session)
    run = run_in_terminal(path, session.work.figures)
    for figure in run.figures:
        say(f"Figure saved as {figure}", f"图已保存到 {figure}")
    if run.problem:
        remark(f"{run.problem.message}\n{run.problem.trace}".rstrip())
        raise click.exceptions.Exit(1)


@command(
    "Open the first failing check in the debugger.\n\nIt runs the same checks under pytest.",
    "在调试器中打开第一个未通过的检查。\n\n用 pytest 运行同一组检查。",
)
@exercise_argument
@_file
@_seed
def debug_command(id: str, file: Path | None, seed: int | None) -> None:
    from study.grading.host.debug import debug

    with open_workspace() as workspace:
        session = _open_trusted(workspace, id)
        path = file or working_file(session)
    if at_terminal():
        remark(
            "At (Pdb): n runs the next line, s steps into a call, c continues and q quits.\n"
            "A name shows its value, and ll lists your function.",
            "在 (Pdb) 提示符下：n 执行下一行，s 进入函数调用，c 继续运行，q 退出。\n"
            "输入变量名查看它的值，ll 显示你的函数。",
        )
    status = debug(session.require_checks(), path, seed, interactive=at_terminal())
    raise click.exceptions.Exit(status)


def _open_code(workspace: Workspace, id: str) -> ExerciseSession:
    """Raises an error unless the exercise is one of writing code."""
    session = open_exercise(workspace, id)
    if not session.item.is_code:
        session.require_checks()
    return session


def _open_trusted(workspace: Workspace, id: str, *, graded: bool = True) -> ExerciseSession:
    """Raises an error unless its Python may run and, with `graded`, unless it has checks."""
    session = _open_code(workspace, id)
    if graded:
        session.require_checks()
    if (folder := session.item.folder) and not agreed_to_run(workspace, folder):
        raise not_trusted(workspace, folder)
    return session


def _started(session: ExerciseSession, *, afresh: bool) -> Path:
    _say_where_kept(session.work.start(afresh=afresh))
    if session.work.awaits_bug:
        folder = session.item.folder
        with suppress(StudyError):
            if not folder or agreed_to_run(session.workspace, folder):
                _plant(session)
        session.work.forgo_bug()
    return session.work.file


def _plant(session: ExerciseSession) -> None:
    if not session.item.takes_planted_bug:
        raise StudyError(
            "A project has no one right answer to plant a bug in. Use --fresh to start again.",
            "项目没有唯一的正确答案，所以不做找错练习。想从头再做，请用 --fresh。",
        )
    with Grader(preload=False) as grader:
        bug = choose_bug(grader, session.require_checks(), session.used_bugs)
    _say_where_kept(session.work.plant(bug))


def _say_where_kept(kept: Path | None) -> None:
    if kept:
        remark(f"Your earlier code is kept in {kept}", f"之前的代码已保存在 {kept}")


def working_file(session: ExerciseSession) -> Path:
    if not session.work.file.exists():
        start = f"`study start {session.item.id}`"
        raise StudyError(f"Name a file, or run {start} first.", f"请指定文件，或先运行 {start}。")
    return session.work.file


def _as_json(report: Report) -> dict[str, object]:
    fields = {name: getattr(report, name) for name in report.__struct_fields__}
    ids = [mistake.id for mistake in report.mistakes]
    return fields | {"mistakes": ids, "diagnosis": report.mistakes}


def _finding_as_json(finding: Finding) -> dict[str, object]:
    optional = {"cell": finding.place.cell, "repair": finding.repair}
    given = {name: value for name, value in optional.items() if value}
    return {"line": finding.place.line, "function": finding.function, **given}
