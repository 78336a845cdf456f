"""`study explain` and `study attempts`, and what `submit` and `watch` do after a pass."""

from functools import partial

import click

from study.cli import drawing
from study.cli.arguments import exercise_argument, open_workspace
from study.cli.click_translation import command, flag
from study.cli.commands.rating_commands import LetterChoice, rated_message
from study.cli.exercise_opening import open_exercise
from study.cli.output import at_terminal, say, show
from study.course.markdown.spans import fenced
from study.course.model import Exercise
from study.errors import StudyError
from study.language import tr
from study.render.markdown.title import plain_line
from study.views.sentences.phrases import MEANINGS, how_soon
from study.workspace.exercise_session import ExerciseSession


@command(
    "Keep your own explanation, then see the reference one.", "写下你自己的解释，再对照参考解释。"
)
@exercise_argument
@click.argument("text", nargs=-1)
def explain_command(id: str, text: tuple[str, ...]) -> None:
    with open_workspace() as workspace:
        session = open_exercise(workspace, id, needs_code=False)
        written = " ".join(text).strip() or (_ask_why(session.item) if at_terminal() else "")
        if not written:
            example = f'study explain {session.item.id} "…"'
            raise StudyError(f"Give your explanation: {example}", f"请写上你的解释：{example}")
        _compare(session, written)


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
        return _print_markdown(fenced(code)) if at_terminal() else say(code.removesuffix("\n"))


def after_a_pass(session: ExerciseSession, *, rated: bool) -> None:
    """Asks for the explanation and the letter or, with no one to ask, says how to give them."""
    exercise = session.item
    if session.owes_explanation and exercise.reflection:
        say()
        if not at_terminal():
            question = tr("Now explain", "接下来请解释")
            say(f"{question}: {plain_line(exercise.reflection.question)}")
            say(f'  study explain {exercise.id} "…"')
        elif written := _ask_why(session.item):
            _compare(session, written)
    if rated:
        return
    days, suggested, today = session.offer()
    if not at_terminal():
        say(f"\n{tr('To rate it', '记录评级')}: study rate {exercise.id} {suggested}")
        return
    say()
    for letter, day in days.items():
        say(f"  {letter}  {MEANINGS[letter]} · {how_soon(day, today)}")
    chosen = click.prompt(
        tr("Your letter", "你的评级"), suggested, type=LetterChoice(), show_choices=False
    )
    say(rated_message(session.workspace, session.rate(chosen)))


def _ask_why(exercise: Exercise) -> str:
    _print_markdown(exercise.reflection.question if exercise.reflection else exercise.task)
    prompt = tr("In your own words (enter skips)", "用你自己的话写（直接回车跳过）")
    return str(click.prompt(prompt, "", show_default=False)).strip()


def _compare(session: ExerciseSession, written: str) -> None:
    session.explanation.keep(written)
    say("Your explanation is kept.", "你的解释已保存。")
    if (reflection := session.item.reflection) and reflection.answer:
        say()
        _print_markdown(f"### {tr('Compare it with this', '对照参考解释')}\n\n{reflection.answer}")


def _print_markdown(text: str) -> None:
    show(partial(drawing.markdown_view.markdown_lines, text))
