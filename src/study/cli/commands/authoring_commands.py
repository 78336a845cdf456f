"""`study new` and `study check`."""

from pathlib import Path

import click

from study.cli.arguments import ANY_PATH, agreed_to_run, open_workspace
from study.cli.click_translation import command, flag
from study.cli.output import json_option, print_json, progress_bar, remark, say
from study.course.authoring.new_chapter import write_chapter
from study.course.model import Card
from study.did_you_mean import as_argument
from study.language import counted
from study.views.sentences.phrases import cards_and_exercises
from study.workspace.notes import root_of
from study.workspace.trust import not_trusted, trust


@command(
    "Write a small working chapter to build on.\n\n"
    "The folder NAME gets a card, a calculation card and a graded exercise.",
    "生成一个可以直接使用的示例章节。"
    "\n\n文件夹 NAME 里会有一张卡片、一张计算卡和一个自动批改的练习。",
)
@click.argument("name", type=ANY_PATH)
def new_command(name: Path) -> None:
    with open_workspace(refreshed=False) as workspace:
        folder = root_of(name)
        write_chapter(folder)
        trust(workspace, str(folder), mine=True)
    typed = as_argument(name)
    say(
        f"Wrote {folder}\nTo check it: study check {typed}\nTo study it: study add {typed}",
        f"已生成 {folder}\n检查内容：study check {typed}\n开始学习：study add {typed}",
    )


@command(
    "List the faults in a chapter or in notes.\n\n"
    "By default, in all added notes, or in the course if there are none. It also "
    "proves that each starter fails, each reference passes, and each known mistake is named. "
    "The exit status is 1 if there is a fault.",
    "检查某一章或笔记中的问题。\n\n"
    "默认检查所有已添加的笔记（没有笔记时检查内置课程），并验证：起始代码不能通过，参考实现能通过，"
    "每种已知错误都能被点名。发现问题时退出码为 1。",
)
@click.argument("chapter", type=ANY_PATH, required=False, metavar="[CHAPTER | PATH]")
@flag(
    "--trust",
    "Agree, this once, to run its Python.",
    "同意本次运行其中的 Python 代码。",
    name="trusted",
)
@json_option
def check_command(chapter: Path | None, trusted: bool, as_json: bool) -> None:
    # Deferred: it takes over 100 ms to load, and `study new` does without it.
    from study.workspace.content_check import check_notes, mistakes_in_functions, roots_to_check

    with open_workspace(refreshed=False) as workspace:
        roots = roots_to_check(workspace, chapter)
        with progress_bar("Checking", "正在检查") as tick:
            checked = check_notes(roots, lambda at: trusted or agreed_to_run(workspace, at), tick)
        with progress_bar("Preparing", "正在准备") as tick:
            checked.faults.extend(mistakes_in_functions(workspace, roots, tick))
        for folder in checked.not_run:
            remark(str(not_trusted(workspace, folder)))
    if as_json:
        print_json(checked.faults)
    else:
        for fault in checked.faults:
            say(str(fault))
        items = [item for each in checked.chapters for item in each.items]
        cards = sum(isinstance(item, Card) for item in items)
        chapters = counted(len(checked.chapters), "chapter", "章")
        amount = cards_and_exercises(cards, len(items) - cards)
        faults = counted(len(checked.faults), "fault", "个问题")
        say(f"Checked {chapters}, {amount}: {faults}.", f"检查了 {chapters}，{amount}：{faults}。")
    raise click.exceptions.Exit(1 if checked.faults else 0)
