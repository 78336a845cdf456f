"""`study add` and `study remove`."""

from collections.abc import Sequence
from pathlib import Path

import click

from study.cli.arguments import ANY_PATH, agreed_to_run, open_workspace
from study.cli.click_translation import command, flag
from study.cli.function_dialogue import ask_consent, prepare_some, print_outcome
from study.cli.output import at_terminal, progress_bar, remark, say
from study.course.model import Fault
from study.course.sources import find_sources
from study.did_you_mean import as_argument
from study.errors import StudyError
from study.language import counted, tr
from study.render.markdown.title import plain_line
from study.views.sentences.phrases import COURSE_IS_AWAY, cards_and_exercises, how_to_add_cards
from study.workspace.card_edits import open_matches
from study.workspace.functions.consent import give_consent, not_agreed, notes_under, read_programs
from study.workspace.functions.note_exercise import delete_outdated
from study.workspace.notes import (
    ChapterContents,
    add_notes,
    put_course_away,
    remove_notes,
    root_of,
    take_titles,
    titles_offer,
    topic_lines,
)
from study.workspace.trust import not_trusted, trust
from study.workspace.workspace import Workspace

_LISTED = 30


@command(
    "Study a file or folder of your own notes.\n\nMarkdown decks, saved chapter pages, text, "
    "CSV, TSV, HTML, notebooks and Python files are read where they are and never changed. "
    "Edits show up by themselves. Alone, lists what is added.",
    "添加自己的笔记文件或文件夹。\n\n支持 Markdown 卡组、保存的章节页面、纯文本、CSV、TSV、"
    "HTML、Jupyter 笔记本和 Python 文件。"
    "文件留在原处，不会被修改；编辑后自动生效。不带参数时列出已添加的路径。",
)
@click.argument("paths", metavar="[PATH]...", type=ANY_PATH, nargs=-1)
@flag(
    "--trust",
    "Agree to run its Python, as it is now.",
    "同意运行其中现有的 Python 代码。",
    name="trusted",
)
@flag("--mine", "Like --trust, and agree to later changes.", "同 --trust，并同意今后的改动。")
@flag(
    "--questions",
    "Make cards of the questions in its headings and bold lines.",
    "把其中写成标题或粗体的问题做成卡片。",
)
@flag(
    "--topics",
    "Like --questions, and also of titles that only name a topic.",
    "同 --questions，并把只写了主题的标题也做成卡片。",
)
@flag("--course", "Bring back the built-in course.", "恢复已收起的内置课程。")
def add_command(
    paths: tuple[Path, ...], trusted: bool, mine: bool, questions: bool, topics: bool, course: bool
) -> None:
    with open_workspace() as workspace:
        if course:
            put_course_away(workspace, away=False)
            say("The built-in course is back.", "内置课程已恢复。")
        elif not paths:
            say("\n".join(workspace.machine.notes) or tr("No notes are added.", "还没有添加笔记。"))
            if workspace.machine.course_put_away:
                remark(str(COURSE_IS_AWAY))
        errors = []
        for path in paths:
            try:
                _add(workspace, path, questions=questions, topics=topics)
                _agree_to_python(workspace, root_of(path), trusted=trusted, mine=mine)
            except StudyError as error:
                errors.append(str(error))
        if open_matches(workspace):
            remark(
                "Some cards may be reworded: `study match`", "有些卡片可能被改写了：`study match`"
            )
        if errors:
            raise StudyError("\n".join(errors))


def _add(workspace: Workspace, path: Path, *, questions: bool, topics: bool) -> None:
    with progress_bar("Reading notes", "正在读取笔记") as tick:
        contents, faults = add_notes(workspace, path, tick)
    root = root_of(path)

    def agrees(*, topics: bool) -> bool:
        if not (at_terminal() and (offer := titles_offer(workspace, root, topics=topics))):
            return False
        remark(offer)
        too = tr("Make cards of those too?", "也做成卡片吗？")
        return click.confirm(too if topics else tr("Make cards of them?", "做成卡片吗？"), err=True)

    def take(*, topics: bool) -> tuple[list[ChapterContents], list[Fault]]:
        with progress_bar("Reading notes", "正在读取笔记") as tick:
            take_titles(workspace, root, tick, topics=topics)
            return add_notes(workspace, path, tick)

    if questions or topics:
        contents, faults = take(topics=topics)
    elif agrees(topics=False):
        contents, faults = take(topics=False)
    if not (questions or topics) and agrees(topics=True):
        contents, faults = take(topics=True)
    _print_contents(root, contents)
    for fault in faults:
        say(str(fault))
    # Notes that are only for reading get the offer below, and no list of their headings.
    has_cards = questions or any(each.cards for each in contents)
    for file, lines in topic_lines(workspace, root).items() if has_cards else ():
        numbers, noun = ", ".join(map(str, lines)), "lines" if len(lines) > 1 else "line"
        say(
            f"{file}: Titles left out ({noun} {numbers}).",
            f"{file}: 未收录的标题（第 {numbers} 行）。",
        )
    for option in ("--questions", "--topics"):
        if offer := titles_offer(workspace, root, topics=option == "--topics"):
            again = f"study add {option} {as_argument(str(root))}"
            say(f"{offer} To take them: {again}", f"{offer}如需收录：{again}")


def _agree_to_python(workspace: Workspace, root: Path, *, trusted: bool, mine: bool) -> None:
    if mine:
        trust(workspace, str(root), mine=True)
        workspace.refresh()
    for source in find_sources(root)[0]:
        if source.has_python and trusted and not mine:
            trust(workspace, source.path)
        elif source.has_python and not agreed_to_run(workspace, source.path):
            remark(str(not_trusted(workspace, source.path)))
    _add_functions(workspace, root, trusted=trusted)


def _add_functions(workspace: Workspace, root: Path, *, trusted: bool) -> None:
    notes = notes_under(workspace, root)
    with progress_bar("Reading notes", "正在读取笔记") as tick:
        waiting = [each for each in read_programs(workspace, notes, tick) if not each.agreed]
    if waiting:
        if trusted:
            with progress_bar("Reading notes", "正在读取笔记") as tick:
                give_consent(workspace, waiting, "yes", tick)
        elif not ask_consent(workspace, waiting):
            return remark(str(not_agreed(waiting)))
    if notes:
        chapters, every = {note.chapter for note in notes}, delete_outdated(workspace)
        exercises = [each for each in every if each.entry.chapter in chapters]
        prepare_some(workspace, exercises)
        print_outcome(exercises)
    return None


def _print_contents(root: Path, contents: Sequence[ChapterContents]) -> None:
    chapters = counted(len(contents), "chapter", "章")
    items = _amount(*map(sum, zip(*(each[1:] for each in contents), strict=True)))
    say(f"Added {root}: {chapters}, {items}.", f"已添加 {root}：{chapters}，{items}。")
    for heading, cards, exercises, functions in contents[:_LISTED]:
        amount = _amount(cards, exercises, functions)
        say(f"  {heading.id}: {plain_line(heading.title)} · {amount}")
    if len(contents) > _LISTED:
        say("  … `study read` lists them all.", "  …… `study read` 会列出全部章节。")
    if not all(any(each[1:]) for each in contents):
        say(how_to_add_cards())


def _amount(cards: int, exercises: int, functions: int) -> str:
    parts = [cards_and_exercises(cards, exercises)] * bool(cards or exercises or not functions)
    return tr(", ", "、").join(parts + [counted(functions, "function", "个函数")] * bool(functions))


@command(
    "Stop studying a path that you added, or the built-in course.\n\n"
    "The files and your history of them stay.",
    "不再学习某个已添加的路径，或收起内置课程。\n\n文件和学习记录都会保留。",
)
@click.argument("path", type=ANY_PATH, required=False)
@flag("--course", "Put away the built-in course.", "收起内置课程。")
def remove_command(path: Path | None, course: bool) -> None:
    if course == (path is not None):
        raise click.UsageError(
            tr("Give either a path or --course.", "请给出路径或 --course 之一。")
        )
    if path is None:
        with open_workspace(refreshed=False) as workspace:
            put_course_away(workspace, away=True)
        say(str(COURSE_IS_AWAY))
        return
    with open_workspace(refreshed=False) as workspace:
        root = remove_notes(workspace, path)
        workspace.refresh()
        delete_outdated(workspace)
    say(
        f"Removed {root}. Its history returns if you add it again.",
        f"已移除 {root}。再次添加时，学习记录会恢复。",
    )
