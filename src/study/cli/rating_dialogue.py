"""Asking for an explanation and a letter at the prompt, and saying what the letter led to."""

import unicodedata
from functools import partial
from typing import TYPE_CHECKING

import click

from study.cli import drawing
from study.cli.output import at_terminal, say, show
from study.course.model import Exercise
from study.language import tr
from study.progress.events import LETTERS, Letter
from study.render.markdown.title import plain_line
from study.views.sentences.phrases import MEANINGS, comes_back, how_soon, same_day_note
from study.workspace import ratings
from study.workspace.teaching.stuck_items import ways_out
from study.workspace.workspace import Workspace

if TYPE_CHECKING:  # `study rate` need not load the exercises.
    from study.workspace.exercise_session import ExerciseSession


class LetterChoice(click.Choice[Letter]):
    """A, B or C, in either case and either width."""

    def __init__(self) -> None:
        super().__init__(LETTERS)

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return unicodedata.normalize("NFKC", str(choice)).strip().upper()


def rated_message(workspace: Workspace, rated: ratings.Rated) -> str:
    letter, item = rated.rating.rating, rated.rating.item
    back = comes_back(rated.standing.due or 0, workspace.today())
    message = tr(f"{item}: {letter}, {back}", f"{item} 评为 {letter}，{back}")
    return message + _stuck_advice(workspace, item) if rated.standing.stuck else message


def _stuck_advice(workspace: Workspace, id: str) -> str:
    lesson, place = ways_out(workspace, id)
    lines = [
        tr("It keeps slipping. Instead of asking again:", "它总是记不住。与其反复问，不如："),
        lesson and tr(f"reread it: study read {lesson}", f"重读讲解：study read {lesson}"),
        tr(f"reword or split it: {place}", f"改写或拆小：{place}")
        if place
        else tr("put it in your own words: study card", "用自己的话写张卡片：study card"),
        tr(f"give it a rest: study rest {id}", f"先搁置几天：study rest {id}"),
    ]
    return "\n" + "\n  ".join(filter(None, lines))


def after_a_pass(session: "ExerciseSession", *, rated: bool) -> None:
    """Asks for the explanation and the letter or, with no one to ask, says how to give them."""
    exercise = session.item
    if session.owes_explanation and exercise.reflection:
        say()
        if not at_terminal():
            question = tr("Now explain", "接下来请解释")
            say(f"{question}: {plain_line(exercise.reflection.question)}")
            say(f'  study explain {exercise.id} "…"')
        elif written := ask_explanation(session.item):
            keep_and_compare(session, written)
    if rated:
        return
    days, suggested, today = session.offer()
    if not at_terminal():
        say(f"\n{tr('To rate it', '记录评级')}: study rate {exercise.id} {suggested}")
        return
    say()
    for letter, day in days.items():
        say(f"  {letter}  {MEANINGS[letter]} · {how_soon(day, today)}")
    if note := same_day_note(days):
        say(f"  {note}")
    chosen = click.prompt(
        tr("Your letter", "你的评级"), suggested, type=LetterChoice(), show_choices=False
    )
    say(rated_message(session.workspace, session.rate(chosen)))


def ask_explanation(exercise: Exercise) -> str:
    """Empty if the learner skips it."""
    print_markdown(exercise.reflection.question if exercise.reflection else exercise.task)
    prompt = tr("In your own words (enter skips)", "用你自己的话写（直接回车跳过）")
    return str(click.prompt(prompt, "", show_default=False)).strip()


def keep_and_compare(session: "ExerciseSession", written: str) -> None:
    session.explanation.keep(written)
    say("Your explanation is kept.", "你的解释已保存。")
    if (reflection := session.item.reflection) and reflection.answer:
        say()
        print_markdown(f"### {tr('Compare it with this', '对照参考解释')}\n\n{reflection.answer}")


def print_markdown(text: str) -> None:
    show(partial(drawing.document.render, text))
