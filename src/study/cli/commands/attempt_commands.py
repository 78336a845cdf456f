"""`study explain` and `study attempts`."""

from functools import partial

import click

from study.cli import drawing
from study.cli.arguments import exercise_argument, open_workspace
from study.cli.click_translation import command, flag
from study.cli.exercise_opening import open_exercise
from study.cli.output import at_terminal, say, show
from study.cli.rating_dialogue import ask_explanation, keep_and_compare, print_markdown
from study.course.markdown.spans import fenced
from study.errors import StudyError


@command(
    "Keep your own explanation, then see the reference one.", "写下你自己的解释，再对照参考解释。"
)
@exercise_argument
@click.argument("text", nargs=-1)
def explain_command(id: str, text: tuple[str, ...]) -> None:
    with open_workspace() as workspace:
        session = open_exercise(workspace, id, needs_code=False)
        written = " ".join(text).strip() or (ask_explanation(session.item) if at_terminal() else "")
        if not written:
            example = f'study explain {session.item.id} "…"'
            raise StudyError(f"Give your explanation: {example}", f"请写上你的解释：{example}")
        keep_and_compare(session, written)


@command(
    "List your attempts at an exercise, or show one.", "列出某个练习的提交记录，或显示其中一次。"
)
@exercise_argument
@click.argument("number", type=int, required=False)
@flag(
    "--compare",
    "Set it beside the reference. Before a pass, that counts as a hint.",
    "与参考实现对比。通过之前查看，算作使用了提示。",
)
def attempts_command(id: str, number: int | None, compare: bool) -> None:
    with open_workspace() as workspace:
        session = open_exercise(workspace, id, needs_code=compare)
        attempts = session.attempts
        if not attempts:
            return say("No attempts yet.", "还没有提交记录。")
        if number is None and not compare:
            for at, attempt in enumerate(attempts, 1):
                outcome = drawing.history_view.describe(attempt)
                say(f"{at:>3}  {attempt.at:%Y-%m-%d %H:%M}  {outcome}")
            return None
        if number is not None and not 1 <= number <= len(attempts):
            most = len(attempts)
            raise StudyError(f"NUMBER must be from 1 to {most}.", f"NUMBER 应在 1 到 {most} 之间。")
        code = attempts[(number or 0) - 1].code
        if compare:
            session.reveal()
            return show(partial(drawing.history_view.difference_lines, code, session.reference))
        return print_markdown(fenced(code)) if at_terminal() else say(code.removesuffix("\n"))
