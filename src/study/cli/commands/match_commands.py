"""`study match`."""

import click

from study.cli.arguments import complete_item, open_workspace
from study.cli.output import at_terminal, say, show
from study.errors import StudyError
from study.language import tr
from study.workspace.card_edits import open_doubts, settle
from study.workspace.workspace import Workspace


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
    with open_workspace() as workspace:
        if old is None:
            return _go_through_doubts(workspace)
        if new is None or workspace.catalogue.entry(old) or not workspace.history(old):
            raise StudyError(
                tr(
                    "Give OLD, a studied card that is gone from your notes, and NEW, one in them.",
                    "请给出 OLD（学过但已不在笔记中的卡片）和 NEW（笔记中现有的卡片）。",
                )
            )
        settle(workspace, old, workspace.entry(new).id, same=not different)
        return say(tr("Noted.", "已记录。"))


def _go_through_doubts(workspace: Workspace) -> None:
    from functools import partial

    from study.views.match_view import doubt_lines

    doubts = open_doubts(workspace)
    if not doubts:
        say(tr("No edit is unclear.", "没有需要确认的修改。"))
    for doubt in doubts:
        show(partial(doubt_lines, doubt, workspace.item(doubt.other)))
        if at_terminal():
            same = click.confirm(tr("\nIs it the same card?", "\n是同一张卡片吗？"), default=None)
            settle(workspace, doubt.item, doubt.other, same=same)
        else:
            say(f"\n  study match {doubt.item} {doubt.other} [--no]")
        say()
