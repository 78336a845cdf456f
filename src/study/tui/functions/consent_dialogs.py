"""Adding notes in the app, and asking whether the Python in them may run."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import cast

from study.index.catalogue import NoteCode
from study.language import Phrase, counted, tr
from study.ticker import Ticker
from study.tui.base_app import BaseApp
from study.tui.dialogs.background_job import JobDialog
from study.tui.dialogs.dropped_paths import unquoted_path
from study.tui.keys import Key
from study.tui.widgets.dialog import Dialog
from study.tui.widgets.lines import plain
from study.tui.widgets.prompts import Ask
from study.workspace.functions.consent import (
    Consent,
    NoteProgram,
    consent_question,
    give_consent,
    notes_under,
    read_programs,
)
from study.workspace.notes import add_notes, root_of, take_titles, titles_offer
from study.workspace.workspace import Workspace

_KEYS = (
    Key("y", "dismiss('yes')", "run it", "允许运行"),
    Key("*", "dismiss('mine')", "my own notes", "我自己的笔记"),
    Key("n", "dismiss('no')", "do not", "不运行"),
    Key("escape", "dismiss", "later", "以后再说"),
)
_QUESTION_KEYS = (
    Key("y", "dismiss(True)", "make cards", "做成卡片"),
    Key("n escape", "dismiss(False)", "only read them", "只用来阅读"),
)


def ask_consent(app: BaseApp, programs: Sequence[NoteProgram], then: Callable[[], object]) -> None:
    """`programs` are under one added path. Calls `then` if the learner agrees."""
    title = tr("Run the Python in these notes?", "运行笔记里的 Python 代码吗？")
    root = programs[0].note.root
    own = tr(
        f"If you write {root} yourself, press *, and you are not asked again when it changes.",
        f"如果 {root} 是你自己写的，请按 *，今后有改动也不再询问。",
    )

    def answered(consent: Consent | None) -> None:
        def give(workspace: Workspace, tick: Ticker) -> None:
            if consent:
                give_consent(workspace, programs, consent, tick)

        if consent:
            app.push_screen(JobDialog(title, give, None if consent == "no" else then))

    text = f"{consent_question(programs)}\n\n{own}"
    app.push_screen(Dialog[Consent](title, plain(text), _KEYS), answered)


def offer_functions(app: BaseApp, notes: Sequence[NoteCode], then: Callable[[], object]) -> None:
    """Asks about those of the notes that are under the same added path as the first."""
    together = [note for note in notes if note.root == notes[0].root]
    programs: list[NoteProgram] = []

    def read(workspace: Workspace, tick: Ticker) -> None:
        programs.extend(read_programs(workspace, together, tick))

    title = tr("Reading notes", "正在读取笔记")
    app.push_screen(JobDialog(title, read, lambda: ask_consent(app, programs, then)))


class AddDialog(Ask):
    def __init__(self) -> None:
        advice = tr(
            "Type the path of a file or folder of your notes, or drag it here. "
            "The files stay where they are, and are never changed.",
            "输入笔记文件或文件夹的路径，或把它拖到这里。文件留在原处，不会被修改。",
        )
        super().__init__(tr("Add notes", "添加笔记"), plain(advice), Phrase("add", "添加"))

    def action_accept(self) -> None:
        self.dismiss()
        if typed := self.entry.value.strip():
            path = Path(typed if os.path.exists(typed) else unquoted_path(typed))
            added = partial(_added, cast(BaseApp, self.app), root_of(path))
            self.app.push_screen(JobDialog(self._title, partial(_add, path), added))


def _add(path: Path, workspace: Workspace, tick: Ticker) -> None:
    add_notes(workspace, path, tick)


def _added(app: BaseApp, root: Path) -> None:
    headings = app.workspace.catalogue.headings()
    chapters = counted(sum(Path(h.path).is_relative_to(root) for h in headings), "chapter", "章")
    app.tell(f"Added {chapters}.", f"已添加 {chapters}。")
    _offer_titles(app, root, topics=False)


def _offer_titles(app: BaseApp, root: Path, *, topics: bool) -> None:
    """First the questions. Once those are cards, the titles that only name a topic."""
    title = tr("Make cards of these questions?", "把这些问题做成卡片吗？")
    title = tr("Make cards of topics too?", "把主题也做成卡片吗？") if topics else title
    made: list[int] = []

    def take(workspace: Workspace, tick: Ticker) -> None:
        made.append(take_titles(workspace, root, tick, topics=topics))

    def go_on() -> None:
        if topics:
            _offer_functions_under(app, root)
        else:
            _offer_titles(app, root, topics=True)

    def taken() -> None:
        cards = counted(sum(made), "card", "张卡片")
        app.tell(f"Added {cards}.", f"已添加 {cards}。")
        go_on()

    def answered(agreed: bool | None) -> None:
        if agreed:
            app.push_screen(JobDialog(title, take, taken))
        else:
            _offer_functions_under(app, root)

    if offer := titles_offer(app.workspace, root, topics=topics):
        app.push_screen(Dialog[bool](title, plain(offer), _QUESTION_KEYS), answered)
    else:
        go_on()


def _offer_functions_under(app: BaseApp, root: Path) -> None:
    if waiting := [note for note in notes_under(app.workspace, root) if not note.practised]:
        offer_functions(app, waiting, partial(app.open, "functions"))
