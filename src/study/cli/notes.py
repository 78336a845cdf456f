"""`study add`, `remove` and `match`."""

from collections.abc import Sequence
from pathlib import Path

import click

from study.cli.opening import ANY_PATH, agreed_to_run, complete_item, open_desk
from study.cli.output import at_terminal, progress_bar, remark, say, show
from study.course.sources import find_sources
from study.desk.desk import Desk
from study.desk.doubts import open_doubts, settle
from study.desk.notes import Contents, add_notes, remove_notes, root_of
from study.desk.trust import not_trusted, trust
from study.errors import StudyError
from study.language import counted, tr
from study.render.title import plain_line
from study.views.words import cards_and_exercises, how_to_add_cards

_LISTED = 30


@click.command(
    "add",
    help=tr(
        "Study a file or folder of your own notes.\n\nMarkdown decks, saved chapter pages, text, "
        "CSV and TSV are read where they are and never changed. Edits show up by themselves. "
        "Alone, lists what is added.",
        "添加自己的笔记文件或文件夹。\n\n支持 Markdown 卡组、保存的章节页面、纯文本、CSV 和 TSV。"
        "文件留在原处，不会被修改；编辑后自动生效。不带参数时列出已添加的路径。",
    ),
)
@click.argument("paths", metavar="[PATH]...", type=ANY_PATH, nargs=-1)
@click.option(
    "--trust",
    "trusted",
    is_flag=True,
    help=tr("Agree to run the Python in its chapters.", "同意运行其中各章的 Python 代码。"),
)
def add_command(paths: tuple[Path, ...], trusted: bool) -> None:
    with open_desk() as desk:
        if not paths:
            say("\n".join(desk.machine.notes) or tr("No notes are added.", "还没有添加笔记。"))
        errors = []
        for path in paths:
            try:
                _add(desk, path, trusted)
            except StudyError as error:
                errors.append(str(error))
        if open_doubts(desk):
            remark(
                tr(
                    "Some cards may be reworded: `study match`",
                    "有些卡片可能被改写了：`study match`",
                )
            )
        if errors:
            raise StudyError("\n".join(errors))


def _add(desk: Desk, path: Path, trusted: bool) -> None:
    with progress_bar(tr("Reading notes", "正在读取笔记")) as tick:
        contents, faults = add_notes(desk, path, tick)
    _print_contents(root_of(path), contents)
    for fault in faults:
        say(str(fault))
    for source in find_sources(root_of(path))[0]:
        if source.has_python and trusted:
            trust(desk, source.path)
        elif source.has_python and not agreed_to_run(desk, source.path):
            remark(str(not_trusted(desk, source.path)))


def _print_contents(root: Path, contents: Sequence[Contents]) -> None:
    chapters = counted(len(contents), "chapter", "章")
    items = cards_and_exercises(sum(c.cards for c in contents), sum(c.exercises for c in contents))
    say(tr(f"Added {root}: {chapters}, {items}.", f"已添加 {root}：{chapters}，{items}。"))
    for heading, cards, exercises in contents[:_LISTED]:
        say(
            f"  {heading.id}: {plain_line(heading.title)} · {cards_and_exercises(cards, exercises)}"
        )
    if len(contents) > _LISTED:
        say(tr("  … `study read` lists them all.", "  …… `study read` 会列出全部章节。"))
    if not all(cards or exercises for _, cards, exercises in contents):
        say(how_to_add_cards())


@click.command(
    "remove",
    help=tr(
        "Stop studying a path that you added.\n\nThe files and your history of them stay.",
        "不再学习某个已添加的路径。\n\n文件和学习记录都会保留。",
    ),
)
@click.argument("path", type=ANY_PATH)
def remove_command(path: Path) -> None:
    with open_desk(refreshed=False) as desk:
        root = remove_notes(desk, path)
        desk.refresh()
    say(
        tr(
            f"Removed {root}. Its history returns if you add it again.",
            f"已移除 {root}。再次添加时，学习记录会恢复。",
        )
    )


@click.command(
    "match",
    help=tr(
        "Say whether a new card is an old one, reworded.\n\nMost edits are followed by themselves. "
        "Alone, this goes through the unclear ones. With two ids, NEW takes over OLD's history.",
        "确认新卡片是否由旧卡片改写而来。\n\n多数修改会被自动识别。不带参数时逐个询问拿不准的；"
        "给出两个 id 时，NEW 继承 OLD 的学习记录。",
    ),
)
@click.argument("old", required=False)
@click.argument("new", required=False, shell_complete=complete_item)
@click.option(
    "--no", "different", is_flag=True, help=tr("They are different cards.", "它们是不同的卡片。")
)
def match_command(old: str | None, new: str | None, different: bool) -> None:
    with open_desk() as desk:
        if old is None:
            return _go_through_doubts(desk)
        if new is None or desk.catalogue.entry(old) or not desk.history(old):
            raise StudyError(
                tr(
                    "Give OLD, a studied card that is gone from your notes, and NEW, one in them.",
                    "请给出 OLD（学过但已不在笔记中的卡片）和 NEW（笔记中现有的卡片）。",
                )
            )
        settle(desk, old, desk.entry(new).id, same=not different)
        return say(tr("Noted.", "已记录。"))


def _go_through_doubts(desk: Desk) -> None:
    from functools import partial

    from study.views.doubt import doubt_lines

    doubts = open_doubts(desk)
    if not doubts:
        say(tr("No edit is unclear.", "没有需要确认的修改。"))
    for doubt in doubts:
        show(partial(doubt_lines, doubt, desk.item(doubt.other)))
        if at_terminal():
            same = click.confirm(tr("\nIs it the same card?", "\n是同一张卡片吗？"), default=None)
            settle(desk, doubt.item, doubt.other, same=same)
        else:
            say(f"\n  study match {doubt.item} {doubt.other} [--no]")
        say()
