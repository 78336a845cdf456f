"""`study list` and `study due`."""

import sys
from collections.abc import Sequence

import click
from rich.cells import cell_len, set_cell_size

from study.cli.arguments import complete_chapter, open_workspace
from study.cli.click_translation import command, flag, option
from study.cli.output import columns, in_colour, json_option, print_json, progress_bar, remark, say
from study.index.catalogue import Entry
from study.language import counted, tr
from study.progress.days import Day, date_of, study_day
from study.progress.mastery import recall_on
from study.progress.scheduling.memory import Memory
from study.render.markdown.title import plain_line
from study.text import printable
from study.views.sentences.phrases import (
    COURSE_IS_AWAY,
    about_minutes,
    cards_and_exercises,
    kind_name,
    percent,
    when_due,
)
from study.workspace.today import Pace, alerts
from study.workspace.typed_dates import read_time
from study.workspace.workspace import Workspace

_COLOURS = {"A": "green", "B": "yellow", "C": "red"}


@command(
    "List the cards and exercises.\n\nEach comes with its latest letter, the chance that you "
    "would recall it today, and when it is due.",
    "列出卡片和练习。\n\n同时显示最近的评级、今天能想起的概率和到期时间。",
)
@click.argument("chapter", required=False, shell_complete=complete_chapter)
@option(
    "--search",
    "Only items with these words, the best match first.",
    "只列出包含这些词的条目，最相关的在前。",
    default="",
)
@json_option
def list_command(chapter: str | None, search: str, as_json: bool) -> None:
    with open_workspace() as workspace:
        chapters = [workspace.chapter(chapter)] if chapter else workspace.catalogue.headings()
        catalogue = workspace.catalogue
        if search.strip():
            ids = {each.id for each in chapters}
            found = [e for e in catalogue.entries(catalogue.search(search)) if e.chapter in ids]
            groups = [("", found)]
        else:
            groups = [
                (f"{plain_line(each.title)} ({each.id})", catalogue.entries_in(each.id))
                for each in chapters
            ]
        today, memory = workspace.today(), workspace.rules().memory
        if as_json:
            return _print_as_json(workspace, [e for _, entries in groups for e in entries], today)
        for title, entries in groups:
            if entries:
                if title:
                    click.echo(click.style(printable(title), bold=True), color=in_colour())
                _print_rows(entries, today, memory)
                say()
        return None


@command(
    "Show today's queue.\n\nReviews come first, then new material, within the daily limits. "
    "With chapters, or paths of your notes, it is the queue for just those.",
    "显示今天的队列。\n\n先复习，后学新内容，数量不超过每日上限。"
    "给出章节或笔记的路径时，只排这些内容。",
)
@click.argument("names", nargs=-1, metavar="[CHAPTER or PATH]...", shell_complete=complete_chapter)
@option("--on", "Another day, as YYYY-MM-DD.", "查看某一天，格式为 YYYY-MM-DD。", metavar="DATE")
@flag(
    "--all",
    "Also what is due beyond the daily limits.",
    "连同超出每日上限的到期内容一起列出。",
    name="everything",
)
@json_option
def due_command(names: tuple[str, ...], on: str | None, everything: bool, as_json: bool) -> None:
    with open_workspace() as workspace:
        day = workspace.today()
        if on:
            day = study_day(read_time(workspace, on), workspace.settings.day_starts_at)
        chapters = None
        if names:
            # Deferred: a plain `study due` loads nothing that it does not use.
            from study.workspace.notes import chapters_named

            chapters = chapters_named(workspace, names)
        queue = workspace.queue(day, all_due=everything, chapters=chapters)
        waiting_too = queue.later if everything else []
        entries = workspace.catalogue.entries(queue.items + waiting_too)
        if as_json:
            return _print_as_json(workspace, entries, day)
        if on:
            say(f"As of {date_of(day)}:", f"以 {date_of(day)} 为“今天”：")
        _print_rows(entries, day)
        say(_summary(workspace, entries))
        if queue.waiting and not everything:
            waiting = counted(queue.waiting, "more review", "项复习")
            say(f"{waiting} will come in daily portions.", f"另有 {waiting}会分摊到之后几天。")
        put_away = workspace.catalogue.put_away()
        if put_away & chapters if chapters else put_away and not workspace.machine.notes:
            remark(str(COURSE_IS_AWAY))
        for alert in alerts(workspace):
            remark(f"{alert.text} {tr('Run', '请运行')} `study {alert.command}`")
        return None


def _summary(workspace: Workspace, entries: Sequence[Entry]) -> str:
    if not entries:
        return tr("Nothing is due.", "没有到期的内容。")
    items = [entry.id for entry in entries]
    pace = Pace(workspace, items)
    amount = cards_and_exercises(len(items) - len(pace.exercises), len(pace.exercises))
    if pace.lessons:
        amount += f" · {counted(len(pace.lessons), 'lesson', '节讲解')}"
    summary = f"\n{amount} · {about_minutes(pace.minutes(items))}"
    for lesson in pace.lessons.values():
        if lesson.sections:
            read = f"study read {lesson.chapter.id}#{lesson.sections[-1].id}"
            return summary + tr(f"\nTo read first: {read}", f"\n先读：{read}")
    return summary


def _print_as_json(workspace: Workspace, entries: Sequence[Entry], day: Day) -> None:
    names: dict[str, Sequence[str]] = {}
    if any(entry.kind == "exercise" for entry in entries):
        # Deferred: it takes about 5 ms to load, which the lists as text need not pay.
        from study.workspace.functions.selection import graded_names

        with progress_bar("Preparing", "正在准备") as tick:
            names = graded_names(workspace, entries, tick)
    memory = workspace.rules().memory
    print_json([_as_json(entry, names.get(entry.id), day, memory) for entry in entries])


def _as_json(
    entry: Entry, functions: Sequence[str] | None, day: Day, memory: Memory
) -> dict[str, object]:
    standing = entry.standing
    recall = recall_on(day, standing, memory)
    return {
        "id": entry.id,
        "kind": entry.kind,
        "chapter": entry.chapter,
        "title": plain_line(entry.title),
        "rating": standing.rating,
        "recall": recall and round(recall, 4),
        "due": standing.due and date_of(standing.due),
        "reviews": standing.reviews,
        "suspended": bool(standing.suspended),
        **({} if functions is None else {"functions": functions}),
    }


def _print_rows(entries: Sequence[Entry], today: Day, memory: Memory | None = None) -> None:
    """Titles are cut to the window, but not in a pipe. With `memory`, rows show their recall."""
    if not entries:
        return
    whens = [when_due(entry.standing, today) for entry in entries]
    if memory and any(entry.standing.rating for entry in entries):
        recalls = (recall_on(today, entry.standing, memory) for entry in entries)
        whens = [f"{percent(r):>4}  {when}" for r, when in zip(recalls, whens, strict=True)]
    id_cells = max(cell_len(entry.id) for entry in entries)
    when_cells = max(map(cell_len, set(whens)))
    room = max(columns() - id_cells - when_cells - 7, 10) if sys.stdout.isatty() else None
    letters = {letter: click.style(letter, fg=colour) for letter, colour in _COLOURS.items()}
    padded = {when: set_cell_size(when, when_cells) for when in set(whens)}
    rows = []
    for entry, when in zip(entries, whens, strict=True):
        title = plain_line(entry.title)
        if entry.kind == "exercise":
            title = f"[{kind_name(entry.kind)}] {title}"
        if room and cell_len(title) > room:
            title = set_cell_size(title, room - 1) + "…"
        letter = letters.get(entry.standing.rating or "", "·")
        id = set_cell_size(printable(entry.id), id_cells)
        rows.append(f"{letter}  {id}  {padded[when]}  {title}")
    click.echo("\n".join(rows), color=in_colour())
