"""The small windows of the first screen: the focus, an exercise or a lab, faults, and undo."""

from collections.abc import Callable, Collection
from itertools import groupby

from rich.text import Text

from study.language import Phrase, tr
from study.render.markdown.title import plain_line
from study.tui.base_app import BaseApp
from study.tui.theme import palette_of
from study.tui.widgets.dialog import Notice
from study.tui.widgets.lines import plain
from study.tui.widgets.prompts import Ask, Pick
from study.views.mastery_view import entry_row
from study.views.sentences.focus_phrases import builds_on
from study.workspace import ratings
from study.workspace.notes import faults_under
from study.workspace.teaching.focus import (
    chapters_to_focus_on,
    end_focus,
    focus_progress,
    not_begun_before,
    set_focus,
)
from study.workspace.typed_dates import example_deadline, read_deadline

# The row of the list of chapters that asks for a date. No id has a space.
_DATE = "a date"
_MOST_FAULTS = 200


def choose_focus(app: BaseApp, selected: Collection[str], then: Callable[[], None]) -> None:
    """The cursor starts on the first of the `selected` chapters. `then` follows any change."""
    workspace = app.workspace

    def chosen(chapter: str | None) -> None:
        with app.showing_errors():
            if chapter == _DATE:
                _ask_date(app, then)
            elif chapter:
                set_focus(workspace, chapter)
                if titles := not_begun_before(workspace, chapter):
                    app.tell(builds_on(titles))
            elif chapter is not None:
                end_focus(workspace)
            then()

    chapters = chapters_to_focus_on(workspace)
    rows = [(Text(plain_line(each.title)), each.id) for each in chapters]
    if focus_progress(workspace):
        by_date = tr("Know the one in focus by a date…", "给主攻章节定个掌握日期……")
        rows.append((Text(by_date), _DATE))
    if workspace.focus():
        rows.append((Text(tr("None: follow the course", "不主攻：按课程顺序学"), "dim"), ""))
    here = next((at for at, each in enumerate(chapters) if each.id in selected), 0)
    title = tr("Take new material from which chapter first?", "新内容先从哪一章学起？")
    app.push_screen(Pick(title, rows, here, Phrase("choose", "选定")), chosen)


def _ask_date(app: BaseApp, then: Callable[[], None]) -> None:
    workspace = app.workspace

    def typed(text: str | None) -> None:
        if text and (focus := workspace.focus()):
            with app.showing_errors():
                set_focus(workspace, focus.chapter, read_deadline(workspace, text))
                then()

    title = tr("Know it by which date?", "想在哪一天之前掌握？")
    advice = tr("Reviews are added so that you know it then.", "会增加复习，让你到那天记得住。")
    example = str(example_deadline(workspace))
    app.push_screen(Ask(title, plain(advice), Phrase("set", "确定"), example), typed)


def pick_exercise(app: BaseApp, selected: str) -> None:
    catalogue, today = app.workspace.catalogue, app.workspace.today()
    memory, palette = app.workspace.rules().memory, palette_of(app)
    choices = [
        (e.chapter, entry_row(e, plain_line(e.title), today, memory, 64, palette), e.id)
        for e in catalogue.entries(catalogue.exercises())
    ]
    _pick_by_chapter(app, tr("Exercises", "练习"), choices, selected)


def pick_lab(app: BaseApp, selected: str) -> None:
    chapters = (app.workspace.chapter(each.id) for each in app.workspace.catalogue.headings())
    choices = [
        (chapter.id, Text(f"  {plain_line(lab.title)}"), lab.id)
        for chapter in chapters
        for lab in chapter.labs
    ]
    _pick_by_chapter(app, tr("Labs", "实验"), choices, selected)


def _pick_by_chapter(
    app: BaseApp, title: str, choices: list[tuple[str, Text, str]], selected: str
) -> None:
    """Each choice is a chapter's id, a row, and the id to open. The cursor starts in `selected`."""
    rows: list[tuple[Text, str | None]] = []
    first, colour = 0, palette_of(app).heading
    for chapter, own in groupby(choices, lambda choice: choice[0]):
        rows.append((Text(plain_line(app.workspace.catalogue.title_of(chapter)), colour), None))
        if chapter == selected:
            first = len(rows)
        rows += [(row, id) for _, row, id in own]
    app.push_screen(Pick(title, rows, first), app.open_in_course)


def show_faults(app: BaseApp) -> None:
    faults = [*app.workspace.unreachable, *faults_under(app.workspace)][:_MOST_FAULTS]
    text = "\n\n".join(map(str, faults)) or tr("All of it was read.", "所有内容都已读取。")
    app.push_screen(Notice(tr("Not taken from your notes", "笔记中未收录的内容"), plain(text)))


def offer_undo(app: BaseApp) -> None:
    rating = ratings.last_rating(app.workspace)
    entry = app.workspace.catalogue.entry(rating.item)
    title = plain_line(entry.title) if entry else rating.item
    question = tr("Take back this rating?", "撤销这次评级吗？")
    text = f"{rating.at:%Y-%m-%d %H:%M}  {rating.rating}\n{title}"
    yes, no = Phrase("undo", "撤销"), Phrase("keep it", "保留")
    app.confirm(question, text, yes, no, lambda: ratings.undo(app.workspace, rating))
