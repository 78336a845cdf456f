"""`study read` and `study show`."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from study.cli import drawing
from study.cli.arguments import complete_chapter, complete_item, mention_open_match, open_workspace
from study.cli.click_translation import command, flag, option
from study.cli.commands.match_commands import ask_each
from study.cli.exercise_opening import open_exercise
from study.cli.output import at_terminal, json_option, print_json, say, show
from study.course.calculations.judging import judge
from study.course.calculations.posing import Posed
from study.course.markdown.spans import fenced
from study.course.model import Card, Judgement
from study.did_you_mean import unknown
from study.errors import StudyError
from study.language import tr
from study.render.markdown.title import plain_line
from study.workspace.card_session import CardSession
from study.workspace.chapter_progress import chapter_page
from study.workspace.exercise_session import ExerciseSession
from study.workspace.teaching.lessons import record_reading


@command(
    "Print a chapter, or one section as CHAPTER#SECTION.\n\nAlone, lists the chapters.",
    "显示一章，或用 CHAPTER#SECTION 显示一节。\n\n不带参数时列出所有章节。",
)
@click.argument("chapter", required=False, shell_complete=complete_chapter)
def read_command(chapter: str | None) -> None:
    with open_workspace() as workspace:
        if chapter is None:
            for heading in workspace.catalogue.headings():
                say(f"{heading.id:<28} {plain_line(heading.title)}")
            return
        name, _, wanted = chapter.partition("#")
        page = chapter_page(workspace, workspace.chapter(name))
    sections = {section.id: section for section in page.chapter.sections}
    view = drawing.chapter_view
    if not wanted:
        lines = partial(view.chapter_lines, page, lambda each: f"study read {name}#{each.id}")
        show(lines, paged=True)
    elif section := sections.get(wanted):
        show(partial(view.section_lines, page.chapter, None, section), paged=True)
        if at_terminal():
            with suppress(StudyError), open_workspace(refreshed=False) as workspace:
                record_reading(workspace, page.chapter.id, [section.id])
    else:
        raise unknown(wanted, list(sections), tr("section", "小节"), f"read {name}")


@command(
    "Show a card's question or an exercise's task.\n\n"
    "Hints and the answer stay hidden until you ask for them.",
    "显示卡片的问题或练习的任务。\n\n提示和答案只在你要求时才显示。",
)
@click.argument("id", shell_complete=complete_item)
@option(
    "--hint", "Add a hint; repeat for more.", "显示一条提示，可重复使用。", name="hints", count=True
)
@flag(
    "--answer",
    "Add the answer, or an exercise's reference code, which counts as a hint.",
    "显示答案；练习则显示参考实现，这算作使用了提示。",
)
@option(
    "--check",
    "Check your number or formula. Exits with 0 if it is right.",
    "核对你的数值或公式；正确时退出码为 0。",
    name="typed",
    metavar="TEXT",
)
@json_option
def show_command(id: str, hints: int, answer: bool, typed: str | None, as_json: bool) -> None:
    with open_workspace() as workspace:
        if at_terminal() and not as_json:
            ask_each(workspace, workspace.entry(id).id)
        item = workspace.item(id)
        mention_open_match(workspace, item.id)
        session: CardSession | ExerciseSession
        if isinstance(item, Card):
            session = CardSession(workspace, item)
            posed = session.posed
        else:
            session = open_exercise(workspace, item.id, needs_code=answer)
            posed = _posed_task(session, as_json=as_json)
        judgement = None if typed is None else judge(posed, typed)
        if judgement and judgement.outcome == "unreadable":
            raise StudyError(judgement.message)
        has_bug = isinstance(session, ExerciseSession) and session.work.bug()
        session.open_hints(hints)
        if answer:
            session.reveal()
    if as_json:
        shown = {"question": posed.question, "hints": posed.hints, "answer": posed.answer}
        extra = {"points": posed.points, "more": posed.more, "checked": posed.checked}
        verdict = {"judgement": judgement} if judgement else {}
        print_json({"id": item.id, **shown, **extra, "symbols": posed.symbols, **verdict})
    else:
        text = _as_markdown(posed, hints, judgement, with_answer=answer)
        base = Path(item.place.path).parent
        show(partial(drawing.document.render, text, base=base))
        if has_bug:
            say(f"\n{drawing.planted_bug_view.FIND_THE_BUG}")
        if isinstance(session, ExerciseSession) and session.item.functions:
            show(partial(drawing.function_view.remarks_under_task, session))
    if judgement and judgement.outcome != "right":
        raise click.exceptions.Exit(1)


def _posed_task(session: ExerciseSession, *, as_json: bool) -> Posed:
    """An exercise in the form of a card, whose answer is its reference code or explanation."""
    exercise, answer = session.item, session.reference
    if not exercise.is_code and exercise.reflection:
        answer = exercise.reflection.answer
    elif answer and not as_json:
        answer = fenced(answer)
    return Posed(f"# {exercise.title}\n\n{session.task}", exercise.hints, answer)


def _as_markdown(
    posed: Posed, hints: int, judgement: Judgement | None, *, with_answer: bool
) -> str:
    parts = [posed.question]
    if symbols := " ".join(posed.symbols):
        parts.append(tr(f"Symbols: `{symbols}`", f"可用符号：`{symbols}`"))
    for number, hint in enumerate(posed.hints[:hints], 1):
        parts += [f"### {tr('Hint', '提示')} {number}/{len(posed.hints)}", hint]
    if judgement:
        parts.append(f"{'✓' if judgement.outcome == 'right' else '✗'} {judgement.message}")
    if with_answer and posed.answer:
        parts += [f"### {tr('Answer', '答案')}", posed.full_answer]
    return "\n\n".join(parts)
