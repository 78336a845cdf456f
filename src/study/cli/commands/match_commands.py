"""`study match`."""

from functools import partial

import click

from study.cli import drawing
from study.cli.arguments import complete_item, open_workspace
from study.cli.click_translation import command, flag
from study.cli.output import at_terminal, say, show
from study.errors import StudyError
from study.language import counted, tr
from study.workspace.card_edits import Pair, match_questions, open_matches, settle
from study.workspace.workspace import Workspace


@command(
    "Say whether an edited card is one that you studied.\n\nAlone, this goes through the open "
    "questions. With two ids, NEW takes over OLD's history. With --no it is a different card, "
    "and a match that was made is taken back; for that, the card's id alone will do.",
    "确认修改后的卡片是否就是学过的那一张。\n\n不带参数时逐个询问。"
    "给出两个 id 时，NEW 继承 OLD 的学习记录。加上 --no 表示不是同一张，已有的"
    "对应关系也会撤销；撤销时只给卡片的 id 即可。",
)
@click.argument("old", required=False, shell_complete=complete_item)
@click.argument("new", required=False, shell_complete=complete_item)
@flag("--no", "They are different cards.", "它们是不同的卡片。", name="different")
@flag("--all", "Answer every open question.", "一次回答所有问题。", name="every")
def match_command(old: str | None, new: str | None, different: bool, every: bool) -> None:
    if (every and old) or (old and not (new or different)) or (different and not (old or every)):
        raise StudyError(
            "Give OLD and NEW, or one id with --no, or --all.",
            "请给出 OLD 和 NEW，或一个 id 加 --no，或 --all。",
        )
    with open_workspace() as workspace:
        if old:
            history = old if new else workspace.entry(old).history
            _answer(workspace, [(history, new or old)], not different)
        elif not (matches := open_matches(workspace)):
            say("No edit is unclear.", "没有需要确认的修改。")
        elif every:
            _answer(workspace, [(match.old.id, match.new) for match in matches], not different)
        elif at_terminal():
            ask_each(workspace)
        else:
            for question in match_questions(workspace):
                show(partial(drawing.match_view.match_lines, question))
                say(f"\n  study match {' '.join(question.alike[0])} [--no]\n")


def ask_each(workspace: Workspace, id: str | None = None) -> None:
    """Asks the open questions, or only those about one card."""
    while question := next(match_questions(workspace, id), None):
        show(partial(drawing.match_view.match_lines, question))
        prompt = tr("\nIs it the same card? y yes, n no", "\n是同一张卡片吗？y 是，n 不是")
        choices = "yn"
        if len(question.alike) > 1:
            prompt += tr(", s all the same, d all different", "，s 全都是，d 全都不是")
            choices += "sd"
        key = click.prompt(prompt, type=click.Choice(list(choices), False), show_choices=False)
        _answer(workspace, question.alike if key in "sd" else question.alike[:1], key in "ys")
        say()


def _answer(workspace: Workspace, pairs: list[Pair], same: bool) -> None:
    cards = counted(settle(workspace, pairs, same=same), "card", "张卡片")
    if same:
        say(f"Kept the history of {cards}.", f"{cards}沿用了原来的学习记录。")
    else:
        say(f"Set {cards} apart from the old history.", f"{cards}已与原来的学习记录分开。")
