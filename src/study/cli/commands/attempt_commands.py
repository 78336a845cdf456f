"""`study explain` and `study attempts`, and what follows a pass."""

import click

from study.cli.arguments import exercise_argument, open_workspace
from study.cli.commands.rating_commands import LetterChoice, rated_message
from study.cli.output import at_terminal, say, show
from study.course.model import Exercise
from study.errors import StudyError
from study.language import tr
from study.progress.scheduling.suggestion import effort_on
from study.render.markdown.title import plain_line
from study.views.markdown_view import fenced
from study.views.phrases import MEANINGS, how_soon
from study.workspace import ratings
from study.workspace.exercise_session import (
    attempts_at,
    exercise_named,
    keep_explanation,
    peek,
    reference_of,
)
from study.workspace.workspace import Workspace


@click.command(
    "explain",
    help=tr(
        "Keep your own explanation, then see the reference one.",
        "写下你自己的解释，再对照参考解释。",
    ),
)
@exercise_argument
@click.argument("text", nargs=-1)
def explain_command(id: str, text: tuple[str, ...]) -> None:
    with open_workspace() as workspace:
        exercise = exercise_named(workspace, id)
        written = " ".join(text).strip() or (_ask_why(exercise) if at_terminal() else "")
        if not written:
            example = f'study explain {exercise.id} "…"'
            raise StudyError(tr(f"Give your explanation: {example}", f"请写上你的解释：{example}"))
        _compare(workspace, exercise, written)


@click.command(
    "attempts",
    help=tr(
        "List your attempts at an exercise, or show one.",
        "列出某个练习的提交记录，或显示其中一次。",
    ),
)
@exercise_argument
@click.argument("number", type=int, required=False)
@click.option(
    "--compare",
    is_flag=True,
    help=tr(
        "Set it beside the reference. Before a pass, that counts as a hint.",
        "与参考实现对比。通过之前查看，算作使用了提示。",
    ),
)
def attempts_command(id: str, number: int | None, compare: bool) -> None:
    from study.views.history_view import describe, difference_lines

    with open_workspace() as workspace:
        exercise = exercise_named(workspace, id)
        attempts = attempts_at(workspace, exercise)
        if not attempts:
            return say(tr("No attempts yet.", "还没有提交记录。"))
        if number is None and not compare:
            for at, attempt in enumerate(attempts, 1):
                say(f"{at:>3}  {attempt.at:%Y-%m-%d %H:%M}  {describe(attempt)}")
            return None
        if number is not None and not 1 <= number <= len(attempts):
            most = len(attempts)
            raise StudyError(
                tr(f"NUMBER must be from 1 to {most}.", f"NUMBER 应在 1 到 {most} 之间。")
            )
        code = attempts[(number or 0) - 1].code
        if compare:
            peek(workspace, exercise, "reference")
            reference = reference_of(exercise)
            return show(lambda width, palette: difference_lines(code, reference, width, palette))
        return _print_markdown(fenced(code)) if at_terminal() else say(code.removesuffix("\n"))


def after_a_pass(workspace: Workspace, exercise: Exercise, *, rated: bool) -> None:
    """Asks for the explanation and the letter or, with no one to ask, says how to give them."""
    if exercise.reflection:
        say()
        if not at_terminal():
            question = tr("Now explain", "接下来请解释")
            say(f"{question}: {plain_line(exercise.reflection.question)}")
            say(f'  study explain {exercise.id} "…"')
        elif written := _ask_why(exercise):
            _compare(workspace, exercise, written)
    if rated:
        return
    suggested = effort_on(exercise, workspace.history(exercise.id)).suggested
    if not at_terminal():
        say(f"\n{tr('To rate it', '记录评级')}: study rate {exercise.id} {suggested}")
        return
    today = workspace.today()
    practice = not workspace.entry(exercise.id).standing.is_due(today)
    say()
    for letter, day in ratings.next_days(workspace, exercise, practice=practice).items():
        say(f"  {letter}  {MEANINGS[letter]} · {how_soon(day, today)}")
    chosen = click.prompt(
        tr("Your letter", "你的评级"), suggested, type=LetterChoice(), show_choices=False
    )
    say(rated_message(workspace, ratings.rate(workspace, exercise, chosen, practice=practice)))


def _ask_why(exercise: Exercise) -> str:
    _print_markdown(exercise.reflection.question if exercise.reflection else exercise.task)
    prompt = tr("In your own words (enter skips)", "用你自己的话写（直接回车跳过）")
    return str(click.prompt(prompt, "", show_default=False)).strip()


def _compare(workspace: Workspace, exercise: Exercise, written: str) -> None:
    keep_explanation(workspace, exercise, written)
    say(tr("Your explanation is kept.", "你的解释已保存。"))
    if exercise.reflection:
        say()
        _print_markdown(
            f"### {tr('Compare it with this', '对照参考解释')}\n\n{exercise.reflection.answer}"
        )


def _print_markdown(text: str) -> None:
    from study.render.markdown.document import render

    show(lambda width, palette: render(text, width, palette))
