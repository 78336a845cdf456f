"""The commands that open the app: `study`, `study review`, `study test` and `study lab`."""

from functools import partial

import click

from study.cli.arguments import (
    agreed_to_run,
    complete_any_id,
    complete_chapter,
    complete_lab,
    open_workspace,
)
from study.cli.click_translation import command, flag
from study.cli.output import at_terminal, say, show
from study.did_you_mean import unknown
from study.errors import StudyError
from study.language import tr
from study.tui.lean_loading import load_textual
from study.workspace.notes import chapters_named
from study.workspace.trust import not_trusted
from study.workspace.workspace import Workspace


def open_today(context: click.Context) -> None:
    """Opens the app's first screen. Without a terminal, it runs `study due` instead."""
    if at_terminal():
        with open_workspace() as workspace:
            _run_app(workspace, "today")
    else:
        context.invoke(context.command.get_command(context, "due"))  # type: ignore[attr-defined]


@command(
    "Go straight to today's queue, or to the named items or chapters.\n\nType an answer and press "
    "enter, then rate with a, b or c. The footer lists the other keys. An A on an item that is "
    "not due is practice, and leaves its schedule alone.",
    "直接开始今天的队列，或指定的条目、章节。\n\n输入答案后按回车，再用 a、b、c 评级；"
    "其他按键见底栏。未到期的条目算作加练，得 A 不会拉长间隔。",
)
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=complete_any_id)
@flag("--weak", "Practise your weakest items.", "加练最薄弱的条目。")
@flag(
    "--due",
    "Today's queue for just the named chapters, files or folders.",
    "只学指定章节、文件或文件夹里今天的内容。",
)
def review_command(ids: tuple[str, ...], weak: bool, due: bool) -> None:
    if due and weak:
        raise click.UsageError(
            tr("Give --due or --weak, not both.", "--due 和 --weak 只能二选一。")
        )
    with open_workspace() as workspace:
        if due and ids:
            chapters = chapters_named(workspace, ids)
            _need_terminal("review", "study due / show / rate")
            _run_app(workspace, "review", None, True, chapters)
            return
        named = workspace.entries_named(ids)
        chosen = [entry.id for entry in named if entry.id in ids or not entry.standing.suspended]
        chosen += workspace.index.candidates.weakest() if weak else []
        _need_terminal("review", "study due / show / rate")
        names_chapter = any(entry.chapter in ids for entry in named)
        _run_app(workspace, "review", chosen if ids or weak else None, names_chapter)


@command(
    "Take a closed-book test of a chapter.\n\nIt asks mixed cards from each objective, with fresh "
    "numbers, and then one exercise. There are no hints. The result is by objective, and each "
    "letter counts like any other.",
    "对一章做闭卷自测。\n\n从各个目标中抽取卡片并打乱顺序，数值重新生成，最后是一个练习，"
    "全程没有提示。成绩按目标列出，每次评级都照常计入进度。",
)
@click.argument("chapter", shell_complete=complete_chapter)
def test_command(chapter: str) -> None:
    # Deferred, both: the app's other commands need not load them.
    from study.views.summary_view import result_lines
    from study.workspace.assessment.chapter_test import ChapterTest

    with open_workspace() as workspace:
        test = ChapterTest(workspace, chapter)
        _need_terminal("test", "study list / show / rate")
        _run_app(workspace, "test", test)
        if test.letters:
            show(partial(result_lines, test.result()))


@command(
    "Open an experiment: move a slider and watch.\n\nAlone, lists the labs.",
    "打开交互实验：拖动滑块，观察变化。\n\n不带参数时列出所有实验。",
)
@click.argument("name", required=False, shell_complete=complete_lab)
def lab_command(name: str | None) -> None:
    with open_workspace() as workspace:
        labs = workspace.catalogue.labs()
        if name is None:
            width = max(map(len, labs), default=0)
            return say("\n".join(f"{lab.id:<{width}}  {lab.title}" for lab in labs.values()))
        if name not in labs:
            raise unknown(name, list(labs), tr("lab", "实验"), "lab")
        _need_terminal("lab", "study read")
        if not agreed_to_run(workspace, labs[name].script):
            raise not_trusted(workspace, labs[name].script)
        return _run_app(workspace, "lab", labs[name])


def _run_app(workspace: Workspace, screen: str, *arguments: object) -> None:
    load_textual()
    # Deferred: Textual takes about 200 ms to load, which help and errors need not pay.
    from study.tui.app import StudyApp, screen_class

    StudyApp(workspace, partial(screen_class(screen), *arguments)).run_to_end()


def _need_terminal(command: str, instead: str) -> None:
    if not at_terminal():
        raise StudyError(
            f"`study {command}` needs a terminal. Without one, use `{instead}`.",
            f"`study {command}` 需要在终端中运行。没有终端时请用 `{instead}`。",
        )
