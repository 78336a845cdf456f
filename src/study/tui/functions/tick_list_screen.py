"""The functions in the notes, with a tick beside each one that the learner practises."""

from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll

from study.index.catalogue import NoteCode
from study.language import counted, tr
from study.render.markdown.document import render
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.functions.consent_dialogs import offer_functions
from study.tui.keys import Key
from study.tui.page import BACK, Page
from study.tui.widgets.lines import Lines
from study.tui.widgets.rows import Rows
from study.views.layout import bulleted, fitted, paragraph
from study.views.mastery_view import letter_text
from study.views.sentences.function_phrases import grading_status
from study.views.sentences.phrases import how_soon
from study.workspace.functions.note_exercise import NoteExercise, note_exercises
from study.workspace.functions.selection import pick
from study.workspace.today import notes_to_offer

_AGREE = Key("y", "agree", "decide", "去确认").help(
    "Agree to run new or changed code", "同意运行新增或改动过的代码"
)


class TickList(Page):
    AUTO_FOCUS = "Rows"
    FOOTER_ROWS = 2
    KEYS = (
        Key("space x", "tick", "tick", "勾选").help("Tick it, or untick it", "勾选或取消"),
        Key("*", "tick_all", "all/none", "全选/全不选").help("Tick all, or none", "全选或全不选"),
        Key(".", "tick_file", "this file", "本文件").help(
            "Tick all in its file, or none", "全选或全不选它所在文件里的函数"
        ),
        Key("-", "untick_ungraded", "only graded", "只留可批改的").help(
            "Untick those that cannot be graded", "取消勾选无法批改的函数"
        ),
        Key("enter", "study", "write it", "现在就练").help("Practise it now", "现在就练这一个"),
        BACK,
        _AGREE._replace(en=""),
    )
    DEFAULT_CSS = """
    TickList #above { margin: 1 2; }
    TickList Rows { height: 1fr; padding: 0 1; }
    TickList VerticalScroll {
        height: 35%; padding: 0 2; border-top: solid $panel; scrollbar-size-vertical: 1;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._exercises: list[NoteExercise] = []
        self._picked: set[str] = set()
        self._unagreed: list[NoteCode] = []
        self._above, self._below = Lines(self._draw_above, id="above"), Lines(self._draw_below)
        self._rows = Rows(self._draw_row)

    def compose_body(self) -> ComposeResult:
        yield from (self._above, self._rows, VerticalScroll(self._below))

    def on_mount(self) -> None:
        # The rows say what the preparation in the background has found so far.
        self.set_interval(0.5, self.on_rows_cursor_moved)
        if offered := notes_to_offer(self.workspace):
            offer_functions(self.study, offered, self.reload)

    def reload(self) -> None:
        self.workspace.catch_up()
        self._exercises = note_exercises(self.workspace)
        self._picked = {e.entry.id for e in self._exercises if not e.entry.standing.suspended}
        changed = {each.program.note for each in self._exercises if not each.program.agreed}
        notes = self.workspace.catalogue.note_code()
        self._unagreed = [note for note in notes if note in changed or not note.practised]
        self._rows.show(len(self._exercises))
        self._above.draw()
        self._show()

    def _show(self) -> None:
        picked, total = len(self._picked), len(self._exercises)
        status = tr(f"{picked:,} of {total:,} ticked", f"已勾选 {picked:,} / {total:,}")
        self.set_heading(tr("Functions in your notes", "笔记里的函数"), status)
        self.on_rows_cursor_moved()
        self.refresh_keys()

    def available(self) -> dict[str, object]:
        listed = ("tick", "tick_all", "tick_file", "untick_ungraded", "study")
        return {**dict.fromkeys(listed, self._exercises), "agree": self._unagreed}

    def on_rows_cursor_moved(self) -> None:
        self._rows.refresh()
        self._below.draw()

    @property
    def _chosen(self) -> NoteExercise:
        return self._exercises[self._rows.cursor]

    def action_tick(self) -> None:
        self._toggle([self._chosen])

    def on_rows_clicked(self) -> None:
        with self.study.showing_errors():
            self.action_tick()

    def action_tick_all(self) -> None:
        self._toggle(self._exercises)

    def action_tick_file(self) -> None:
        self._toggle([e for e in self._exercises if e.entry.chapter == self._chosen.entry.chapter])

    def action_untick_ungraded(self) -> None:
        ungraded = [e for e in self._exercises if (found := e.preparation()) and not found.graded]
        self._toggle([each for each in ungraded if each.entry.id in self._picked])

    def _toggle(self, exercises: list[NoteExercise]) -> None:
        ids = {exercise.entry.id for exercise in exercises}
        picked = self._picked - ids if ids <= self._picked else self._picked | ids
        pick(self.workspace, list(ids), picked)
        self._picked = picked
        self._show()

    def action_study(self) -> None:
        self.study.open("review", [self._chosen.entry.id])

    def action_agree(self) -> None:
        offer_functions(self.study, self._unagreed[::-1], self.reload)

    def _draw_above(self, width: int, palette: Palette) -> list[Text]:
        most = counted(self.workspace.settings.exercises_per_day, "exercise", "个练习")
        text = tr(
            f"Ticked functions join your queue in turn: at most {most} a day.",
            f"勾选的函数会依次进入队列，每天总共不超过 {most}。",
        )
        if not (self._exercises or self._unagreed):
            text = tr("No functions were found in your notes.", "你的笔记里没有找到函数。")
        lines = paragraph(text, width, palette.muted)
        if unagreed := sum(note.functions for note in self._unagreed):
            more = counted(unagreed, "function", "个函数")
            text = tr(f"Not agreed to: {more}. ", f"还有 {more}未获同意。")
            lines.append(Text.assemble(text, _AGREE.button(palette)))
        return lines

    def _draw_row(self, index: int, width: int, palette: Palette) -> Text:
        exercise = self._exercises[index]
        entry, preparation = exercise.entry, exercise.preparation()
        is_picked = entry.id in self._picked
        status = grading_status(preparation, agreed=exercise.program.agreed)
        colour = palette.good if preparation and preparation.graded else palette.muted
        flag = "! " if preparation and preparation.notices else "  "
        due, today = entry.standing.due, self.workspace.today()
        when = how_soon(due, today) if due is not None and is_picked else ""
        half = min((width - 38) // 2, 36)
        return Text.assemble(
            ("[x] ", palette.good) if is_picked else ("[ ] ", palette.muted),
            fitted(plain_line(entry.title), half + 4, "" if is_picked else palette.muted),
            fitted(f" {entry.chapter}", half - 1, palette.muted),
            (f" {flag}", f"bold {palette.warning}"),
            fitted(status, 14, colour),
            letter_text(entry.standing.rating, palette),
            (f" {when}", palette.muted),
        )

    def _draw_below(self, width: int, palette: Palette) -> list[Text]:
        if not self._exercises:
            return []
        lines = [fitted(self._chosen.program.note.path, width, palette.muted)]
        if preparation := self._chosen.preparation():
            remarks = filter(None, (preparation.why_not, *preparation.notices))
            lines += bulleted(remarks, palette.warning, width)
        item = self._chosen.item
        return lines + render(item.task, width, palette, Path(item.place.path).parent)
